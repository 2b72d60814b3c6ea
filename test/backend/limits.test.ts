import { expect, test } from 'vitest';
import { checkItem, groupId, itemBytes, MAX_NESTING } from '../../lib/backend/limits.ts';

const key = { pk: 'p', sk: 's' };
const nested = (levels) => (levels === 0 ? 'x' : [nested(levels - 1)]);

test.each([
  ['日本', 6],
  [1234, 3],
  [null, 1],
  [undefined, -1],
  [['ab', true], 3 + 3 + 2],
  [{ name: 'ab' }, 3 + 4 + 2 + 1],
])('counts %j as DynamoDB does', (v, bytes) => {
  expect(itemBytes({ ...key, v }) - itemBytes(key) - 'v'.length).toBe(bytes);
});

test.each([
  [Number.POSITIVE_INFINITY, /cannot hold the number/],
  [1e126, /cannot hold the number/],
  [[undefined], /cannot hold undefined/],
  [JSON.parse('{"__proto__": 1}'), /cannot be named/],
  [nested(MAX_NESTING + 1), /nest deeper/],
])('refuses a value that would not come back as it went in (%#)', (value, message) => {
  expect(() => checkItem({ ...key, value })).toThrow(message);
});

test('a group keeps its name where SQS allows it', () => {
  expect(groupId('host#a.example')).toBe('host#a.example');
  expect(groupId('x'.repeat(129))).toMatch(/^[0-9a-f]{64}$/);
});
