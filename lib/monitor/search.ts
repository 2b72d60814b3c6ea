import type { Runtime } from '../jobs/runtime.ts';
import { parseSubject } from '../jobs/subjects.ts';
import { ARTICLES_CRAWL_ID } from '../model.ts';
import { requestIndexing } from '../search/indexer.ts';

const ARTICLES_A_REQUEST = 100;

/**
 * Call once the articles are stored. The request is durable on return, and repeating it is harmless. Its markers stand
 * under the subject's name, and the subject is woken when the last of them closes.
 */
export async function indexArticles(runtime: Runtime, subject: string, ids: string[]): Promise<void> {
  const job = { jobId: parseSubject(subject).name, subject, crawlId: ARTICLES_CRAWL_ID, at: runtime.clock.now() };
  for (let at = 0; at < ids.length; at += ARTICLES_A_REQUEST) {
    await requestIndexing(runtime, { ...job, name: runtime.token(), pages: ids.slice(at, at + ARTICLES_A_REQUEST) });
  }
}
