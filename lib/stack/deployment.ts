import { Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';

/** The CloudWatch namespace of lib/metrics.ts. */
export const NAMESPACE = 'Gossamer';

/** Tells one Gossamer from every other in its account and region: the stack's name, then the path within the stack. */
export function deploymentOf(gossamer: Construct): string {
  const stack = Stack.of(gossamer);
  const path = gossamer.node.scopes.slice(stack.node.scopes.length).map((scope) => scope.node.id);
  return [stack.stackName, ...path].join('/');
}
