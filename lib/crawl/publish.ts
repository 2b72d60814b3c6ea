/** Writes everything that follows from a committed batch. Any part may be written again, by anyone, however late. */
import type { Runtime } from '../jobs/runtime.ts';
import type { BatchPointer, Manifest } from '../store/batches.ts';
import { settleHold } from '../store/budget.ts';
import { appendToFrontier, dropSegments } from '../store/frontier.ts';
import { dropInboxEntries } from '../store/inbox.ts';
import { hostKey, ordinal } from '../store/keys.ts';
import { openBatchMarker } from '../store/markers.ts';
import { writePages } from '../store/pages.ts';
import { addSeedRedirects } from '../store/settings.ts';
import { deliver } from './handoff.ts';

async function requestIndexing(
  runtime: Runtime,
  { crawlId, host, batch }: Manifest,
  pointer: BatchPointer,
): Promise<void> {
  const request = { crawlId, host, batch, blob: pointer.blob, manifest: pointer.manifest };
  await openBatchMarker(runtime.backend.table, request, runtime.clock.now() + runtime.timing.resendMs);
  await runtime.backend.documents.send([{ body: JSON.stringify(request) }]);
}

async function sendOffers(runtime: Runtime, manifest: Manifest): Promise<void> {
  // The scope is widened first, so that a seed's new host finds its own links in it.
  await addSeedRedirects(runtime.backend.table, manifest.crawlId, manifest.seedRedirects);
  await deliver(runtime, manifest.crawlId, `${ordinal(manifest.batch)}#${hostKey(manifest.host)}`, manifest.outbox);
}

export async function publish(runtime: Runtime, manifest: Manifest, pointer: BatchPointer): Promise<void> {
  const { table } = runtime.backend;
  const { crawlId, host, run, budget, enqueued } = manifest;
  await Promise.all([
    writePages(table, crawlId, hostKey(host), manifest.batch, manifest.rows),
    appendToFrontier(table, manifest, enqueued.from, enqueued.urlKeys),
    dropSegments(table, manifest, manifest.spentSegments),
    dropInboxEntries(table, crawlId, host, manifest.readEntries),
    budget && settleHold(table, { id: crawlId, run }, budget.hold, budget.used),
    sendOffers(runtime, manifest),
    manifest.documents.length > 0 && requestIndexing(runtime, manifest, pointer),
  ]);
}
