import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { expect, it } from 'vitest';
import { exampleSite } from './example-site.ts';
import { readPage, shellLinesOf, wordsOf } from './pages.ts';

const DEFAULT_ORIGIN = 'http://127.0.0.1:8080';

/** Makes the request that curl would. A flag that is not known here is an error. */
function curl(args: string[], origin: string): Promise<Response> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      header: { short: 'H', type: 'string', multiple: true, default: [] },
      request: { short: 'X', type: 'string' },
      json: { type: 'string' },
      'no-buffer': { short: 'N', type: 'boolean' },
    },
  });
  const url = new URL(String(positionals[0]));
  expect(url.origin).toBe(origin);
  const headers = new Headers(values.header.map((header) => header.split(': ') as [string, string]));
  if (values.json) headers.set('content-type', 'application/json');
  return fetch(url, { method: values.request ?? (values.json ? 'POST' : 'GET'), headers, body: values.json });
}

it("crawls and searches by the API page's curl examples", async () => {
  const { user, localised } = await exampleSite();
  const { url } = await user.serve();
  const variables: Record<string, string> = {};
  const answers: string[] = [];

  for (const line of shellLinesOf(readPage('docs/api.md'))) {
    const typed = localised(line)
      .replace(DEFAULT_ORIGIN, url)
      .replace(/\$\(cat (\S+)\)/, (_, file) => readFileSync(join(user.cwd, file), 'utf8').trim());
    const [first = '', ...args] = wordsOf(typed, variables);
    const [, name, value = ''] = /^(\w+)=(.*)/.exec(first) ?? [];
    if (name) {
      variables[name] = value;
      continue;
    }
    expect(first).toBe('curl');
    const response = await curl(args, url);
    answers.push(await response.text());
    expect(response.ok, `${line}\n${answers.at(-1)}`).toBe(true);
  }

  const [created = '', events, crawl = '', hits = ''] = answers;
  expect(JSON.parse(created)).toMatchObject({ name: 'demo', max_pages: 100 });
  expect(events).toContain('event: done');
  expect(JSON.parse(crawl)).toMatchObject({ status: 'completed', counts: { fetched: 3 } });
  expect(JSON.parse(hits)).toMatchObject({ total: 1, items: [{ title: 'Vacuum' }] });
});

it('names every route of the OpenAPI document', async () => {
  const { user } = await exampleSite();
  const { url } = await user.serve('--no-workers');
  const { paths } = (await (await fetch(`${url}/openapi.json`)).json()) as { paths: Record<string, object> };
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`),
  );
  const named = [...readPage('docs/api.md').matchAll(/`([A-Z]+ \/[^`?]*)/g)].map(([, route]) => route);
  expect(routes).toContain('POST /crawls');
  expect(routes.filter((route) => !named.includes(route))).toEqual([]);
});
