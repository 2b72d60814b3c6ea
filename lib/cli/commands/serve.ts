import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { createApp } from '../../api/app.ts';
import { GossamerError, messageOf } from '../../errors.ts';
import { withFolder } from '../folder.ts';
import { keptKey } from '../kept-key.ts';
import { jsonLog } from '../log.ts';
import { apiKeyFromEnv, type CommonOptions, usageError } from '../options.ts';
import { stopSignal } from '../stop.ts';
import { print } from '../terminal.ts';
import { refuseToRuinCrawls } from '../unfinished.ts';

const MAX_PORT = 65_535;
/** How long requests that are under way get to finish when the server stops. */
const DRAIN_MS = 2_000;
/** Room for a query or a URL at its limit, with every character escaped. */
const MAX_HEADER_BYTES = 64 * 1024;

interface ServeOptions extends CommonOptions {
  port: number;
  host: string;
  workers: boolean;
}

export async function serve(options: ServeOptions): Promise<void> {
  if (options.port > MAX_PORT) throw usageError(`--port must be from 0 to ${MAX_PORT}, not ${options.port}`);
  // Node takes an empty host to mean every interface.
  if (options.host.trim() === '') throw usageError('--host is empty: give an address such as 127.0.0.1');
  const givenKey = apiKeyFromEnv();

  await withFolder(options, { create: true, log: jsonLog }, async (folder) => {
    if (options.workers) await refuseToRuinCrawls(folder);
    const { key, file } = givenKey ? { key: givenKey, file: undefined } : keptKey(folder.path);
    const app = createApp({ runtime: folder.runtime, operator: folder.operator, apiKey: async () => key });
    const listener = getRequestListener((request) => app.fetch(request), { overrideGlobalObjects: false });
    const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, listener);

    const url = await listen(server, options);
    const stop = stopSignal();
    const stopped = once(stop, 'abort');
    try {
      const keyLine = file ? [`The key for the header x-api-key is in ${file}`] : [];
      // Whoever started the server may have stopped reading, which is no reason to stop serving.
      await print(`listening on ${url}`, ...keyLine).catch(() => {});
      await (options.workers ? folder.work(stop) : stopped);
    } finally {
      await close(server);
    }
  });
}

async function listen(server: Server, { host, port }: ServeOptions): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const advice: Record<string, string> = {
      EADDRINUSE: 'the port is in use. Stop what uses it, or choose another with --port (0 picks a free one)',
      EACCES: 'you may not use that port. Choose one above 1023 with --port',
    };
    const cause = advice[Object(error).code] ?? `${messageOf(error)}. Give --host an address of this machine`;
    throw new GossamerError('unavailable', `Cannot listen on ${host}:${port}: ${cause}`, { cause: error });
  }
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

async function close(server: Server): Promise<void> {
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(deadline);
}
