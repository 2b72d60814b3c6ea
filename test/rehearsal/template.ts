import { GossamerError } from '../../lib/errors.ts';

export const ACCOUNT = '000000000000';

export interface Template {
  Resources: Record<string, { Type: string; Properties?: Record<string, unknown> }>;
  Outputs?: Record<string, { Value: unknown }>;
}

/** What `Ref` and `Fn::GetAtt` give for a resource that has been created. */
type Attributes = { Ref: string } & Record<string, string>;

/** A template in mid-deploy: a reference resolves only once its target has been created. */
export interface Deployment {
  region: string;
  idsOf(type: string): string[];
  /** Resolved. The caller states the shape, which CloudFormation's own schema fixes. */
  propertiesOf<Properties>(id: string): Properties;
  created(id: string, attributes: Attributes): void;
  arn(service: string, resource: string): string;
  /** Throws for a resource that nothing stands in for, so that none is left out of the rehearsal unnoticed. */
  assertComplete(): void;
}

/** These decide who may do what, where logs and alarms go, or how Athena reads; the rehearsal gives them a name and no effect. */
const INERT_TYPES = new Set([
  'AWS::Athena::WorkGroup',
  'AWS::CloudWatch::Alarm',
  'AWS::CloudWatch::Dashboard',
  'AWS::Glue::Database',
  'AWS::Glue::Table',
  'AWS::IAM::Policy',
  'AWS::KMS::Key',
  'AWS::Lambda::EventInvokeConfig',
  'AWS::S3::BucketPolicy',
  'AWS::SNS::Subscription',
  'AWS::SNS::Topic',
  'AWS::SNS::TopicPolicy',
  'AWS::SQS::QueuePolicy',
]);

export function miswired(what: string): GossamerError {
  return new GossamerError('invalid', `the stack cannot be rehearsed: ${what}`);
}

export function beginDeployment(template: Template, region: string): Deployment {
  const known = new Map<string, Attributes>([
    ['AWS::AccountId', { Ref: ACCOUNT }],
    ['AWS::Partition', { Ref: 'aws' }],
    ['AWS::Region', { Ref: region }],
  ]);
  const resources = Object.entries(template.Resources);
  const arn: Deployment['arn'] = (service, resource) => `arn:aws:${service}:${region}:${ACCOUNT}:${resource}`;
  for (const [id, { Type }] of resources) {
    if (Type === 'AWS::IAM::Role') known.set(id, { Ref: id, Arn: `arn:aws:iam::${ACCOUNT}:role/${id}` });
    if (Type === 'AWS::Logs::LogGroup') known.set(id, { Ref: id, Arn: arn('logs', `log-group:${id}:*`) });
    if (INERT_TYPES.has(Type)) known.set(id, { Ref: id, Arn: `arn:aws:::${id}` });
  }

  function attribute(id: string, name: string): string {
    const value = known.get(id)?.[name];
    if (value === undefined) throw miswired(`nothing gives ${name} of ${id}`);
    return value;
  }

  function call(name: string, argument: unknown): string {
    if (name === 'Ref') return attribute(argument as string, 'Ref');
    if (name === 'Fn::GetAtt') return attribute(...(argument as [string, string]));
    if (name === 'Fn::Join') {
      const [separator, parts] = resolve(argument) as [string, string[]];
      return parts.join(separator);
    }
    if (name === 'Fn::Sub' && typeof argument === 'string') {
      return argument.replace(/\$\{([^}.]+)(?:\.([^}]+))?\}/g, (_, id: string, part = 'Ref') => attribute(id, part));
    }
    throw miswired(`${name} is not supported`);
  }

  function resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(resolve);
    if (value === null || typeof value !== 'object') return value;
    const entries = Object.entries(value);
    const [first] = entries;
    if (first && entries.length === 1 && /^(Ref$|Fn::)/.test(first[0])) return call(...first);
    return Object.fromEntries(entries.map(([key, inner]) => [key, resolve(inner)]));
  }

  return {
    region,
    idsOf: (type) => resources.filter(([, { Type }]) => Type === type).map(([id]) => id),
    propertiesOf: <Properties>(id: string) => resolve(template.Resources[id]?.Properties ?? {}) as Properties,
    created: (id, attributes) => void known.set(id, attributes),
    arn,
    assertComplete() {
      const left = resources.find(([id]) => !known.has(id));
      if (left) throw miswired(`nothing stands in for ${left[0]} (${left[1].Type})`);
    },
  };
}
