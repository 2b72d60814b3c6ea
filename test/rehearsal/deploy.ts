import { setMaxListeners } from 'node:events';
import { messageOf } from '../../lib/errors.ts';
import { startLocalAws } from '../support/local-aws.ts';
import { attachDomains } from './domain.ts';
import { createFunctions, type Functions } from './functions.ts';
import { createGateway } from './gateway.ts';
import type { Responder } from './http.ts';
import { type Authority, createAuthority } from './iam/authority.ts';
import { assertServicesMayAct } from './iam/on-behalf.ts';
import { serveInvocations } from './invocations.ts';
import { pollerTriggers } from './pollers.ts';
import { type AwsProxy, startProxy } from './proxy/proxy.ts';
import { readRestApi } from './routes.ts';
import { scheduleTriggers } from './schedules.ts';
import { serveSecrets } from './secrets.ts';
import { createBuckets, createQueues, createTables } from './stores.ts';
import type { Assembly } from './synthesize.ts';
import { beginDeployment, type Deployment, miswired, type Template } from './template.ts';
import { keepFiring } from './triggers.ts';

export interface Site {
  openSearchUrl: string;
  apiKey: string;
  timeScale: number;
  onLog(line: string): void;
  /** Takes all that is started, as soon as it is, so that a deploy that fails half way leaves nothing running. */
  started: AsyncDisposableStack;
}

/** What a test may look at, or meddle with, behind the API. */
export interface Backstage extends Pick<AwsProxy, 'faults' | 'credentials'> {
  template: Template;
  deployment: Deployment;
  authority: Authority;
  functions: Functions;
}

interface Deployed {
  stage: string;
  gateway: Responder;
  backstage: Backstage;
}

/** Does with an assembly what CloudFormation would, on local stand-ins. It knows nothing of the stack but the template. */
export async function deploy(assembly: Assembly, site: Site): Promise<Deployed> {
  const { started, onLog } = site;
  const aws = started.adopt(await startLocalAws(), (running) => running.stop());
  const deployment = beginDeployment(assembly.template, await aws.sqs.config.region());

  await createTables(deployment, aws.dynamodb);
  await createBuckets(deployment, aws.s3);
  const queues = await createQueues(deployment, aws.sqs);
  const secrets = started.use(await serveSecrets(deployment, site.apiKey));

  const authority = createAuthority(deployment, onLog);
  const servers = {
    dynamodb: String(aws.env.AWS_ENDPOINT_URL_DYNAMODB),
    sqs: String(aws.env.AWS_ENDPOINT_URL_SQS),
    s3: String(aws.env.AWS_ENDPOINT_URL_S3),
    secretsmanager: secrets.origin,
    lambda: started.use(await serveInvocations(() => functions)).origin,
    es: site.openSearchUrl,
  };
  const proxy = started.use(await startProxy({ servers, deployment, authority, onLog }));
  const localize = attachDomains(deployment, proxy.origins.es);

  const functions: Functions = createFunctions(deployment, {
    codeFolders: assembly.codeFolders,
    awsEnvFor: proxy.envFor,
    localize,
    onLog,
  });
  for (const pool of functions.all) started.use(pool);
  const api = readRestApi(deployment, functions);
  const triggers = [
    ...pollerTriggers(deployment, functions, queues, aws.sqs),
    ...scheduleTriggers(deployment, functions, site.timeScale),
  ];
  deployment.assertComplete();
  await assertServicesMayAct(deployment, authority);

  await Promise.all(
    functions.all.map((pool) =>
      pool.warmUp().catch((error) => {
        throw miswired(`${pool.spec.env.AWS_LAMBDA_FUNCTION_NAME} does not start: ${messageOf(error)}`);
      }),
    ),
  );
  const { signal } = started.adopt(new AbortController(), (running) => running.abort());
  setMaxListeners(0, signal);
  for (const trigger of triggers) void keepFiring(trigger, signal, onLog);
  const backstage = {
    template: assembly.template,
    deployment,
    authority,
    functions,
    faults: proxy.faults,
    credentials: proxy.credentials,
  };
  return { stage: api.stage, gateway: createGateway(api, onLog), backstage };
}
