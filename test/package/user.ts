/** What a user does with the package, in a project outside the checkout. */
import { cpSync, globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT, scratchFolder, startProcess, until } from '../support/processes.ts';
import { html, startSite } from '../support/site.ts';

const STORY = html(
  'Bitter oranges',
  `<article><h1>Bitter oranges</h1><p>${'They make marmalade. '.repeat(30)}</p></article>`,
);
const API_KEY = 'a-key-for-the-installed-package';

export async function run(command: string[], cwd: string, env = {}): Promise<{ stdout: string; stderr: string }> {
  const { code, stdout, stderr } = await startProcess(command, { cwd, env }).ended;
  expect(code, `${command.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return { stdout, stderr };
}

export function newProject(): string {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  cpSync(join(import.meta.dirname, 'app'), project, { recursive: true });
  return project;
}

export async function install(project: string, packages: string[], env = {}): Promise<void> {
  await run(['npm', 'install', '--prefer-offline', '--no-audit', '--loglevel=error', ...packages], project, env);
}

export async function crawlSearchAndServe(project: string): Promise<void> {
  const site = await startSite({ '/': html('Home', '<a href="/story">A story</a>'), '/story': STORY });
  onTestFinished(() => site.close());
  const gossamer = join(project, 'node_modules/.bin/gossamer');

  const crawled = await run([gossamer, 'crawl', site.url, '--allow-private'], project);
  expect(crawled.stdout + crawled.stderr).toContain('gossamer search');
  expect(crawled.stderr).not.toContain('Warning');
  expect((await run([gossamer, 'search', 'marmalade'], project)).stdout).toContain(`${site.url}/story`);

  const server = startProcess([gossamer, 'serve', '--port', '0'], { cwd: project, env: { GOSSAMER_API_KEY: API_KEY } });
  const url = await until(() => /listening on (\S+)/.exec(server.output.stdout)?.[1]);
  expect(await (await fetch(url)).text()).toContain('console.js');
  expect((await fetch(`${url}/console.js`)).headers.get('content-type')).toContain('javascript');
  const extracted = await fetch(`${url}/api/v1/extract`, {
    method: 'POST',
    headers: { 'x-api-key': API_KEY, 'content-type': 'application/json' },
    body: JSON.stringify({ url: site.url, html: STORY }),
  });
  expect(await extracted.json()).toMatchObject({ headline: 'Bitter oranges' });

  const { stdout } = await run([process.execPath, 'library.ts', url, API_KEY, `${site.url}/story`], project);
  expect(JSON.parse(stdout)).toMatchObject({
    crawls: 1,
    hits: 1,
    refused: 404,
    article: { headline: 'Bitter oranges' },
    markdown: expect.stringContaining('# Bitter oranges'),
  });
  server.signalGroup('SIGTERM');
  await server.ended;
}

export async function addCdkAndSynthesize(project: string): Promise<void> {
  const unwanted = /^(aws-cdk|constructs|cdk-nag|esbuild|@aws|@smithy|@opensearch)/;
  expect(readdirSync(join(project, 'node_modules')).filter((name) => unwanted.test(name))).toEqual([]);

  const wanted = ['aws-cdk-lib', 'constructs', '@types/node'] as const;
  await install(
    project,
    wanted.map((name) => `${name}@${manifest.devDependencies[name].replace('^', '')}`),
  );
  await run([process.execPath, 'cdk.ts'], project, { CDK_DOCKER: 'no-docker-here' });

  const handlers = globSync('cdk.out/asset.*/index.mjs', { cwd: project });
  expect(handlers).toHaveLength(globSync('lambdas/*.ts', { cwd: ROOT }).length);
  const beside = globSync('cdk.out/asset.*/*', { cwd: project }).map((file) => basename(file));
  expect(beside).toEqual(expect.arrayContaining(['read-worker.mjs', 'extract-worker.mjs', 'chromium', 'console.json']));
  expect(JSON.parse(readFileSync(join(project, 'cdk.out/Shop.template.json'), 'utf8')).Outputs).toHaveProperty(
    'CrawlerUrl',
  );
}

/** Without `skipLibCheck`, so that a declaration which names a package that the user lacks is an error. */
export async function typeCheck(project: string): Promise<void> {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const options = '--noEmit --strict --module nodenext --target es2022 --types node'.split(' ');
  await run([process.execPath, tsc, ...options, 'library.ts', 'cdk.ts'], project);
}
