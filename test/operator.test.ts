import { expect, test } from 'vitest';
import { operatorFromEnv, operatorToEnv } from '../lib/operator.ts';

test('nothing is allowed unless it is set', () => {
  expect(operatorFromEnv({ GOSSAMER_MIN_DELAY_MS: '' })).toEqual({ allowPrivate: false, allowCidrs: [] });
  expect(operatorFromEnv({ GOSSAMER_ALLOW_PRIVATE: 'false' }).allowPrivate).toBe(false);
  expect(operatorToEnv({ allowPrivate: false, allowCidrs: [] })).toEqual({});
});

test('settings survive the environment, a lowest delay of 0 included', () => {
  const settings = {
    allowPrivate: true,
    allowCidrs: ['10.1.0.0/16', 'fd00::/8'],
    contactUrl: 'https://example.com/bot',
    minDelayMs: 0,
  };
  expect(operatorFromEnv(operatorToEnv(settings))).toEqual(settings);
});

test('a contact URL cannot carry a line break into a header', () => {
  expect(operatorFromEnv({ GOSSAMER_CONTACT_URL: 'https://example.com/a\r\nb' }).contactUrl).toBe(
    'https://example.com/ab',
  );
});

test.each([
  ['GOSSAMER_ALLOW_PRIVATE', 'maybe', '--allow-private'],
  ['GOSSAMER_ALLOW_CIDRS', '10.0.0.0/33', '--allow-cidr'],
  ['GOSSAMER_ALLOW_CIDRS', '10.0.0.0/8,10/8', '--allow-cidr'],
  ['GOSSAMER_CONTACT_URL', 'me', '--contact-url'],
  ['GOSSAMER_MIN_DELAY_MS', '-1', '--min-delay-ms'],
])('%s=%s is refused by both of its names', (variable, value, flag) => {
  expect(() => operatorFromEnv({ [variable]: value })).toThrow(`${flag} (${variable}) must be`);
});
