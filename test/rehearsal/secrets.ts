import { json, type Listener, listen } from './http.ts';
import type { Deployment } from './template.ts';

/** Secrets Manager's GetSecretValue, with `value` in place of what the template's secrets would generate. */
export function serveSecrets(deployment: Deployment, value: string): Promise<Listener> {
  const arns = new Set<string>();
  for (const id of deployment.idsOf('AWS::SecretsManager::Secret')) {
    const arn = deployment.arn('secretsmanager', `secret:${id}`);
    arns.add(arn);
    deployment.created(id, { Ref: arn });
  }
  return listen(0, async (request, body) => {
    if (request.headers['x-amz-target'] !== 'secretsmanager.GetSecretValue') {
      return json(400, { __type: 'UnknownOperationException' });
    }
    const { SecretId } = JSON.parse(body.toString());
    if (arns.has(SecretId)) return json(200, { ARN: SecretId, SecretString: value });
    return json(400, { __type: 'ResourceNotFoundException', message: `no secret is named ${SecretId}` });
  });
}
