import { createInterface } from 'node:readline';
import type { SearchResults } from '../../api/answers.ts';
import type { Paging, SearchQuery } from '../../api/client.ts';
import { MAX_QUERY_LENGTH } from '../../search/query.ts';
import type { CommonOptions } from '../options.ts';
import { withSession } from '../session.ts';
import { count, note, oneLine, print, styled, toJson } from '../terminal.ts';

interface SearchOptions extends CommonOptions, Paging, Pick<SearchQuery, 'match'> {
  crawl?: string[];
}

export function search(options: SearchOptions, words: string[]): Promise<void> {
  const { crawl: crawl_id, match, limit, cursor } = options;
  return withSession(options, async ({ client }) => {
    for await (const q of words.length > 0 ? [words.join(' ')] : promptedQueries()) {
      const results = await client.search({ q, crawl_id, match, limit, cursor });
      if (options.json) await print(toJson(results));
      else await printResults(results, match !== 'any' && /\S\s+\S/.test(q));
    }
  });
}

/** Until Ctrl-C or the end of the input, which may also be a file of queries. */
async function* promptedQueries(): AsyncGenerator<string> {
  const asking = process.stdin.isTTY;
  const lines = createInterface({ input: process.stdin, output: asking ? process.stderr : undefined });
  let open = true;
  lines.once('close', () => {
    open = false;
  });
  lines.setPrompt('search> ');
  if (asking) note('Type a query and press Enter. Ctrl-C ends.');
  try {
    lines.prompt();
    for await (const line of lines) {
      if (line.length > MAX_QUERY_LENGTH) note(`A query has at most ${count(MAX_QUERY_LENGTH)} characters.`);
      else if (line.trim()) yield line;
      if (open) lines.prompt();
    }
  } finally {
    lines.close();
    if (asking) note('');
  }
}

async function printResults({ items, total }: SearchResults, couldWiden: boolean): Promise<void> {
  if (total === 0) return note(`No page matches.${couldWiden ? ' With --match any, one of the words is enough.' : ''}`);
  const lines = items.flatMap((hit, at) => [
    `${at + 1}. ${styled('bold', hit.title || hit.url)}`,
    `   ${styled('cyan', hit.url)}`,
    ...(hit.snippet ? [`   ${highlighted(hit)}`] : []),
    '',
  ]);
  await print(...lines);
  note(
    items.length < total
      ? `${count(items.length)} of ${count(total, 'page')}; --limit shows more.`
      : `${count(total, 'page')}.`,
  );
}

function highlighted({ snippet, highlights }: SearchResults['items'][number]): string {
  let text = '';
  let done = 0;
  for (const [start, end] of highlights) {
    if (start < done) continue;
    text += oneLine(snippet.slice(done, start)) + styled('yellow', snippet.slice(start, end));
    done = end;
  }
  return text + oneLine(snippet.slice(done));
}
