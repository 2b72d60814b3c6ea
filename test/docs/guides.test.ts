import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { HEADLINE } from '../support/publisher.ts';
import { exampleSite } from './example-site.ts';
import { blocksOf, readPage, shellLinesOf, wordsOf } from './pages.ts';

/** Runs a page's examples in order in one folder, and gives what each command printed last. */
async function follow(page: string) {
  const { user, localised } = await exampleSite();
  const source = readPage(page);
  for (const csv of blocksOf(source, 'csv')) writeFileSync(join(user.cwd, 'publishers.csv'), localised(csv));

  async function serve(args: string[]) {
    const server = await user.serve(...args);
    expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
    server.signalGroup('SIGTERM');
    return server.ended;
  }

  const printed: Record<string, string> = {};
  for (const line of shellLinesOf(source)) {
    // That is what runs this.
    if (line === 'npm test') continue;
    const [, typed = ''] = /^(?:gossamer|npm start --) (.*)/.exec(line) ?? expect.unreachable(`Cannot run: ${line}`);
    const args = wordsOf(localised(typed));
    const name = args.slice(0, /^(monitor|key) /.test(typed) ? 2 : 1).join(' ');
    const quickly = name === 'crawl' || name === 'monitor add' ? ['--delay-ms', '0'] : [];
    const { code, stdout, stderr } = await (name === 'serve' ? serve(args.slice(1)) : user.run(...args, ...quickly));
    expect(code, `${line}\n${stderr}`).toBe(0);
    printed[name] = stdout;
  }
  return { printed, file: (name: string) => readFileSync(join(user.cwd, name), 'utf8') };
}

it("crawls, searches and serves by the README's lines", async () => {
  const { printed } = await follow('README.md');
  expect(printed.search).toContain('/manual/vacuum');
  expect(printed.serve).toContain('listening on');
});

it('finds what is wrong with a manual, and tunes it away, by the guide to docs search', async () => {
  const { printed } = await follow('docs/docs-search.md');
  expect(printed.pages).toContain('/manual/lost');
  expect(printed.explain).toContain('out_of_scope');
  expect(printed.show).toContain('marmalade');
  expect(printed.search).toContain('/manual/vacuum');
  expect(printed.search).not.toMatch(/\/v1\/|marmalade/);
});

it('shows and exports a changed price by the guide to keeping fresh', async () => {
  const { printed, file } = await follow('docs/keeping-fresh.md');
  expect(printed.changes).toMatch(/changed.*\/pricing/);
  expect(printed.diff).toMatch(/^-.*\$12.*\n\+.*\$13/m);
  expect(JSON.parse(file('changes.jsonl'))).toMatchObject({ change: 'changed', title: 'Pricing' });
});

it('turns a story into a row by the guide to watching publishers', async () => {
  const { printed, file } = await follow('docs/monitors.md');
  expect(file('articles.csv')).toContain(HEADLINE);
  expect(printed.search).toContain(HEADLINE);
  expect(printed['monitor list']).toContain('/feed.xml');
});
