import { setMaxListeners } from 'node:events';
import { messageOf } from '../../lib/errors.ts';
import { startLocalAws } from '../support/local-aws.ts';
import { attachDomains } from './domain.ts';
import { createFunctions } from './functions.ts';
import { createGateway } from './gateway.ts';
import type { Responder } from './http.ts';
import { pollerTriggers } from './pollers.ts';
import { readRestApi } from './routes.ts';
import { scheduleTriggers } from './schedules.ts';
import { serveSecrets } from './secrets.ts';
import { createBuckets, createQueues, createTables } from './stores.ts';
import type { Assembly } from './synthesize.ts';
import { beginDeployment, miswired } from './template.ts';
import { keepFiring } from './triggers.ts';

export interface Site {
  openSearchUrl: string;
  apiKey: string;
  onLog(line: string): void;
  /** Takes all that is started, as soon as it is, so that a deploy that fails half way leaves nothing running. */
  started: AsyncDisposableStack;
}

/** Does with an assembly what CloudFormation would, on local stand-ins. It knows nothing of the stack but the template. */
export async function deploy(assembly: Assembly, site: Site): Promise<{ stage: string; gateway: Responder }> {
  const { started, onLog } = site;
  const aws = started.adopt(await startLocalAws(), (running) => running.stop());
  const deployment = beginDeployment(assembly.template, await aws.sqs.config.region());

  await createTables(deployment, aws.dynamodb);
  await createBuckets(deployment, aws.s3);
  const queues = await createQueues(deployment, aws.sqs);
  const localize = attachDomains(deployment, site.openSearchUrl);
  const secrets = started.use(await serveSecrets(deployment, site.apiKey));

  const awsEnv = { ...aws.env, AWS_ENDPOINT_URL_SECRETS_MANAGER: secrets.origin };
  const functions = createFunctions(deployment, { codeFolders: assembly.codeFolders, awsEnv, localize, onLog });
  for (const pool of functions.all) started.use(pool);
  const api = readRestApi(deployment, functions);
  const triggers = [
    ...pollerTriggers(deployment, functions, queues, aws.sqs),
    ...scheduleTriggers(deployment, functions),
  ];
  deployment.assertComplete();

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
  return { stage: api.stage, gateway: createGateway(api, onLog) };
}
