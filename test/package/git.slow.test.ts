import { delimiter, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'vitest';
import { ROOT } from '../support/processes.ts';
import { crawlSearchAndServe, install, newProject } from './user.ts';

test('the last commit builds itself when it is installed from a git URL', async () => {
  const project = newProject();
  // The machine's own Node, which may be older than the one that the launcher has put first.
  const PATH = [dirname(process.env.npm_node_execpath ?? process.execPath), process.env.PATH].join(delimiter);
  await install(project, [`git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`], { PATH });
  await crawlSearchAndServe(project);
});
