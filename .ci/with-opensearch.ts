// Runs the command in its arguments with OPENSEARCH_URL set, starting a server for it unless one is named already.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startOpenSearch } from '../test/support/opensearch.ts';

const [command = '', ...args] = process.argv.slice(2);
const server = process.env.OPENSEARCH_URL ? undefined : await startOpenSearch();
try {
  const child = spawn(command, args, { stdio: 'inherit', env: { OPENSEARCH_URL: server?.url, ...process.env } });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, 'exit');
  process.exitCode = code ?? 1;
} finally {
  await server?.stop();
}
