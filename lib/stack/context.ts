import type { Node } from 'constructs';
import { GossamerError } from '../errors.ts';
import type { GossamerProps } from './props.ts';

/** Reads props from CDK context, where a value is JSON if it comes from cdk.json and text if it comes from `-c`. */
export function propsFromContext(node: Node): GossamerProps {
  function read<T>(name: string, expected: string, parse: (text: string) => T | undefined): T | undefined {
    const given: unknown = node.tryGetContext(name);
    if (given === undefined) return undefined;
    const value = parse(String(given).trim());
    if (value !== undefined) return value;
    throw new GossamerError('invalid', `context value ${name} must be ${expected}, not ${JSON.stringify(given)}`);
  }
  const text = (name: string): string | undefined => read(name, 'some text', (given) => given || undefined);
  const count = (name: string): number | undefined =>
    read(name, 'a whole number', (given) => (/^\d+$/.test(given) ? Number(given) : undefined));
  const flag = (name: string): boolean | undefined =>
    read(name, 'true or false', (given) => (/^(true|false)$/.test(given) ? given === 'true' : undefined));
  const list = (name: string): string[] | undefined =>
    read(name, 'a list', (given) => given.split(/[\s,]+/).filter(Boolean));

  return {
    fetcherConcurrency: count('fetcherConcurrency'),
    searchIndex: text('searchIndex'),
    operator: {
      allowPrivate: flag('allowPrivate'),
      allowCidrs: list('allowCidrs'),
      contactUrl: text('contactUrl'),
      minDelayMs: count('minDelayMs'),
    },
  };
}
