import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const SLOW = 'test/**/*.slow.test.ts';
/** These change nothing global and leave nothing running, so they share workers and load the sources once in each. */
const LIGHT = [
  'test/{api,contract,crawl,events,export,extract,host,jobs,monitor,search,store}/**/*.test.ts',
  'test/web/{address,robots,sitemap,url}/**/*.test.ts',
];

export default defineConfig({
  test: {
    // Most suites spend much of their time waiting on a delay or a server, so a core can serve more than one.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    // Only a hang should meet these, however busy the machine is.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    env: {
      AWS_ACCESS_KEY_ID: 'test',
      AWS_SECRET_ACCESS_KEY: 'test',
      AWS_REGION: 'us-east-1',
      AWS_EC2_METADATA_DISABLED: 'true',
      CDK_DISABLE_CLI_TELEMETRY: 'true',
    },
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: [SLOW, ...LIGHT],
          globalSetup: 'test/left-out.ts',
        },
      },
      { extends: true, test: { name: 'quick-light', include: LIGHT, exclude: [SLOW], isolate: false } },
      { extends: true, test: { name: 'slow', include: [SLOW], testTimeout: 600_000, hookTimeout: 600_000 } },
    ],
  },
});
