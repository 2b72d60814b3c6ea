/** Reads the stores behind the ports' backs, since no port can list everything. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { paginateScan } from '@aws-sdk/client-dynamodb';
import { GetObjectCommand, paginateListObjectsV2 } from '@aws-sdk/client-s3';
import type { LocalAws } from './local-aws.ts';

/** Rows and index entries are JSON. A folder is a file with no bytes. */
export type Stored = () => Promise<{ rows: string[]; files: Map<string, Buffer>; entries: string[] }>;

function select(file: string, ...queries: string[]): string[] {
  using db = new DatabaseSync(file, { readOnly: true, timeout: 10_000 });
  return queries.flatMap((query) => db.prepare(query).all()).map((row) => JSON.stringify(row));
}

export function storedInFolder(folder: string): Stored {
  return async () => {
    const found = readdirSync(join(folder, 'blobs'), { recursive: true, withFileTypes: true });
    const files = found.map((entry): [string, Buffer] => {
      const path = join(entry.parentPath, entry.name);
      return [relative(folder, path), entry.isFile() ? readFileSync(path) : Buffer.of()];
    });
    const orphans = "SELECT 'orphaned terms' FROM terms WHERE rowid NOT IN (SELECT id FROM pages)";
    return {
      rows: select(join(folder, 'gossamer.db'), 'SELECT * FROM items'),
      files: new Map(files),
      entries: select(join(folder, 'search.db'), 'SELECT * FROM pages', 'SELECT * FROM crawls', orphans),
    };
  };
}

export function storedOnAws({ dynamodb, s3 }: LocalAws, env: Record<string, string>): Stored {
  const { GOSSAMER_TABLE: TableName, GOSSAMER_BUCKET: Bucket } = env;
  return async () => {
    const scans = await Array.fromAsync(paginateScan({ client: dynamodb }, { TableName }));
    const files = new Map<string, Buffer>();
    for await (const { Contents = [] } of paginateListObjectsV2({ client: s3 }, { Bucket })) {
      for (const { Key = '' } of Contents) {
        const { Body } = await s3.send(new GetObjectCommand({ Bucket, Key }));
        files.set(Key, Buffer.from((await Body?.transformToByteArray()) ?? []));
      }
    }
    const answer = await fetch(`${env.GOSSAMER_SEARCH_ENDPOINT}/${env.GOSSAMER_SEARCH_INDEX}/_search?size=10000`);
    const { hits } = (await answer.json()) as { hits: { hits: object[] } };
    return {
      rows: scans.flatMap(({ Items = [] }) => Items).map((item) => JSON.stringify(item)),
      files,
      entries: hits.hits.map((hit) => JSON.stringify(hit)),
    };
  };
}

/** Rows on their way to the warehouse do not count: it outlives a crawl. */
export async function tracesOf(stored: Stored, crawlId: string): Promise<string[]> {
  const { rows, files, entries } = await stored();
  return [...rows, ...files.keys(), ...entries].filter(
    (each) => (each.includes(crawlId) && !each.includes('warehouse#outbox')) || each.includes('orphaned terms'),
  );
}
