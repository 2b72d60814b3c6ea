/** Stands between the functions' SDK clients and the local servers, where AWS checks signatures and permissions. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../../../lib/errors.ts';
import { type Answer, listen } from '../http.ts';
import type { Authority, Need } from '../iam/authority.ts';
import type { Deployment } from '../template.ts';
import { type Call, readCall, type Sent, type Service } from './calls.ts';
import { refuse } from './refusals.ts';
import { type Credentials, verify } from './signature.ts';

/** Passes a call on to its server, with another body if one is given. */
export type Forward = (body?: string) => Promise<Answer>;

/** Answers an allowed call in its server's place, or gives undefined to leave it alone. */
export type Fault = (call: Call, forward: Forward) => Promise<Answer> | Answer | undefined;

export interface AwsProxy extends AsyncDisposable {
  origins: Record<Service, string>;
  /** New credentials for a function, and the endpoints to use them at. */
  envFor(caller: string): Record<string, string>;
  /** All that were handed out. */
  credentials: Credentials[];
  /** In force for as long as they are in the set. The first that answers a call has it. */
  faults: Set<Fault>;
}

export interface ProxySettings {
  servers: Record<Service, string>;
  deployment: Deployment;
  authority: Authority;
  onLog(line: string): void;
}

const HOP_HEADERS = /^(host|connection|keep-alive|expect|content-length|transfer-encoding|accept-encoding)$/;

function endToEnd({ headers }: Pick<Sent, 'headers'>): Answer['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

async function relay(server: string, agent: Agent, sent: Sent, body: Buffer | string): Promise<Answer> {
  const headers = { ...endToEnd(sent), 'content-length': Buffer.byteLength(body) };
  const outgoing = request(server, { method: sent.method, path: sent.url, headers, agent }).end(body);
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
  const length = sent.method === 'HEAD' && { 'content-length': response.headers['content-length'] ?? 0 };
  return {
    status: response.statusCode ?? 502,
    headers: { ...endToEnd(response), ...length },
    body: await buffer(response),
  };
}

export async function startProxy({ servers, deployment, authority, onLog }: ProxySettings): Promise<AwsProxy> {
  const started = new AsyncDisposableStack();
  const agent = started.adopt(new Agent({ keepAlive: true, timeout: 4_000 }), (made) => made.destroy());
  const holders: (Credentials & { caller: string })[] = [];
  const faults = new Set<Fault>();

  async function denial({ caller, service }: Call, needs: Need[]): Promise<Answer | undefined> {
    const reason = await authority.objection(caller, needs);
    return reason === undefined ? undefined : refuse(service, 'denied', reason);
  }

  async function forward(call: Call, body: Buffer | string = call.body): Promise<Answer> {
    const answer = await relay(servers[call.service], agent, call, body);
    const [need] = call.needs;
    if (answer.status !== 404 || need?.action !== 's3:GetObject') return answer;
    // S3 admits that a key is missing only to those who may list the bucket.
    return (await denial(call, [{ action: 's3:ListBucket', resource: need.resource.replace(/\/.*/s, '') }])) ?? answer;
  }

  async function answer(service: Service, sent: Sent): Promise<Answer> {
    const verdict = verify(sent, { service, region: deployment.region, holders });
    if ('flaw' in verdict) {
      onLog(`AccessDenied: ${service} refuses ${sent.method} ${sent.url}: ${verdict.flaw}`);
      return refuse(service, 'unsigned', verdict.flaw);
    }
    const call = { ...sent, ...readCall(service, sent, deployment), caller: verdict.signer.caller, service };
    const denied = await denial(call, call.needs);
    if (denied) return denied;
    for (const fault of faults) {
      const struck = fault(call, (body) => forward(call, body));
      if (struck) return struck;
    }
    return forward(call);
  }

  const origins = { ...servers };
  for (const service of Object.keys(servers) as Service[]) {
    const listener = await listen(0, ({ method = 'GET', url = '/', headers }, body) =>
      answer(service, { method, url, headers, body }).catch((error) => {
        if (!started.disposed) onLog(`${service}: ${messageOf(error)}`);
        return refuse(service, 'broken', messageOf(error));
      }),
    );
    origins[service] = started.use(listener).origin;
  }

  return {
    origins,
    faults,
    credentials: holders,
    envFor(caller) {
      const accessKeyId = `ASIA${randomBytes(8).toString('hex').toUpperCase()}`;
      const [secretAccessKey, sessionToken] = [randomBytes(30).toString('base64'), randomBytes(60).toString('base64')];
      holders.push({ caller, accessKeyId, secretAccessKey, sessionToken });
      return {
        AWS_REGION: deployment.region,
        AWS_ACCESS_KEY_ID: accessKeyId,
        AWS_SECRET_ACCESS_KEY: secretAccessKey,
        AWS_SESSION_TOKEN: sessionToken,
        AWS_EC2_METADATA_DISABLED: 'true',
        AWS_ENDPOINT_URL_DYNAMODB: origins.dynamodb,
        AWS_ENDPOINT_URL_SQS: origins.sqs,
        AWS_ENDPOINT_URL_LAMBDA: origins.lambda,
        AWS_ENDPOINT_URL_S3: origins.s3,
        AWS_ENDPOINT_URL_SECRETS_MANAGER: origins.secretsmanager,
      };
    },
    [Symbol.asyncDispose]: () => started.disposeAsync(),
  };
}
