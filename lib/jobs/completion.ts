import { hasOpenMarker } from '../store/markers.ts';
import type { Runtime } from './runtime.ts';
import { crawlSubject } from './subjects.ts';
import { wake } from './wake.ts';

/** Call after closing a marker: whoever closes the last one has the crawl completed now, and not at its next audit. */
export async function wakeCrawlIfQuiet(runtime: Runtime, crawlId: string): Promise<void> {
  if (!(await hasOpenMarker(runtime.backend.table, crawlId))) await wake(runtime, [crawlSubject(crawlId)]);
}
