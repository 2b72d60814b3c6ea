import { describe, it } from 'vitest';

/** Runs a suite against `OPENSEARCH_URL`. With none it is skipped, but in CI, where a skip would pass unseen, it fails. */
export function describeWithOpenSearch(name: string, suite: (url: string) => void): void {
  const url = process.env.OPENSEARCH_URL?.replace(/\/+$/, '');
  describe(name, () => {
    if (url) return suite(url);
    it.skipIf(!process.env.CI)('needs OpenSearch', () => {
      throw new Error('Set OPENSEARCH_URL: CI may not skip the suites that need OpenSearch.');
    });
  });
}
