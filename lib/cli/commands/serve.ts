import { once } from 'node:events';
import { createApp } from '../../api/app.ts';
import { hideInLogs } from '../../jobs/log-entries.ts';
import { withFolder } from '../folder.ts';
import { keptKey } from '../kept-key.ts';
import { checkedAddress, listen } from '../listen.ts';
import { jsonLog } from '../log.ts';
import { apiKeyFromEnv, type CommonOptions } from '../options.ts';
import { createPrometheusMetrics, METRICS_PATH } from '../prometheus.ts';
import { stopSignal } from '../stop.ts';
import { print } from '../terminal.ts';
import { refuseToRuinCrawls } from '../unfinished.ts';

interface ServeOptions extends CommonOptions {
  port: number;
  host: string;
  serverName?: string[];
  workers: boolean;
}

export async function serve(options: ServeOptions): Promise<void> {
  const address = checkedAddress({
    host: options.host,
    port: options.port,
    portFlag: '--port',
    names: options.serverName,
  });
  const givenKey = apiKeyFromEnv();
  const metrics = createPrometheusMetrics();

  await withFolder(options, { create: true, log: jsonLog, metrics }, async (folder) => {
    if (options.workers) await refuseToRuinCrawls(folder);
    const { key, file } = givenKey ? { key: givenKey, file: undefined } : keptKey(folder.path);
    hideInLogs(key);
    const app = createApp({ runtime: folder.runtime, operator: folder.operator, apiKey: async () => key });
    app.get(METRICS_PATH, metrics.scrape);

    const stop = stopSignal();
    const stopped = once(stop, 'abort');
    const server = await listen(address, (request) => app.fetch(request, { endStreams: stop }));
    try {
      const keyLine = file
        ? [
            `The key for the header x-api-key is in ${file}`,
            `The console: ${server.url}/#/?key=${encodeURIComponent(key)}`,
          ]
        : [];
      // Whoever started the server may have stopped reading, which is no reason to stop serving.
      await print(`listening on ${server.url}`, ...keyLine).catch(() => {});
      await (options.workers ? folder.work(stop) : stopped);
    } finally {
      await server.close();
    }
  });
}
