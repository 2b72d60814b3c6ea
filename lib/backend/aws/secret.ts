import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { clientConfig, type Env, failure, request } from './client.ts';

/** Reads it anew at every call. */
export async function readSecret(arn: string, env: Env = process.env): Promise<string> {
  const resource = `the secret ${arn}`;
  const client = new SecretsManagerClient(clientConfig('SECRETS_MANAGER', env));
  try {
    const command = new GetSecretValueCommand({ SecretId: arn });
    const { SecretString } = await request(resource, (options) => client.send(command, options));
    // An empty key must never come to stand for a valid one.
    if (!SecretString) throw failure(resource, 'it holds no text.');
    return SecretString;
  } finally {
    client.destroy();
  }
}
