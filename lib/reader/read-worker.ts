/** The entry point of a reading thread. It answers each request in order, after one `ready`. */
import { on } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { compressIfSmall, leavePlain } from '../store/crawl/warc.ts';
import { readBody } from './read-page.ts';
import type { Reading } from './reader.ts';
import type { ThreadRequest } from './threads.ts';

/** The memory that can be handed over without a copy. A small buffer shares its own with others. */
function transferable(reading: Reading): ArrayBuffer[] {
  const records = reading.kind === 'page' ? Object.values(reading.records ?? {}) : [];
  return records.flatMap(({ buffer, length }) => (buffer.byteLength === length ? (buffer as ArrayBuffer) : []));
}

const port = parentPort as MessagePort;
const requests = on(port, 'message') as AsyncIterable<[ThreadRequest]>;
port.postMessage('ready');
for await (const [request] of requests) {
  const reading = await readBody(request, request.isBehind ? leavePlain : compressIfSmall);
  port.postMessage(reading, transferable(reading));
}
