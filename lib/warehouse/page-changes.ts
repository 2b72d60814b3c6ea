import type { Runtime } from '../jobs/runtime.ts';
import type { Manifest } from '../store/batches.ts';
import type { HistoryEntry } from '../store/history.ts';
import { addressOf, digest, pageId } from '../store/keys.ts';
import { emitRows } from './emit.ts';
import type { PageChange } from './schema.ts';

function rowOf(crawlId: string, { url, run, at, change, before, after }: HistoryEntry): PageChange {
  const page = pageId(addressOf(url));
  return {
    id: digest(`${crawlId}#${run}#${page}#${change}`),
    crawl_id: crawlId,
    run,
    page_id: page,
    url,
    change,
    version: after.version,
    from_version: change === 'changed' ? (before?.version ?? null) : null,
    changed_at: new Date(at).toISOString(),
  };
}

export function emitPageChanges(runtime: Runtime, { crawlId, host, batch, history }: Manifest): Promise<void> {
  const rows = history.map((entry) => rowOf(crawlId, entry));
  return emitRows(runtime, 'page_changes', `${crawlId}#${host}#${batch}`, rows);
}
