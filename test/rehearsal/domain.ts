import { GossamerError } from '../../lib/errors.ts';
import type { Deployment } from './template.ts';

const TIMEOUT_MS = 10_000;

/** A domain speaks HTTPS and the local server HTTP. Gives the function that mends this in a variable's value. */
export function attachDomains(deployment: Deployment, serverUrl: string): (value: string) => string {
  const { host } = new URL(serverUrl);
  for (const id of deployment.idsOf('AWS::OpenSearchService::Domain')) {
    deployment.created(id, { Ref: id, Arn: deployment.arn('es', `domain/${id}`), DomainEndpoint: host });
  }
  return (value) => (value === `https://${host}` ? serverUrl : value);
}

/** Otherwise a wrong OPENSEARCH_URL would show only as crawls that never complete. */
export async function assertAnswers(serverUrl: string): Promise<void> {
  const response = await fetch(serverUrl, { method: 'HEAD', signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    () => null,
  );
  if (response?.ok) return;
  throw new GossamerError('unavailable', `OpenSearch does not answer at ${serverUrl}: mend or unset OPENSEARCH_URL`);
}

/** The server may be shared, and outlive the rehearsal. */
export async function removeIndexes(serverUrl: string, prefix: string): Promise<void> {
  const response = await fetch(`${serverUrl}/${prefix}*`, {
    method: 'DELETE',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`OpenSearch answered ${response.status} to the removal of ${prefix}*`);
}
