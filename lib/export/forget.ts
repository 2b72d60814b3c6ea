import type { Blobs } from '../backend/blobs.ts';
import type { Table } from '../backend/table.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { deleteLease } from '../store/leases.ts';
import { deleteTask } from '../store/tasks.ts';
import { crawlFolder, entryKey, exportSubject, listExportIds } from './records.ts';

const EXPORTS_A_STEP = 25;
const BLOBS_A_STEP = 1_000;

/** One bounded step. True where the folder was empty already. */
export async function clearFolder(blobs: Blobs, folder: string): Promise<boolean> {
  const { keys } = await blobs.list(folder, { limit: BLOBS_A_STEP });
  if (keys.length > 0) await blobs.delete(keys);
  return keys.length === 0;
}

/** The entry goes last, so that a deleted crawl's sweep finds whatever a crash left. */
export async function deleteRecords(table: Table, crawlId: string, id: string): Promise<void> {
  await deleteTask(table, exportSubject(id));
  await deleteLease(table, exportSubject(id));
  await table.delete(entryKey(crawlId, id));
}

/** One bounded step of removing a deleted crawl's exports. True when nothing is left. */
export async function forgetExports({ backend }: Runtime, crawlId: string): Promise<boolean> {
  const ids = await listExportIds(backend.table, crawlId, EXPORTS_A_STEP);
  for (const id of ids) await deleteRecords(backend.table, crawlId, id);
  return (await clearFolder(backend.blobs, crawlFolder(crawlId))) && ids.length === 0;
}
