import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { HEADLINE, publisher, STORY_PATH } from '../support/publisher.ts';
import { html } from '../support/site.ts';
import { watch } from './watching.ts';

describeOnBothBackends('monitors with a browser', (product) => {
  it('renders a landing page that is an empty shell', async () => {
    const card = `<main><article><h2><a href="${STORY_PATH}">${HEADLINE}</a></h2></article></main>`;
    const script = `document.getElementById('root').innerHTML = ${JSON.stringify(card)}`;
    const site = await product.site({
      ...publisher(),
      '/news': html('News', '<div id="root"></div><script src="/app.js"></script>'),
      '/app.js': { headers: { 'content-type': 'text/javascript' }, body: script },
    });
    expect(await (await watch(product, { url: `${site.url}/news` })).paths()).toEqual([STORY_PATH]);
  });
});
