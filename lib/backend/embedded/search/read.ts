import type { DatabaseSync } from 'node:sqlite';
import type { SearchRequest } from '../../search-index.ts';
import type { Candidate, Engine } from '../../text/answer.ts';
import { matchExpressions } from './match.ts';
import { idRange, SERIAL_BITS } from './schema.ts';

/** FTS5 pools the columns, where many mentions in the text would drown the title, so the title is also scored apart. */
const SCORE = '-bm25(terms, 10, 0, 0, 0, 0) - 2 * bm25(terms, 3, 3, 2, 1, 0)';

const IN_CRAWLS = `rowid BETWEEN :first AND :last
  AND (:numbers IS NULL OR rowid >> ${SERIAL_BITS} IN (SELECT value FROM json_each(:numbers)))`;

export function createReader(db: DatabaseSync): (request: SearchRequest) => Engine<number> {
  const findCrawls = db.prepare(`
    SELECT min(number) AS lowest, max(number) AS highest, count(*) AS count, json_group_array(number) AS numbers
    FROM crawls WHERE (:ids = '[]' OR crawl_id IN (SELECT value FROM json_each(:ids)))
      AND crawl_id NOT IN (SELECT value FROM json_each(:except))`);
  const count = db.prepare(`SELECT count(*) AS total FROM terms WHERE terms MATCH :match AND ${IN_CRAWLS}`);
  const rank = db.prepare(`
    SELECT id AS key, crawl_id AS crawlId, page_id AS pageId, url, title, heading_terms AS headingTerms, score
    FROM (
      SELECT rowid AS id, ${SCORE} AS score FROM terms WHERE terms MATCH :match AND ${IN_CRAWLS}
      ORDER BY score DESC, id LIMIT :limit OFFSET :offset
    ) CROSS JOIN pages USING (id)
    ORDER BY score DESC, id`);
  const findText = db.prepare('SELECT text FROM pages WHERE id = ?');

  function scopeOf({ crawlIds, exceptCrawlIds = [] }: SearchRequest): {
    first: bigint;
    last: bigint;
    numbers: string | null;
  } {
    const found = findCrawls.get({ ids: JSON.stringify(crawlIds), except: JSON.stringify(exceptCrawlIds) });
    // Where no crawl is known, this is the range of crawl 0, which is empty.
    const [lowest, highest] = [Number(found?.lowest), Number(found?.highest)];
    const unbroken = highest - lowest + 1 === found?.count;
    return {
      first: idRange(lowest).first,
      last: idRange(highest).last,
      numbers: unbroken ? null : String(found?.numbers),
    };
  }

  return (request) => {
    const { counting, scoring } = matchExpressions(request.query);
    const scope = scopeOf(request);
    const total = Number(count.get({ ...scope, match: counting })?.total);
    return {
      async match(offset, limit) {
        const rows = rank.all({ ...scope, match: scoring, offset, limit });
        return { total, candidates: rows as unknown as Candidate<number>[] };
      },
      async texts(keys) {
        return new Map(keys.map((key) => [key, String(findText.get(key)?.text ?? '')]));
      },
    };
  };
}
