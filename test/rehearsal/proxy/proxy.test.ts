import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openAwsBackend } from '../../../lib/backend/aws/open.ts';
import { createResources, startLocalAws } from '../../support/local-aws.ts';
import { createAuthority } from '../iam/authority.ts';
import { beginDeployment } from '../template.ts';
import { startProxy } from './proxy.ts';

let aws;
let names;
beforeAll(async () => {
  aws = await startLocalAws();
  names = await createResources(aws);
});
afterAll(() => aws.stop());

/** The backend of a function whose role may do these actions, on anything. */
async function backendWith(Action, env = {}) {
  const PolicyDocument = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action, Resource: '*' }] };
  const Resources = {
    Role: { Type: 'AWS::IAM::Role', Properties: { Policies: [{ PolicyName: 'Own', PolicyDocument }] } },
    Worker: { Type: 'AWS::Lambda::Function', Properties: { Role: { 'Fn::GetAtt': ['Role', 'Arn'] } } },
  };
  const logs = [];
  const onLog = (line) => logs.push(line);
  const deployment = beginDeployment({ Resources }, aws.env.AWS_REGION);
  const authority = createAuthority(deployment, onLog);
  const { AWS_ENDPOINT_URL_DYNAMODB: dynamodb, AWS_ENDPOINT_URL_SQS: sqs, AWS_ENDPOINT_URL_S3: s3 } = aws.env;
  // Nothing that is sent to `es` here is let through.
  const proxy = await startProxy({ servers: { dynamodb, sqs, s3, es: s3 }, deployment, authority, onLog });
  const backend = openAwsBackend({ ...names, ...proxy.envFor('Worker'), ...env });
  onTestFinished(() => backend.close().then(proxy[Symbol.asyncDispose]));
  return { ...backend, logs, authority, proxy };
}

it('refuses a call that the role does not allow, applies none of it, and names the missing grant', async () => {
  const { table, turns, blobs, logs } = await backendWith(['dynamodb:GetItem']);
  const key = { pk: 'a', sk: 'b' };
  await expect(table.put(key)).rejects.toThrow('AccessDeniedException');
  await expect(turns.send([{ body: 'x', group: 'x' }])).rejects.toThrow('AccessDenied');
  await expect(blobs.put('x', Buffer.from('x'))).rejects.toThrow('AccessDenied');
  expect(await table.get(key)).toBeUndefined();
  expect(logs[0]).toMatch(/^AccessDenied: Worker is not authorized to perform: dynamodb:PutItem on resource: arn:/);
});

it('decides batches and index queries by the actions and resources that IAM asks for', async () => {
  const { table, turns, blobs, authority } = await backendWith(['*']);
  await table.putMany([{ item: { pk: 'c', sk: 'd' } }]);
  await table.due('shard', 0, 1);
  await turns.send([{ body: 'x', group: 'x' }]);
  await blobs.delete(['one', 'two']);
  const made = (await authority.decisions()).map(({ action, resource }) => `${action} ${resource.split(':').at(-1)}`);
  expect(made).toEqual([
    `dynamodb:BatchWriteItem table/${names.GOSSAMER_TABLE}`,
    `dynamodb:Query table/${names.GOSSAMER_TABLE}/index/due`,
    `sqs:SendMessage ${names.GOSSAMER_TURNS_QUEUE_URL.split('/').at(-1)}`,
    `s3:DeleteObject ${names.GOSSAMER_BUCKET}/one`,
    `s3:DeleteObject ${names.GOSSAMER_BUCKET}/two`,
  ]);
});

it('answers 403 for a missing key, unless the role may list the bucket', async () => {
  await expect((await backendWith(['s3:GetObject'])).blobs.get('missing')).rejects.toThrow('AccessDenied');
  expect(await (await backendWith(['s3:GetObject', 's3:ListBucket'])).blobs.get('missing')).toBeUndefined();
});

it('refuses a request with a wrong signature, or none', async () => {
  const { table, proxy } = await backendWith(['*'], { AWS_SECRET_ACCESS_KEY: 'wrong' });
  await expect(table.get({ pk: 'a', sk: 'b' })).rejects.toThrow('InvalidSignatureException');
  const response = await fetch(`${proxy.origins.es}/pages/_search`);
  expect([response.status, await response.json()]).toEqual([403, { Message: 'the request is not signed' }]);
});
