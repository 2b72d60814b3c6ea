import { Token } from 'aws-cdk-lib';
import { GossamerError } from '../errors.ts';

export function refuse(prop: string, expected: string, given: unknown): never {
  throw new GossamerError('invalid', `${prop} must be ${expected}, not ${JSON.stringify(given)}`);
}

/** A token passes: its value is known only in mid-deploy. */
export function checkCount(prop: string, given: number, { min, max }: { min: number; max: number }): void {
  if (Token.isUnresolved(given) || (Number.isInteger(given) && given >= min && given <= max)) return;
  refuse(prop, `a whole number from ${min} to ${max}`, given);
}

export function checkText(prop: string, given: string | undefined, pattern: RegExp, expected: string): void {
  if (given !== undefined && !Token.isUnresolved(given) && !pattern.test(given)) refuse(prop, expected, given);
}
