/** Vitest calls this after the summary, where a reader of the results will see it. */
export function teardown(): void {
  if (!process.env.OPENSEARCH_URL) {
    console.log('Left out: the suites that need OpenSearch. Set OPENSEARCH_URL, or run .ci/run, which starts one.');
  }
  if (!process.env.CI && !process.env.WITH_PROMETHEUS) {
    console.log('Left out: the suite that needs Prometheus. Set WITH_PROMETHEUS=1, or run .ci/run.');
  }
  if (!process.env.CI) console.log('Left out: installing the package from its tarball. Set CI=true, or run .ci/run.');
  console.log('Left out of `npm test`: the files named *.slow.test.ts. `npm run test:slow` runs them.');
}
