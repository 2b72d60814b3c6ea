import { expect, it } from 'vitest';
import { operatorFromEnv } from '../../lib/operator.ts';
import { functionOf, propertiesOf, synth } from './synth.ts';

const operatorOf = (template, name) => operatorFromEnv(functionOf(template, name).Environment.Variables);

it('allows no private address by default', () => {
  expect(operatorOf(synth(), 'Fetcher')).toEqual({ allowPrivate: false, allowCidrs: [] });
});

it.each([
  ['text, as from -c', { allowCidrs: '127.1.0.0/16, 127.2.0.0/16', minDelayMs: '0', allowPrivate: 'false' }],
  ['JSON, as from cdk.json', { allowCidrs: ['127.1.0.0/16', '127.2.0.0/16'], minDelayMs: 0, allowPrivate: false }],
])('gives the fetcher and the API the operator settings that come as %s', (_, context) => {
  const template = synth({ ...context, contactUrl: 'https://example.com/bot' });
  for (const name of ['Fetcher', 'Api']) {
    expect(operatorOf(template, name)).toEqual({
      allowPrivate: false,
      allowCidrs: ['127.1.0.0/16', '127.2.0.0/16'],
      contactUrl: 'https://example.com/bot',
      minDelayMs: 0,
    });
  }
});

it('sets the limit on fetchers and the name of the index', () => {
  const template = synth({ fetcherConcurrency: '40', searchIndex: 'docs' });
  const [mapping] = propertiesOf(template, 'AWS::Lambda::EventSourceMapping', 'Fetcher');
  expect(mapping.ScalingConfig.MaximumConcurrency).toBe(40);
  expect(functionOf(template, 'Indexer').Environment.Variables.GOSSAMER_SEARCH_INDEX).toBe('docs');
});

it.each([
  [{ fetcherConcurrency: 1 }, /fetcherConcurrency must be a whole number from 2 to 1000/],
  [{ fetcherConcurrency: 'many' }, /fetcherConcurrency must be a whole number/],
  [{ allowPrivate: 'maybe' }, /allowPrivate must be true or false/],
  [{ allowCidrs: '127.1.0.0' }, /must be an address range/],
  [{ contactUrl: 'me' }, /must be an http, https or mailto URL/],
  [{ searchIndex: 'Pages/*' }, /searchIndex must be/],
])('refuses %j at synth, and says what it should be', (context, message) => {
  expect(() => synth(context)).toThrow(message);
});
