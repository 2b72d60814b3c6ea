/**
 * Items to DynamoDB's typed attributes and back. The SDK's own `marshall` does not serve: it refuses a map that has a
 * key named `constructor`, and gives large numbers back as BigInt.
 */

import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import type { Item, Key, Value } from '../table.ts';

export type Attributes = Record<string, AttributeValue>;

export function encodeKey({ pk, sk }: Key): Attributes {
  return { pk: { S: pk }, sk: { S: sk } };
}

export function encodeMap(map: Record<string, Value | undefined>): Attributes {
  const attributes: Attributes = {};
  for (const [name, value] of Object.entries(map)) {
    if (value !== undefined) attributes[name] = encode(value);
  }
  return attributes;
}

export function encode(value: Value): AttributeValue {
  if (typeof value === 'string') return { S: value };
  if (typeof value === 'number') return { N: String(value) };
  if (typeof value === 'boolean') return { BOOL: value };
  if (value === null) return { NULL: true };
  return Array.isArray(value) ? { L: value.map(encode) } : { M: encodeMap(value) };
}

export function decodeItem(attributes: Attributes): Item {
  return decodeMap(attributes) as Item;
}

function decodeMap(attributes: Attributes): Record<string, Value> {
  return Object.fromEntries(Object.entries(attributes).map(([name, value]) => [name, decode(value)]));
}

function decode(value: AttributeValue): Value {
  if (value.N !== undefined) return Number(value.N);
  if (value.L) return value.L.map(decode);
  if (value.M) return decodeMap(value.M);
  return value.S ?? value.BOOL ?? null;
}
