/** The least that any crawler on Node must do: fetch each page, and tokenize it for links. Usage: floor.ts SEED OUTPUT */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { tokenize } from '../../lib/extract/html/tokenize.ts';

const CONNECTIONS = 8;

const [seed = '', output = ''] = process.argv.slice(2);
const { origin } = new URL(seed);
const seen = new Set([seed]);
const frontier = [seed];
const fetched: string[] = [];

function offer(href: string, base: string): void {
  const url = URL.parse(href.split('#')[0] ?? '', base);
  if (url?.origin !== origin || seen.has(url.href)) return;
  seen.add(url.href);
  frontier.push(url.href);
}

async function visit(url: string): Promise<void> {
  const [response] = (await once(get(url), 'response')) as [IncomingMessage];
  const body = await text(response);
  if (!response.headers['content-type']?.startsWith('text/html')) return;
  fetched.push(url);
  tokenize(body, false, {
    startTag(name, { href }) {
      if (name === 'a' && href) offer(href, url);
    },
    text() {},
    endTag() {},
    isInForeignContent: () => false,
  });
}

const underWay = new Set<Promise<unknown>>();
do {
  for (const url of frontier.splice(0, CONNECTIONS - underWay.size)) {
    const visiting: Promise<unknown> = visit(url).then(() => underWay.delete(visiting));
    underWay.add(visiting);
  }
  await Promise.race(underWay);
} while (underWay.size + frontier.length > 0);
writeFileSync(output, `${fetched.join('\n')}\n`);
