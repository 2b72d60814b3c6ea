import type { DatabaseSync } from 'node:sqlite';
import { transaction } from '../database.ts';

/** Each bounds the time for which other processes wait for the write lock. */
const MAX_REMOVALS_A_STEP = 500;
const MAX_MERGED_PAGES_A_STEP = 500;

export function createRemover(db: DatabaseSync): (crawlId: string) => boolean {
  const findPages = db.prepare(
    `SELECT id, url IS NOT NULL AS indexed FROM pages WHERE crawl_id = ? LIMIT ${MAX_REMOVALS_A_STEP}`,
  );
  const dropPage = db.prepare('DELETE FROM pages WHERE id = ?');
  const dropTerms = db.prepare('DELETE FROM terms WHERE rowid = ?');
  const dropCrawl = db.prepare('DELETE FROM crawls WHERE crawl_id = ?');
  const merge = db.prepare(`INSERT INTO terms (terms, rank) VALUES ('merge', ${MAX_MERGED_PAGES_A_STEP})`);
  const countChanges = db.prepare('SELECT total_changes() AS changes');

  /** FTS5 only marks a deleted row, and frees its space when it merges. A merge with nothing to do counts one change. */
  function mergeSome(): boolean {
    const before = Number(countChanges.get()?.changes);
    merge.run();
    return Number(countChanges.get()?.changes) - before > 1;
  }

  function step(crawlId: string): boolean {
    const pages = findPages.all(crawlId) as { id: number; indexed: number }[];
    for (const { id, indexed } of pages.sort((a, b) => a.id - b.id)) {
      if (indexed) dropTerms.run(BigInt(id));
      dropPage.run(id);
    }
    if (pages.length > 0 || mergeSome()) return false;
    dropCrawl.run(crawlId);
    return true;
  }

  return (crawlId) => transaction(db, () => step(crawlId));
}
