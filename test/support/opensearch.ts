/** A real OpenSearch on loopback, for the tests and the rehearsal. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { installFromConda } from './conda.ts';

export interface RunningOpenSearch {
  url: string;
  stop(): Promise<void>;
}

const VERSION = '3.5.0';
const HOME = join('libexec', 'opensearch');
const START_TIMEOUT_MS = 180_000;
const NOBODY = 65534;
const AS_NOBODY = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];

/** Runs its arguments until its stdin closes, which the kernel sees to even when the starter is killed outright. */
const WATCHDOG = `
exec 3<&0
"$@" </dev/null & server=$!
{ read -r _ <&3; kill -KILL $server; } >/dev/null 2>&1 & watcher=$!
exec 2>/dev/null # A word to a starter that is gone would end this shell with SIGPIPE.
wait $server
kill $watcher
rm -rf "$SCRATCH"`;

const run = promisify(execFile);

/** Uses the server at `OPENSEARCH_URL`, or else starts one that ends with this process at the latest. */
export async function startOpenSearch(port = 0): Promise<RunningOpenSearch> {
  const given = process.env.OPENSEARCH_URL;
  if (given) return { url: given.replace(/\/+$/, ''), stop: async () => {} };

  const installed = await installFromConda({
    name: 'opensearch',
    version: VERSION,
    otherwise: `Set OPENSEARCH_URL to a running OpenSearch ${VERSION} without its security plugin`,
    emptyFolders: [join(HOME, 'plugins')],
  });
  const scratch = await mkdtemp(join(tmpdir(), 'gossamer-opensearch-'));
  try {
    return await launch(installed, scratch, port);
  } catch (error) {
    await rm(scratch, { recursive: true, force: true });
    throw error;
  }
}

/** A checkout under /root is closed to `nobody`, who then gets a copy. */
async function readableByNobody(installed: string, scratch: string): Promise<string> {
  try {
    await run('setpriv', [...AS_NOBODY, 'test', '-x', join(installed, HOME, 'bin', 'opensearch')]);
    return installed;
  } catch {
    const copy = join(scratch, 'prefix');
    await mkdir(copy);
    await run('cp', ['-a', join(installed, 'lib'), join(installed, 'libexec'), copy]);
    await run('chmod', ['-R', 'a+rX', copy]);
    return copy;
  }
}

async function configure(prefix: string, state: string, port: number): Promise<void> {
  for (const folder of ['config', 'tmp']) await mkdir(join(state, folder), { recursive: true });
  const shipped = join(prefix, HOME, 'config');
  await copyFile(join(shipped, 'log4j2.properties'), join(state, 'config', 'log4j2.properties'));
  // The shipped options write a GC log and heap dumps into the install, which may be read-only.
  const options = (await readFile(join(shipped, 'jvm.options'), 'utf8'))
    .split('\n')
    .filter((line) => !/logs\/|HeapDump|^-Xm[sx]/.test(line));
  const small = ['-Xms512m', '-Xmx512m', '-XX:TieredStopAtLevel=1'];
  await writeFile(join(state, 'config', 'jvm.options'), [...options, ...small].join('\n'));
  const settings = {
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': 0,
    'node.portsfile': true,
    'path.data': join(state, 'data'),
    'path.logs': join(state, 'logs'),
    'cluster.routing.allocation.disk.threshold_enabled': false,
  };
  await writeFile(join(state, 'config', 'opensearch.yml'), JSON.stringify(settings, null, 1));
}

async function launch(installed: string, scratch: string, port: number): Promise<RunningOpenSearch> {
  // OpenSearch refuses to run as root.
  const isRoot = process.getuid?.() === 0;
  const prefix = isRoot ? await readableByNobody(installed, scratch) : installed;
  const state = join(scratch, 'state');
  await configure(prefix, state, port);
  if (isRoot) {
    await chmod(scratch, 0o755);
    await run('chown', ['-R', `${NOBODY}:${NOBODY}`, state]);
  }

  const command = [...(isRoot ? ['setpriv', ...AS_NOBODY] : []), join(prefix, HOME, 'bin', 'opensearch')];
  const watchdog = spawn('sh', ['-c', WATCHDOG, 'sh', ...command], {
    cwd: state,
    // Out of Ctrl-C's reach, so that it lives to clean up.
    detached: true,
    env: {
      PATH: process.env.PATH,
      SCRATCH: scratch,
      OPENSEARCH_JAVA_HOME: join(prefix, 'lib', 'jvm'),
      OPENSEARCH_PATH_CONF: join(state, 'config'),
      OPENSEARCH_TMPDIR: join(state, 'tmp'),
    },
  });
  let log = '';
  for (const stream of [watchdog.stdout, watchdog.stderr]) {
    stream.on('data', (chunk: Buffer) => {
      log = (log + chunk).slice(-3000);
    });
  }
  await once(watchdog, 'spawn');
  const exited = once(watchdog, 'exit');
  const stop = async (): Promise<void> => {
    watchdog.stdin.destroy();
    await exited;
  };

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (watchdog.exitCode === null && Date.now() < deadline) {
    const url = await urlOnceReady(state).catch(() => null);
    if (url) return { url, stop };
    await sleep(250);
  }
  await stop();
  throw new Error(`OpenSearch did not start. Its last output:\n${log}`);
}

async function urlOnceReady(state: string): Promise<string | null> {
  const url = `http://${(await readFile(join(state, 'logs', 'http.ports'), 'utf8')).trim()}`;
  const response = await fetch(`${url}/_cluster/health?wait_for_status=yellow`, { signal: AbortSignal.timeout(5000) });
  await response.arrayBuffer();
  return response.ok ? url : null;
}
