/** A real Prometheus on loopback. */
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { installFromConda } from './conda.ts';
import { scratchFolder, startProcess, until } from './processes.ts';

const VERSION = '2.34.0';

export interface Series {
  labels: Record<string, string>;
  value: number;
}

/** The one on PATH, else one from conda-forge. */
export async function findPrometheus(): Promise<string> {
  if (spawnSync('prometheus', ['--version']).status === 0) return 'prometheus';
  const prefix = await installFromConda({ name: 'prometheus', version: VERSION, otherwise: 'Put prometheus on PATH' });
  return join(prefix, 'bin', 'prometheus');
}

/** Given port 0, this version does not say which port it got. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Scrapes the URLs' hosts as `job` until the test ends. Gives a function that runs a query. */
export async function startPrometheus(
  program: string,
  { job, urls }: { job: string; urls: string[] },
): Promise<(query: string) => Promise<Series[]>> {
  const cwd = scratchFolder();
  const port = await freePort();
  const targets = urls.map((url) => new URL(url).host);
  const config = {
    global: { scrape_interval: '1s' },
    scrape_configs: [{ job_name: job, static_configs: [{ targets }] }],
  };
  writeFileSync(join(cwd, 'prometheus.yml'), JSON.stringify(config));
  const { child, output } = startProcess([program, `--web.listen-address=127.0.0.1:${port}`], { cwd });
  await until(() => {
    if (child.exitCode !== null) throw new Error(`Prometheus did not start:\n${output.stderr}`);
    return output.stderr.includes('ready to receive web requests');
  });

  return async (query) => {
    const response = await fetch(`http://127.0.0.1:${port}/api/v1/query?${new URLSearchParams({ query })}`);
    if (!response.ok) throw new Error(`${query}: ${await response.text()}`);
    const { data } = (await response.json()) as { data: { result: { metric: Series['labels']; value: string[] }[] } };
    return data.result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
  };
}
