import { describe, expect, it, onTestFinished } from 'vitest';
import { customMetricsOf } from '../stack/custom-metrics.ts';
import { describeWithOpenSearch } from '../support/needs.ts';
import { STEPS } from './drive.ts';
import { audit } from './iam/audit.ts';
import { useRehearsal } from './rehearsed.ts';

describeWithOpenSearch('a drive through every feature', () => {
  const stack = useRehearsal();

  it.each(STEPS)('%s', (_, run) => run(stack));

  describe('shows that the permissions', () => {
    /**
     * The one write that is granted and never used: the CDK's SQS event source adds it to the three rights that
     * Lambda's pollers need. It reaches only messages that the same role may delete.
     */
    function excused() {
      const { idsOf, propertiesOf } = stack.deployment;
      const mappings = idsOf('AWS::Lambda::EventSourceMapping').map(propertiesOf);
      return mappings.map((one) => `${one.FunctionName} sqs:ChangeMessageVisibility ${one.EventSourceArn}`);
    }

    async function findings() {
      const { denied, unusedWrites } = await audit(stack.deployment, await stack.authority.decisions());
      return { denied, unusedWrites: unusedWrites.filter((grant) => !excused().includes(grant)) };
    }

    /** Changes a policy until the test ends. */
    function edit(type, part, change) {
      const id = stack.deployment.idsOf(type).find((one) => one.includes(part));
      const document = stack.template.Resources[id].Properties.PolicyDocument;
      const { Statement } = document;
      document.Statement = change(Statement);
      onTestFinished(() => void Object.assign(document, { Statement }));
    }

    it('allow every call, and grant no write that nothing uses', async () => {
      expect(await findings()).toEqual({ denied: [], unusedWrites: [] });
      expect(stack.logs.filter((line) => line.startsWith('AccessDenied'))).toEqual([]);
    });

    it('would fail without a grant', async () => {
      edit('AWS::IAM::Policy', 'Scheduler', (all) => all.filter((one) => !JSON.stringify(one).includes('/index/due')));
      expect((await findings()).denied).toContainEqual(
        expect.stringMatching(/Scheduler.* dynamodb:Query .*index\/due$/),
      );
    });

    it("would fail where the resource's policy denies a call", async () => {
      const denial = { Effect: 'Deny', Principal: '*', Action: 's3:PutObject', Resource: 'arn:aws:s3:::*/*' };
      edit('AWS::S3::BucketPolicy', 'Archive', (all) => [...all, denial]);
      expect((await findings()).denied).toContainEqual(expect.stringMatching(/Fetcher.* s3:PutObject /));
    });

    it.each(['dynamodb:DeleteTable', 'dynamodb:Delete*'])('would fail with a grant of %s', async (Action) => {
      edit('AWS::IAM::Policy', 'Indexer', (all) => [...all, { Effect: 'Allow', Action, Resource: '*' }]);
      expect((await findings()).unusedWrites).toContainEqual(expect.stringMatching(/Indexer.* dynamodb:DeleteTable/));
    });
  });

  const entries = () => stack.logs.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));

  it('emits each custom metric that the dashboard or an alarm reads', async () => {
    const emitted = () =>
      entries().flatMap((entry) =>
        (entry._aws?.CloudWatchMetrics ?? []).flatMap(({ Namespace: namespace, Metrics, Dimensions }) =>
          Dimensions.flatMap((names) => {
            const dimensions = Object.fromEntries(names.map((name) => [name, entry[name]]));
            const measured = Metrics.filter(({ Name }) => [entry[Name]].flat().every(Number.isFinite));
            return measured.map(({ Name: name }) => ({ namespace, name, dimensions }));
          }),
        ),
      );
    const watched = customMetricsOf(stack.template);
    expect(watched.length).toBeGreaterThan(0);
    // A function writes its metrics when its invocation ends.
    for (const metric of watched) await expect.poll(emitted, { timeout: 10_000 }).toContainEqual(metric);
  });

  it('logs a line for each batch, with its crawl, host and lease', async () => {
    const { items } = await stack.api.listCrawls();
    const { id, counts } = items.at(-1);
    const lines = entries().filter(({ message, crawl }) => message === 'Committed a batch' && crawl === id);
    for (const line of lines) expect(line).toMatchObject({ host: expect.any(String), lease: expect.any(Number) });
    expect(new Set(lines.map(({ host, batch }) => `${host} ${batch}`)).size).toBe(lines.length);
    expect(lines.length).toBeLessThan(counts.fetched + counts.redirected + counts.skipped + counts.failed);
    expect(lines.reduce((sum, { fetched = 0 }) => sum + fetched, 0)).toBe(counts.fetched);
  });

  it('logs neither the API key nor a credential, not with a failed call either', async () => {
    const failed = stack.logged(/"level":"ERROR".*search index is unavailable/);
    stack.inject(({ service }) => (service === 'es' ? { status: 403, headers: {}, body: '' } : undefined));
    await expect(stack.api.search({ q: 'silk' })).rejects.toThrow('unavailable');
    await failed;
    const secrets = [
      stack.apiKey,
      'AWS4-HMAC',
      ...stack.credentials.flatMap((one) => [one.secretAccessKey, one.sessionToken]),
    ];
    expect(stack.credentials.length).toBeGreaterThan(0);
    expect(stack.logs.filter((line) => secrets.some((secret) => line.includes(secret)))).toEqual([]);
  });
});
