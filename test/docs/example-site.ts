import { expect } from 'vitest';
import { newUser, site } from '../cli/harness.ts';
import { HEADLINE, STORY_PATH, story } from '../support/publisher.ts';
import { html } from '../support/site.ts';

const EXAMPLE_ORIGIN = /https:\/\/(?:\w+\.)?example\.(?:com|org)/g;

const page = (title: string, text: string, ...links: string[]): string =>
  html(title, `<main><h1>${title}</h1><p>${text}</p>${links.map((to) => `<a href="${to}">more</a>`).join(' ')}</main>`);

const VACUUM = page('Vacuum', 'It frees dead rows.</p><p class="survey">Tell us about your marmalade.');

/** A loopback site that stands in for every example host, and a user who can reach nothing else. */
export async function exampleSite() {
  let price = 12;
  const { url, host } = await site({
    '/': page('Home', 'All about the database.', '/pricing', '/manual/vacuum'),
    '/pricing': () => page('Pricing', `A seat costs $${price++}.`),
    '/manual/': page('Manual', 'Start here.', 'vacuum', 'v1/vacuum', 'lost', '/blog/'),
    // A new selector must reach a page that answers "not modified", as those of static sites do.
    '/manual/vacuum': ({ headers }) =>
      headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: VACUUM },
    '/manual/v1/vacuum': page('Vacuum in version 1', 'It locks the table.'),
    '/science': html('Science', `<main><article><h2><a href="${STORY_PATH}">${HEADLINE}</a></h2></article></main>`),
    [STORY_PATH]: story(),
  });
  return {
    user: newUser({ GOSSAMER_ALLOW_CIDRS: `${host}/32`, GOSSAMER_APPROVED_HOSTS: host }),
    localised(text: string): string {
      const swapped = text.replace(EXAMPLE_ORIGIN, url);
      expect(swapped).not.toMatch(/example\.(com|org)/);
      return swapped;
    },
  };
}
