/** Puts committed batches into the search index, and closes their markers once they can be found. */
import type { Delivery } from '../backend/queue.ts';
import type { SearchDocument } from '../backend/search-index.ts';
import { wakeCrawlIfQuiet } from '../jobs/completion.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { openBatch } from '../store/batches.ts';
import { hostKey, pageId, urlKey } from '../store/keys.ts';
import { closeBatchMarker, type IndexRequest, isBatchOpen } from '../store/markers.ts';

/** Batches share a write, and with it the wait for a refresh, until their text comes to this. */
const MAX_CHARACTERS_A_WRITE = 8_000_000;

interface Loaded {
  delivery: Delivery;
  request: IndexRequest;
  documents: SearchDocument[];
  committedAt?: number;
}

async function load({ backend }: Runtime, delivery: Delivery): Promise<Loaded> {
  const request = JSON.parse(delivery.body) as IndexRequest;
  const documents: SearchDocument[] = [];
  // An indexer that is behind gets batches twice, and must not fall further behind on the repeats.
  if (!(await isBatchOpen(backend.table, request))) return { delivery, request, documents };

  const { manifest, textOf } = await openBatch(backend.blobs, request);
  const wanted = new Set(manifest.documents);
  for (const { url, content } of manifest.rows) {
    const address = { hostKey: hostKey(manifest.host), urlKey: urlKey(url) };
    if (!content || !wanted.has(address.urlKey)) continue;
    const { title, headings, text } = await textOf(content);
    documents.push({
      crawlId: manifest.crawlId,
      pageId: pageId(address),
      version: manifest.batch,
      url,
      title,
      headings,
      text,
    });
  }
  return { delivery, request, documents, committedAt: manifest.at };
}

async function write(runtime: Runtime, batches: Loaded[]): Promise<void> {
  const { table, index } = runtime.backend;
  const documents = batches.flatMap((batch) => batch.documents);
  if (documents.length > 0) await index.write(documents);
  for (const { committedAt } of batches)
    if (committedAt) runtime.metrics.record('IndexLag', runtime.clock.now() - committedAt);
  await Promise.all(batches.map(({ request }) => closeBatchMarker(table, request)));
  for (const crawlId of new Set(batches.map(({ request }) => request.crawlId)))
    await wakeCrawlIfQuiet(runtime, crawlId);
}

/** Gives the deliveries that should come again. Never throws. */
export async function indexBatches(runtime: Runtime, deliveries: Delivery[]): Promise<Delivery[]> {
  const failed: Delivery[] = [];
  const fail = (some: Delivery[], error: unknown): void => {
    runtime.log.error('A batch was not indexed and will be tried again', error, { batches: some.length });
    failed.push(...some);
  };
  let waiting: Loaded[] = [];
  for (const delivery of deliveries) {
    await load(runtime, delivery).then(
      (batch) => waiting.push(batch),
      (error: unknown) => fail([delivery], error),
    );
    const characters = waiting.flatMap((batch) => batch.documents).reduce((sum, { text }) => sum + text.length, 0);
    if (characters < MAX_CHARACTERS_A_WRITE && delivery !== deliveries.at(-1)) continue;
    const sent = waiting.map((batch) => batch.delivery);
    await write(runtime, waiting).catch((error: unknown) => fail(sent, error));
    waiting = [];
  }
  return failed;
}
