import { Names } from 'aws-cdk-lib';
import type { Construct } from 'constructs';

/** The CloudWatch namespace of lib/metrics.ts. */
export const NAMESPACE = 'Gossamer';

const MAX_NAME_LENGTH = 60;

/**
 * Tells one Gossamer from every other in its account and region: the stack's name, the path within it, and a hash of
 * both. It is plain text even in a nested stack, and fit to name an index, an API and a dashboard.
 */
export function deploymentOf(gossamer: Construct): string {
  const options = { maxLength: MAX_NAME_LENGTH, separator: '-', allowedSpecialCharacters: '-' };
  return Names.uniqueResourceName(gossamer, options).toLowerCase();
}
