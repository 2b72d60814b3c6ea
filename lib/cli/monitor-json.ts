/** The entries of a JSON file of monitors, each with its line: a list, an object that holds one, or one value a line. */
import { messageOf } from '../errors.ts';
import { usageError } from './options.ts';

export type Entry = { line: number; value: unknown } | { line: number; error: string };

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}\n]|[^\s"[\]{},:]+/g;
const WRAPPER = /"(?:monitors|items)"\s*:\s*\[/i;

/** JSON.parse keeps no positions. `from` is just inside the list's bracket. */
function elementLines(text: string, from: number): number[] {
  const lines: number[] = [];
  let line = text.slice(0, from).split('\n').length;
  let depth = 0;
  for (const [token] of text.slice(from).matchAll(TOKEN)) {
    if (token === '\n') line++;
    else if (token === ']' || token === '}') depth--;
    else if (depth === 0) lines.push(line);
    if (token === '[' || token === '{') depth++;
    if (depth < 0) break;
  }
  return lines;
}

function parse(text: string, line: number): Entry {
  try {
    return { line, value: JSON.parse(text) };
  } catch (error) {
    // The rest of the message quotes the text, which may hold a secret.
    return { line, error: `it is not valid JSON (${messageOf(error).replace(/, (?:\.\.\.)?".*/s, '')})` };
  }
}

export function jsonEntries(text: string, label: string): Entry[] {
  const whole = parse(text, 1);
  if ('error' in whole) {
    const filled = text.split('\n').flatMap((each, at) => (each.trim() ? [parse(each, at + 1)] : []));
    if (/^\s*\{.*\S/.test(text) && filled.some((entry) => 'value' in entry)) return filled;
    throw usageError(`Cannot read ${label}: ${whole.error}`);
  }
  const wrapped = Object.entries(Object(whole.value)).find(([key]) => /^(?:monitors|items)$/i.test(key))?.[1];
  const list = wrapped ?? whole.value;
  if (!Array.isArray(list)) return [whole];
  const lines = elementLines(text, text.indexOf('[', wrapped ? text.search(WRAPPER) : 0) + 1);
  return list.map((value, at) => ({ line: lines[at] ?? 1, value }));
}
