import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { GossamerProps } from './props.ts';

/** Each stage's defaults. None raises the limit on fetchers, since even `prod` may start in a new account. */
export const STAGES = {
  dev: {},
  stage: { searchSize: { instanceType: 't3.medium.search', volumeGiB: 50 } },
  prod: {
    searchSize: { instanceType: 'm6g.large.search', nodes: 3, volumeGiB: 100 },
    logRetention: RetentionDays.THREE_MONTHS,
  },
} satisfies Record<string, GossamerProps>;

export type StageName = keyof typeof STAGES;
