import { expect, test } from 'vitest';
import { applyChange, holds } from '../../lib/backend/conditions.ts';

const key = { pk: 'p', sk: 's' };

test('what every object inherits is no attribute', () => {
  expect(holds({ present: 'constructor' }, key)).toBe(false);
  expect(applyChange(key, key, { add: { valueOf: 2 } }).valueOf).toBe(2);
});

test('text compares as UTF-8, where an emoji follows every character of the basic plane', () => {
  expect(holds({ attribute: 'text', is: '>', value: '\uff5e' }, { ...key, text: '😀' })).toBe(true);
});

test('a change leaves the item that it started from alone', () => {
  const item = Object.freeze({ ...key, a: 1, b: 1 });
  expect(applyChange(key, item, { set: { a: undefined }, add: { b: 1 } })).toStrictEqual({ ...key, b: 2 });
});
