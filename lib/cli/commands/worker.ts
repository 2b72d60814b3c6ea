import { withFolder } from '../folder.ts';
import { jsonLog } from '../log.ts';
import type { CommonOptions } from '../options.ts';
import { stopSignal } from '../stop.ts';
import { refuseToRuinCrawls } from '../unfinished.ts';

export function worker(options: CommonOptions): Promise<void> {
  return withFolder(options, { create: true, log: jsonLog }, async (folder) => {
    await refuseToRuinCrawls(folder);
    const stop = stopSignal();
    jsonLog.info('Worker started', { folder: folder.path, pid: process.pid });
    await folder.work(stop);
    jsonLog.info('Worker stopped');
  });
}
