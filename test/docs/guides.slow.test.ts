import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it } from 'vitest';
import { GOSSAMER } from '../cli/harness.ts';
import { connectAgent } from '../support/mcp.ts';
import { ROOT, scratchFolder } from '../support/processes.ts';
import { HEADLINE } from '../support/publisher.ts';
import { exampleSite } from './example-site.ts';
import { blocksOf, readPage, shellLinesOf, wordsOf } from './pages.ts';

/** Starts the command that `claude mcp add` was given, from another folder, and has it find and read a page. */
async function askAgent(words: string[], env: Record<string, string>): Promise<string> {
  const typed = words.slice(words.indexOf('--') + 1);
  // The user's folder stands in for the checkout, but for its code.
  const [command, ...args] = typed[0] === 'npm' ? typed.with(2, ROOT) : [...GOSSAMER, ...typed.slice(1)];
  await using agent = await connectAgent(new StdioClientTransport({ command, args, env, cwd: scratchFolder() }));
  const [url] = /^http\S+/m.exec(await agent.call('search', { query: 'what frees dead rows?' })) ?? [];
  return await agent.call('read', { url });
}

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
    if (line.startsWith('claude mcp add ')) {
      printed.agent = await askAgent(wordsOf(line, { PWD: user.cwd }), user.settings.env);
      continue;
    }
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

it("crawls, searches, serves and answers an agent by the README's lines", async () => {
  const { printed } = await follow('README.md');
  expect(printed.search).toContain('/manual/vacuum');
  expect(printed.serve).toContain('listening on');
  expect(printed.agent).toContain('# Vacuum\n\nIt frees dead rows.');
});

it('gives an agent a manual, and a program a page, by the guide for agents', async () => {
  const { printed, file } = await follow('docs/agents.md');
  expect(file('for-agents/llms.txt')).toMatch(/^# Manual\n\n> .*\n\n## Pages\n\n- /);
  for (const answer of [printed.agent, printed.scrape]) expect(answer).toContain('# Vacuum\n\nIt frees dead rows.');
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
