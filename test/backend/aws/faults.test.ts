/** The stand-ins never throttle or hang, so a proxy between them and the real SDK clients does. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openAwsBackend } from '../../../lib/backend/aws/open.ts';
import { readSecret } from '../../../lib/backend/aws/secret.ts';
import { closedAfterTest, localAwsEnv } from '../../support/backends.ts';

const items = Array.from({ length: 12 }, (_, n) => ({ pk: 'p', sk: `s${n}` }));
const now = { max: 10, waitMs: 0, visibilityMs: 60_000 };

/** `answer` gives the body of the answer; null drops the connection. */
async function serve(answer) {
  const server = createServer(async (request, response) => {
    const body = await answer(await json(request), request.headers);
    if (body === null) response.destroy();
    else response.end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Calls of `operation` go to `meddle(input, forward, tries)`, and all others straight through. */
async function backendWith(service, operation, meddle) {
  const env = await localAwsEnv();
  const variable = `AWS_ENDPOINT_URL_${service}`;
  let tries = 0;
  const proxy = await serve((input, { 'content-length': _, ...headers }) => {
    const forward = async (body) =>
      (await fetch(env[variable], { method: 'POST', headers, body: JSON.stringify(body) })).json();
    return headers['x-amz-target'].endsWith(`.${operation}`) ? meddle(input, forward, ++tries) : forward(input);
  });
  return closedAfterTest(openAwsBackend({ ...env, [variable]: proxy }));
}

test('unprocessed writes are sent again for as long as some get through', async () => {
  const { table } = await backendWith('DYNAMODB', 'BatchWriteItem', async ({ RequestItems }, forward) => {
    const [[name, [first, ...rest]]] = Object.entries(RequestItems);
    await forward({ RequestItems: { [name]: [first] } });
    return { UnprocessedItems: { [name]: rest } };
  });
  await table.putMany(items.map((item) => ({ item })));
  expect(await table.getMany(items)).toEqual(items);
});

test('unprocessed keys are read again, consistently', async () => {
  const consistent = new Set();
  const { table } = await backendWith('DYNAMODB', 'BatchGetItem', async ({ RequestItems }, forward) => {
    const [[name, { Keys, ConsistentRead }]] = Object.entries(RequestItems);
    consistent.add(ConsistentRead);
    const answer = await forward({ RequestItems: { [name]: { Keys: Keys.slice(0, 5) } } });
    return { ...answer, UnprocessedKeys: { [name]: { Keys: Keys.slice(5) } } };
  });
  await table.putMany(items.map((item) => ({ item })));
  expect(await table.getMany(items)).toEqual(items);
  expect([...consistent]).toEqual([true]);
});

test('writes that never get through end in an error', async () => {
  const { table } = await backendWith('DYNAMODB', 'BatchWriteItem', (input) => ({
    UnprocessedItems: input.RequestItems,
  }));
  await expect(table.deleteMany(items)).rejects.toThrow(/DynamoDB table .* 12 of 12 entries/);
});

test('a call that gets no answer is tried again', async () => {
  const { table } = await backendWith('DYNAMODB', 'GetItem', (input, forward, tries) =>
    tries === 1 ? new Promise(() => {}) : forward(input),
  );
  await table.put(items[0]);
  expect(await table.get(items[0])).toEqual(items[0]);
});

test('a send survives a lost answer and a failed entry, and each message arrives once', async () => {
  const { turns } = await backendWith('SQS', 'SendMessageBatch', async (input, forward, tries) => {
    if (tries > 2) return forward(input);
    const [failed, ...Entries] = input.Entries;
    const answer = await forward({ ...input, Entries });
    return tries === 1 ? null : { ...answer, Failed: [{ Id: failed.Id, SenderFault: false, Code: 'InternalError' }] };
  });
  await turns.send(['a', 'b', 'c'].map((body) => ({ body, group: body })));
  const received = await turns.receive(now);
  expect(received.map(({ body }) => body).sort()).toEqual(['a', 'b', 'c']);
  for (const { receipt } of received) await turns.delete(receipt);
  expect(await turns.receive(now)).toEqual([]);
});

test('an entry that SQS refuses fails the send with its reason', async () => {
  const { turns } = await backendWith('SQS', 'SendMessageBatch', ({ Entries }) => ({
    Successful: [],
    Failed: [{ Id: Entries[0].Id, SenderFault: true, Code: 'KMS.AccessDeniedException' }],
  }));
  await expect(turns.send([{ body: 'a' }])).rejects.toThrow(/SQS queue .* KMS.AccessDeniedException/);
});

test('a missing variable or table fails its own port alone, by name', async () => {
  const env = { ...(await localAwsEnv()), GOSSAMER_BUCKET: undefined, GOSSAMER_TABLE: 'no-such-table' };
  const { table, turns, blobs, index } = closedAfterTest(openAwsBackend(env));
  expect(await turns.receive(now)).toEqual([]);
  await expect(blobs.get('a')).rejects.toThrow(/GOSSAMER_BUCKET is not set/);
  await expect(index.write([])).rejects.toThrow(/GOSSAMER_SEARCH_ENDPOINT is not set/);
  await expect(table.get(items[0])).rejects.toThrow(/table no-such-table failed: ResourceNotFoundException/);
});

test('a missing bucket is an error, not a missing blob', async () => {
  const { blobs } = closedAfterTest(openAwsBackend({ ...(await localAwsEnv()), GOSSAMER_BUCKET: 'no-such-bucket' }));
  await expect(blobs.get('a')).rejects.toMatchObject({ code: 'unavailable' });
});

test('a secret is read by its name, and one without text is an error', async () => {
  const endpoint = await serve(({ SecretId }) => (SecretId === 'api-key' ? { SecretString: 'sesame' } : {}));
  const env = { ...process.env, AWS_ENDPOINT_URL_SECRETS_MANAGER: endpoint };
  expect(await readSecret('api-key', env)).toBe('sesame');
  await expect(readSecret('binary', env)).rejects.toThrow(/holds no text/);
});
