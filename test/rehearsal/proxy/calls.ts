/** What a request asks of AWS, in IAM's terms. */
import type { IncomingHttpHeaders } from 'node:http';
import type { Need } from '../iam/authority.ts';
import type { Deployment } from '../template.ts';

/** By the name that requests are signed for. */
export type Service = 'dynamodb' | 'sqs' | 's3' | 'secretsmanager' | 'es' | 'lambda';

export interface Sent {
  method: string;
  /** The path and the query, as they were on the wire. */
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Call extends Sent {
  /** The logical id of the function. */
  caller: string;
  service: Service;
  /** As the SDK names it; for OpenSearch, the method and the path. */
  operation: string;
  needs: Need[];
}

type Reading = Pick<Call, 'operation' | 'needs'>;
type Arn = Deployment['arn'];

const S3_OBJECT_OPERATIONS: Record<string, [operation: string, action: string]> = {
  GET: ['GetObject', 's3:GetObject'],
  HEAD: ['HeadObject', 's3:GetObject'],
  PUT: ['PutObject', 's3:PutObject'],
  DELETE: ['DeleteObject', 's3:DeleteObject'],
};
/** Any other parameter may make it another operation, with another action. */
const S3_PLAIN_PARAMETERS = /^(x-id$|response-|x-amz-)/i;

function operationOf({ headers }: Sent): string {
  return String(headers['x-amz-target']).split('.').at(-1) ?? '';
}

function readDynamoDb(sent: Sent, arn: Arn): Reading {
  const operation = operationOf(sent);
  const { TableName, IndexName, RequestItems } = JSON.parse(sent.body.toString());
  const names = TableName
    ? [IndexName ? `${TableName}/index/${IndexName}` : TableName]
    : Object.keys(RequestItems ?? {});
  const needs = names.map((name) => ({ action: `dynamodb:${operation}`, resource: arn('dynamodb', `table/${name}`) }));
  return { operation, needs };
}

function readSqs(sent: Sent, arn: Arn): Reading {
  const operation = operationOf(sent);
  const { QueueUrl } = JSON.parse(sent.body.toString());
  // Unlike DynamoDB's, a batch form has no action of its own.
  const action = `sqs:${operation.replace(/Batch$/, '')}`;
  return { operation, needs: QueueUrl ? [{ action, resource: arn('sqs', QueueUrl.split('/').at(-1)) }] : [] };
}

/** Each step of a multipart upload is a `PutObject` to IAM, and a copied part is also a read of its source. */
function readMultipart(
  { method, headers }: Pick<Sent, 'method' | 'headers'>,
  query: URLSearchParams,
  object: string,
): Reading | undefined {
  const needs = [{ action: 's3:PutObject', resource: object }];
  if (method === 'POST' && query.has('uploads')) return { operation: 'CreateMultipartUpload', needs };
  if (method === 'POST' && query.has('uploadId')) return { operation: 'CompleteMultipartUpload', needs };
  const source = headers['x-amz-copy-source'];
  if (method !== 'PUT' || !query.has('uploadId') || !source) return undefined;
  const read = { action: 's3:GetObject', resource: `arn:aws:s3:::${decodeURIComponent(String(source))}` };
  return { operation: 'UploadPartCopy', needs: [...needs, read] };
}

function readS3({ method, url, headers, body }: Sent): Reading {
  const { pathname, searchParams } = new URL(url, 'http://s3');
  const [, name, key] = /^\/([^/]*)\/?(.*)$/.exec(pathname) ?? [];
  const bucket = `arn:aws:s3:::${name}`;
  if (!key && method === 'GET' && searchParams.has('list-type')) {
    return { operation: 'ListObjectsV2', needs: [{ action: 's3:ListBucket', resource: bucket }] };
  }
  if (!key && method === 'POST' && searchParams.has('delete')) {
    const keys = [...body.toString().matchAll(/<Key>([^<]*)<\/Key>/g)].map((match) => match[1]);
    const needs = keys.map((one) => ({ action: 's3:DeleteObject', resource: `${bucket}/${one}` }));
    return { operation: 'DeleteObjects', needs };
  }
  const multipart = key && readMultipart({ method, headers }, searchParams, `${bucket}/${decodeURIComponent(key)}`);
  if (multipart) return multipart;
  const known = S3_OBJECT_OPERATIONS[method];
  const plain = searchParams.keys().every((one) => S3_PLAIN_PARAMETERS.test(one)) && !headers['x-amz-copy-source'];
  if (!key || !known || !plain) return { operation: `${method} ${url}`, needs: [] };
  return { operation: known[0], needs: [{ action: known[1], resource: `${bucket}/${decodeURIComponent(key)}` }] };
}

function readSecretsManager(sent: Sent): Reading {
  const operation = operationOf(sent);
  const { SecretId } = JSON.parse(sent.body.toString());
  return { operation, needs: SecretId ? [{ action: `secretsmanager:${operation}`, resource: SecretId }] : [] };
}

export function invokedName(url: string): string | undefined {
  return /^\/2015-03-31\/functions\/([\w-]+)\/invocations$/.exec(url)?.[1];
}

function readLambda({ method, url }: Sent, arn: Arn): Reading {
  const name = invokedName(url);
  if (!name) return { operation: `${method} ${url}`, needs: [] };
  return {
    operation: 'Invoke',
    needs: [{ action: 'lambda:InvokeFunction', resource: arn('lambda', `function:${name}`) }],
  };
}

/** IAM sees the method and the path alone, not the indexes that a body names. */
function readOpenSearch({ method, url }: Sent, domainArn: string): Reading {
  const [path] = url.split('?');
  const action = `es:ESHttp${method.charAt(0)}${method.slice(1).toLowerCase()}`;
  return { operation: `${method} ${path}`, needs: [{ action, resource: `${domainArn}${path}` }] };
}

/** Throws for a call whose actions it does not know, so that none passes undecided. */
export function readCall(service: Service, sent: Sent, deployment: Deployment): Reading {
  const { arn, idsOf } = deployment;
  const readers: Record<Service, () => Reading> = {
    dynamodb: () => readDynamoDb(sent, arn),
    sqs: () => readSqs(sent, arn),
    s3: () => readS3(sent),
    secretsmanager: () => readSecretsManager(sent),
    lambda: () => readLambda(sent, arn),
    es: () => readOpenSearch(sent, arn('es', `domain/${idsOf('AWS::OpenSearchService::Domain')[0]}`)),
  };
  const reading = readers[service]();
  if (reading.needs.length > 0) return reading;
  throw new Error(`the rehearsal does not know what IAM asks of ${service} ${reading.operation}: add it to calls.ts`);
}
