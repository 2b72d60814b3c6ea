import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { article, startCorpus } from './recrawls.ts';
import { numbered, redirect } from './sites.ts';

/** From Debian's `postgresql-doc-15`. In CI its absence is a failure, since a skip would pass unseen. */
const MANUAL = '/usr/share/doc/postgresql-doc-15/html';
const itWithManual = it.skipIf(!existsSync(MANUAL) && !process.env.CI);

const atEnd = (html: string, more: string): string => html.replace('</body>', `${more}</body>`);
const inHead = (html: string, more: string): string => html.replace('</head>', `${more}</head>`);
const atStart = (html: string, more: string): string => html.replace(/<body[^>]*>/, `$&${more}`);

/** Ways in which a template gains a footer and a token. The pages take turns. */
const DRESSINGS: ((html: string, token: string) => string)[] = [
  (html, token) => atEnd(html, `<footer>Thanks for reading. ${token}</footer>`),
  (html, token) => atEnd(html, `<div class="footer">A new look</div><input type="hidden" value="${token}">`),
  (html, token) => atEnd(inHead(html, `<meta name="csrf-token" content="${token}">`), '<div id="footer">Hello</div>'),
  (html, token) => atEnd(html, `<div>Mirror of the manual, build ${token}</div>`),
  (html, token) => atEnd(html, `<p>© 2026 Acme. All rights reserved.</p><!-- ${token} -->`),
  (html, token) => atEnd(html, `<p>Generated on ${new Date().toUTCString()} · token ${token}</p>`),
  (html, token) => atEnd(html, `<hr><p><small>Hosted by Acme</small></p><script nonce="${token}">var a</script>`),
  (html, token) => atEnd(html, `<footer>Acme</footer><span>${token}</span>`),
  (html, token) => atEnd(html, `Page rendered in 0.03 s. Request ID: ${token}`),
  (html, token) => atEnd(atStart(html, `<p>Session token: ${token}</p>`), '<div role="contentinfo">Acme</div>'),
];
const ADDED = numbered(3, '/new-');
const EDITS: Record<string, (html: string) => string> = {
  '/tutorial-join.html': (html) =>
    html.replace('</p>', ` ${ADDED.map((path) => `<a href="${path}">More</a>`).join(' ')}</p>`),
  '/datatype-numeric.html': (html) => html.replace('32767', '32768'),
  '/datatype-datetime.html': (html) => html.replace('294276 AD', '294277 AD'),
  '/functions-datetime.html': (html) => html.replace('2001-09-28 01:00:00', '2001-09-28 02:00:00'),
  '/runtime-config-connection.html': (html) => html.replace('5432', '5433'),
  '/sql-select.html': (html) => html.replace('retrieves rows', 'fetches rows'),
  '/sql-vacuum.html': (html) => html.replace('<title>', '<title>About '),
  '/mvcc-intro.html': (html) => html.replace(/<p>.*?<\/p>/s, ''),
  '/wal-intro.html': (html) => atEnd(html, '<p>This paragraph was added in revision 2.</p>'),
  '/indexes-intro.html': (html) => html.replace('<div class="navfooter">', '<p>Edited.</p>$&'),
};
const DELETED = ['/sql-abort.html', '/tutorial-views.html'];

describeOnBothBackends("PostgreSQL's manual", (product) => {
  itWithManual(
    'reports exactly the fifteen changes, though every page has a new footer and token',
    { timeout: 600_000 },
    async () => {
      const names = readdirSync(MANUAL).filter((name) => name.endsWith('.html'));
      const pages = Object.fromEntries(names.map((name) => [`/${name}`, readFileSync(join(MANUAL, name), 'utf8')]));
      const corpus = await startCorpus(product, { ...pages, '/': redirect('/index.html') }, { host_concurrency: 8 });
      expect(corpus.crawl.counts.fetched).toBeGreaterThan(1_000);

      for (const [i, [path, html]] of Object.entries(pages).entries()) {
        corpus.routes[path] = DRESSINGS[i % DRESSINGS.length]?.(EDITS[path]?.(html) ?? html, randomUUID()) ?? '';
      }
      for (const path of ADDED) corpus.routes[path] = article(path);
      for (const path of DELETED) delete corpus.routes[path];

      const all = (paths: string[], change: string) => Object.fromEntries(paths.map((path) => [path, change]));
      expect(await corpus.recrawl()).toEqual({
        ...all(Object.keys(EDITS), 'changed'),
        ...all(ADDED, 'added'),
        ...all(DELETED, 'removed'),
      });
    },
  );
});
