/** The policies of a deployed template. */
import { type Deployment, miswired } from '../template.ts';

export interface Statement {
  Effect: 'Allow' | 'Deny';
  Action?: string | string[];
  Resource?: string | string[];
}

export interface Policy {
  Statement: Statement[];
}

export interface Role {
  arn: string;
  policies: { name: string; policy: Policy }[];
}

interface Holder {
  PolicyDocument: Policy;
}

interface RoleProperties {
  Policies?: (Holder & { PolicyName: string })[];
  ManagedPolicyArns?: string[];
}

/** Whether a text fits one of IAM's patterns. */
export function fits(pattern: string, text: string): boolean {
  const source = pattern.replace(/[^*?]+|[*?]/g, (part) => ({ '*': '.*', '?': '.' })[part] ?? RegExp.escape(part));
  return new RegExp(`^${source}$`, 's').test(text);
}

/** The role that a function runs with, or that a schedule invokes with. */
export function roleOf(deployment: Deployment, user: string): Role {
  const { Role, Target } = deployment.propertiesOf<{ Role?: string; Target?: { RoleArn: string } }>(user);
  const arn = Role ?? Target?.RoleArn ?? '';
  const id = deployment.idsOf('AWS::IAM::Role').find((one) => arn.endsWith(`:role/${one}`));
  if (!id) throw miswired(`${user} has no role in the template`);
  const { Policies = [], ManagedPolicyArns = [] } = deployment.propertiesOf<RoleProperties>(id);
  if (ManagedPolicyArns.length > 0) throw miswired(`${id} has a managed policy, whose text is not in the template`);
  const attached = deployment
    .idsOf('AWS::IAM::Policy')
    .map((one) => deployment.propertiesOf<Holder & { PolicyName: string; Roles?: string[] }>(one))
    .filter(({ Roles }) => Roles?.includes(id));
  const policies = [...Policies, ...attached].map((one) => ({ name: one.PolicyName, policy: one.PolicyDocument }));
  return { arn, policies };
}

/** The policy of the bucket, queue, table, secret or domain that an ARN lies in. */
export function resourcePolicyOf(deployment: Deployment, resource: string): Policy | undefined {
  const { arn, idsOf, propertiesOf } = deployment;
  const each = <Properties>(type: string): (Properties & { id: string })[] =>
    idsOf(`AWS::${type}`).map((id) => ({ id, ...propertiesOf<Properties>(id) }));
  type Pair = [arn: string, policy: Policy | undefined];
  const pairs = [
    ...each<Holder & { Bucket: string }>('S3::BucketPolicy').map(
      (one): Pair => [`arn:aws:s3:::${one.Bucket}`, one.PolicyDocument],
    ),
    ...each<Holder & { Queues: string[] }>('SQS::QueuePolicy').flatMap((one) =>
      one.Queues.map((url): Pair => [arn('sqs', url.replace(/.*\//, '')), one.PolicyDocument]),
    ),
    ...each<{ ResourcePolicy?: Holder }>('DynamoDB::Table').map(
      (one): Pair => [arn('dynamodb', `table/${one.id}`), one.ResourcePolicy?.PolicyDocument],
    ),
    ...each<{ SecretId: string; ResourcePolicy: Policy }>('SecretsManager::ResourcePolicy').map(
      (one): Pair => [one.SecretId, one.ResourcePolicy],
    ),
    ...each<{ AccessPolicies?: Policy }>('OpenSearchService::Domain').map(
      (one): Pair => [arn('es', `domain/${one.id}`), one.AccessPolicies],
    ),
  ];
  return pairs.find(([owner]) => `${resource}/`.startsWith(`${owner}/`))?.[1];
}
