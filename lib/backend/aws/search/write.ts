import type { Client } from '@opensearch-project/opensearch';
import type { Removal, SearchDocument } from '../../search-index.ts';
import { failureType, isPassingStatus, PassingFailure, withRetries } from './connection.ts';
import { bulkEntry, INDEX_DEFINITION } from './documents.ts';

/** Half of what the smallest instance types take. */
export const MAX_BULK_BYTES = 5 * 1024 * 1024;
const MAX_REMOVALS_A_STEP = 5_000;
const WRITE_OPTIONS = { requestTimeout: 30_000 };

interface Outcome {
  status: number;
  error?: { type: string; reason?: string };
}

/** A write to a deleted index would make a new one with a guessed mapping. A write that requires an alias cannot. */
function writeAlias(index: string): string {
  return `${index}-write`;
}

function* bulksOf(index: string, changes: (SearchDocument | Removal)[]): Generator<string[]> {
  let entries: string[] = [];
  let bytes = 0;
  for (const change of changes) {
    const entry = bulkEntry(change, writeAlias(index));
    const entryBytes = Buffer.byteLength(entry);
    if (entries.length > 0 && bytes + entryBytes > MAX_BULK_BYTES) {
      yield entries;
      entries = [];
      bytes = 0;
    }
    entries.push(entry);
    bytes += entryBytes;
  }
  yield entries;
}

async function createIndex(client: Client, index: string): Promise<void> {
  const body = { ...INDEX_DEFINITION, aliases: { [writeAlias(index)]: {} } };
  try {
    await client.transport.request({ method: 'PUT', path: `/${index}`, body }, WRITE_OPTIONS);
  } catch (error) {
    if (failureType(error) !== 'resource_already_exists_exception') throw error;
  }
}

async function sendBulk(client: Client, index: string, entries: string[]): Promise<void> {
  let pending = entries;
  await withRetries(async () => {
    const { body } = await client.transport.request(
      { method: 'POST', path: `/${index}/_bulk`, querystring: { require_alias: true }, bulkBody: pending.join('') },
      WRITE_OPTIONS,
    );
    const outcomes = (body.items as { index: Outcome }[]).map((item) => item.index);
    // A conflict means that a later version is there already.
    const failed = (outcome?: Outcome): boolean => outcome?.error !== undefined && outcome.status !== 409;
    pending = pending.filter((_, at) => failed(outcomes[at]));
    const failures = outcomes.filter(failed);
    if (failures.length === 0) return;

    const lasting = failures.find(({ status }) => status !== 404 && !isPassingStatus(status));
    if (lasting) throw new Error(`${lasting.error?.type}: ${lasting.error?.reason}`);
    if (failures.some(({ status }) => status === 404)) await createIndex(client, index);
    throw new PassingFailure(`${failures.length} documents refused: ${failures[0]?.error?.type}`);
  });
}

async function refresh(client: Client, index: string): Promise<void> {
  const { body } = await client.transport.request({ method: 'POST', path: `/${index}/_refresh` }, WRITE_OPTIONS);
  if (body._shards.failed > 0) throw new PassingFailure('a shard did not refresh');
}

export async function writeChanges(
  client: Client,
  index: string,
  changes: (SearchDocument | Removal)[],
): Promise<void> {
  if (changes.length === 0) return;
  for (const entries of bulksOf(index, changes)) await sendBulk(client, index, entries);
  // Also where every write was a conflict: the first writer may have died before its refresh.
  await withRetries(() => refresh(client, index));
}

export function removeCrawl(client: Client, index: string, crawlId: string): Promise<boolean> {
  const querystring = { max_docs: MAX_REMOVALS_A_STEP, conflicts: 'proceed', refresh: true };
  const request = {
    method: 'POST',
    path: `/${index}/_delete_by_query`,
    querystring,
    body: { query: { term: { crawlId } } },
  };
  return withRetries(async () => {
    try {
      // A query does not find what was written since the last refresh.
      await refresh(client, index);
      const { body } = await client.transport.request(request, WRITE_OPTIONS);
      return body.deleted === body.total && body.total < MAX_REMOVALS_A_STEP && !body.timed_out;
    } catch (error) {
      if (failureType(error) === 'index_not_found_exception') return true;
      throw error;
    }
  });
}
