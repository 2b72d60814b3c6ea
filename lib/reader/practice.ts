/** A page to read while a crawl is still starting. A thread's first page takes twenty times as long as its later ones. */
import type { ReadRequest } from './reader.ts';

const SECTION = `<section id="part"><h2 class="title">A part<a class="headerlink" href="#part">#</a></h2>
  <p>The text of a part has <em>marks</em>, <code>code</code> &amp; <a href="other.html#top">links</a>, and is not very long.</p>
  <ul><li><p>An item</p></li><li>Another item</li></ul>
  <dl><dt id="term">A term</dt><dd><p>What it means</p></dd></dl>
  <pre><code>code = 1</code></pre>
  <div class="note"><p>A note</p></div>
  <table><tr><th>Name</th><th>Value</th></tr><tr><td>a</td><td>1</td></tr></table></section>`;

/** V8 compiles each pattern once for text that fits in a byte a character, and once for other text. */
export const PRACTICE: ReadRequest[] = [1, 20].flatMap((sections) =>
  ['Practice', 'Practice – a page'].map((title) => ({
    as: 'page',
    url: 'https://example.com/practice.html',
    at: 0,
    response: {
      kind: 'response',
      status: 200,
      statusText: 'OK',
      headers: [],
      contentType: 'text/html',
      location: null,
      body: Buffer.from(
        `<title>${title}</title><nav><a href="/">Home</a></nav><main><h1>${title}</h1>${SECTION.repeat(sections)}</main>`,
      ),
    },
  })),
);
