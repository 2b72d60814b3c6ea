import { expect, test } from 'vitest';
import { read } from '../pages.ts';

const SCRIPT = '<script src=/app.js></script>';
const MENU = '<header><nav><a href=/>Home</a><a href=/a>About</a></nav></header>';
const FOOTER = '<footer>Kite Company, 1 Windy Lane. We make kites.</footer>';

test.each([
  '',
  '<div id=root></div>',
  '<app-root></app-root>',
  '<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>',
  `<noscript>${'This site is better in a modern browser. '.repeat(20)}</noscript><div id=app></div>`,
  '<div id=app><img src=spinner.gif></div>',
  '<div id=app>Loading...</div>',
  '<h1>Products</h1><div id=list>Loading products…</div>',
  '<h1>Shop</h1><div id=__next></div>',
  '<div id=app><p>{{ message }}</p></div>',
  `${MENU}<main></main>${FOOTER}`,
  `${MENU}<main><div class=spinner>Loading</div></main>${FOOTER}`,
  `${MENU}<div id=catalogue></div>${FOOTER}`,
  '<div><a href=/>Home</a></div><div id=root></div><div>© 2024 Kites</div>',
  '<script>location.href = "/new"</script><p>Redirecting…',
  '<script>location.replace("/new")</script><p>If you are not redirected, <a href=/new>click here</a>.',
])('%j with a script is a shell', (html) => {
  expect(read(`<title>App</title>${html}${SCRIPT}`).isShell).toBe(true);
});

test.each([
  '<p>Closed today.',
  '<h1>A</h1>',
  '<h1>Loading</h1><p>Put the film in the camera.',
  '<h1>Contact</h1><p>Call 555 0100.</p><div id=app></div>',
  '<h1>Index</h1><a href=/a>A</a><div id=comments></div>',
  '<h1>Index</h1><a href=/a>A</a><div id=modal-root></div>',
  '<noscript>Please enable JavaScript.</noscript><p>Open at nine.',
  '<h1>Search</h1><p>Please activate JavaScript to search.<p>Only pages with all words match.<div id=results></div>',
  `${MENU}<main><img src=kite.jpg></main>${FOOTER}`,
  MENU,
  '<frameset><frame src=a.html></frameset>',
  '<meta http-equiv=refresh content="0;url=/new">',
  '<p>Write <code>{{ name }}</code> to insert a name.',
])('%j with a script is a real page', (html) => {
  expect(read(`<title>Page</title>${html}${SCRIPT}`).isShell).toBe(false);
});

test('an empty page with nothing to run is no shell', () => {
  expect(read('<div id=root></div><script type=application/ld+json>{}</script>').isShell).toBe(false);
});
