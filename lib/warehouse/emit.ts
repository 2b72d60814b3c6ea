import type { Blobs } from '../backend/blobs.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { subjectOf } from '../jobs/subjects.ts';
import { wake } from '../jobs/wake.ts';
import { inParcels } from '../store/outbox.ts';
import { ROW_OUTBOX, rowHash, type WaitingRow, waitingBlob } from '../store/warehouse.ts';
import { lineOf } from './line.ts';
import type { Rows, TableName } from './schema.ts';

export const WAREHOUSE_SUBJECT = subjectOf('warehouse', 'rows');

/** A longer row is cheaper as an object of its own than as a table write, and might not fit an item. */
const MAX_INLINE_BYTES = 16_000;

async function waitingRow<Name extends TableName>(blobs: Blobs, table: Name, row: Rows[Name]): Promise<WaitingRow> {
  const { day, line } = lineOf(table, row);
  const waiting = { hash: rowHash(table, row.id), day, bytes: Buffer.byteLength(line) };
  if (waiting.bytes <= MAX_INLINE_BYTES) return { ...waiting, line };
  await blobs.put(waitingBlob(waiting.hash), Buffer.from(line));
  return waiting;
}

/**
 * Durable once it returns. Anyone may emit the same rows again, however late: a table takes each `id` once, whatever
 * it came with. `key` names the work that made the rows, for the log.
 */
export async function emitRows<Name extends TableName>(
  runtime: Runtime,
  table: Name,
  key: string,
  rows: Rows[Name][],
): Promise<void> {
  if (rows.length === 0) return;
  const { backend, clock } = runtime;
  const waiting = await Promise.all(rows.map((row) => waitingRow(backend.blobs, table, row)));
  const now = clock.now();
  const parcels = [...inParcels(waiting, (row) => row.line ?? '')].map((some) => ({ table, key, at: now, rows: some }));
  await ROW_OUTBOX.write(backend.table, { now, token: runtime.token() }, parcels);
  await wake(runtime, [WAREHOUSE_SUBJECT]);
}
