import { Token } from 'aws-cdk-lib';
import { GossamerError } from '../errors.ts';
import { type OperatorSettings, operatorFromEnv, operatorToEnv } from '../operator.ts';

export interface GossamerProps {
  /**
   * The most fetchers that run at once, from 2 to 1,000. Each works up to ten hosts.
   * @default 5, which leaves room for the other functions where a new account may run only ten in all
   */
  readonly fetcherConcurrency?: number;
  /**
   * Rules that no request can change.
   * @default no private address is reached
   */
  readonly operator?: Partial<OperatorSettings>;
  /**
   * The OpenSearch index of the pages.
   * @default "gossamer"
   */
  readonly searchIndex?: string;
}

export interface Settings {
  fetcherConcurrency: number;
  operator: OperatorSettings;
  searchIndex: string;
}

/** What Lambda accepts as an SQS event source's maximum concurrency. */
const FETCHER_CONCURRENCY = { min: 2, max: 1000 };
const INDEX_NAME = /^[a-z0-9][a-z0-9_-]{0,99}$/;

/** Fills in the defaults, and refuses at synth what would otherwise fail in mid-deploy or at a function's first call. */
export function settle({ fetcherConcurrency = 5, operator, searchIndex = 'gossamer' }: GossamerProps): Settings {
  const { min, max } = FETCHER_CONCURRENCY;
  const inRange = Number.isInteger(fetcherConcurrency) && fetcherConcurrency >= min && fetcherConcurrency <= max;
  if (!inRange && !Token.isUnresolved(fetcherConcurrency)) {
    throw new GossamerError(
      'invalid',
      `fetcherConcurrency must be a whole number from ${min} to ${max}, not ${fetcherConcurrency}`,
    );
  }
  if (!INDEX_NAME.test(searchIndex)) {
    throw new GossamerError(
      'invalid',
      `searchIndex must be up to 100 lower-case letters, digits, "-" and "_", not ${JSON.stringify(searchIndex)}`,
    );
  }
  const { allowPrivate = false, allowCidrs = [], ...rest } = operator ?? {};
  // The round trip applies the very checks that the functions will.
  const checked = operatorFromEnv(operatorToEnv({ ...rest, allowPrivate, allowCidrs }));
  return { fetcherConcurrency, operator: checked, searchIndex };
}
