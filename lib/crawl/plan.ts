import { LRUCache } from 'lru-cache';
import type { Backend } from '../backend/backend.ts';
import type { CrawlSettings } from '../model.ts';
import type { CrawlRecord } from '../store/crawls.ts';
import { readSeedRedirects, readSettings } from '../store/settings.ts';
import { createScope, type Scope } from './scope.ts';

/** A crawl as a worker needs it. */
export interface Plan {
  crawl: CrawlRecord;
  settings: CrawlSettings;
  scope: Scope;
}

export type Plans = (crawl: CrawlRecord) => Promise<Plan>;

const MAX_CACHED_SCOPES = 100;

/** A scope with 10,000 seeds is costly to build, and every host of the crawl needs it for every batch. */
export function createPlans({ table, blobs }: Backend): Plans {
  const scopes = new LRUCache<string, Scope>({ max: MAX_CACHED_SCOPES });
  return async (crawl) => {
    const settings = await readSettings(blobs, crawl);
    const key = `${crawl.settingsBlob} ${crawl.scopeRevision}`;
    const scope = scopes.get(key) ?? createScope(settings, await readSeedRedirects(table, crawl));
    scopes.set(key, scope);
    return { crawl, settings, scope };
  };
}
