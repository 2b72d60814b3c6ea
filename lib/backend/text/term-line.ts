/**
 * A field's text to the line of terms that an engine is given. This is most of what indexing costs a crawl, so it works on
 * UTF-8 bytes, and copies each run's terms from where it put them when it first met the run.
 */
import { IN_RUN, identifiersOf, LINE_FEED, symbolsOf, type Token, termOf, tokensOf } from './terms.ts';

/** Shorter ones need no help, and nobody types a longer one, or a number, half way. */
const VOCABULARY_WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_]{1,59}$/u;
const PLAIN_WORD = /^[A-Za-z][a-z]{1,59}$/;
/** Of a page's different words, so many can be completed or corrected to. */
const MAX_WORDS = 20_000;

let lastMark = 0;
/** Gives a number that stands for a collection, and marks the runs that it has taken. */
export function newMark(): number {
  lastMark = (lastMark % 0x7fffffff) + 1;
  return lastMark;
}

/** Where a field's words go. Those of a run that has the `mark` already are left out. */
export interface Gathering {
  mark: number;
  kind: 'text' | 'name';
  words: string[];
}

interface Run {
  /** The terms of its words, and of their parts, with spaces between. */
  terms: string;
  partTerms: string;
  words: string[];
}

const lineOf = (tokens: Token[]): string => tokens.map(({ term }) => term).join(' ');

function runOf(text: string): Run {
  if (PLAIN_WORD.test(text)) {
    const word = text.toLowerCase();
    return { terms: `${termOf(word)} `, partTerms: '', words: [word] };
  }
  const tokens = tokensOf(text);
  const parts = identifiersOf(text, tokens);
  const words: string[] = [];
  for (const { word } of tokens.concat(parts)) if (VOCABULARY_WORD.test(word)) words.push(word);
  return { terms: `${lineOf(tokens)} `, partTerms: lineOf(parts), words };
}

/** A hash table of runs. It is emptied when half of its slots or all of `kept` are taken. */
const SLOT_BITS = 17;
const MAX_KEPT_RUN_BYTES = 48;
/** Folding makes one character at most 18. */
const MAX_ENTRY_BYTES = 32 * MAX_KEPT_RUN_BYTES;
/** A slot's numbers: where in `kept` its run starts, the run ends and its terms end; and its three marks. */
const [START, RUN_END, TERMS_END, TEXT_MARK, NAME_MARK, PARTS_MARK, SLOT_SIZE] = [0, 1, 2, 3, 4, 5, 6];
const NO_PARTS = -1;
const slots = new Int32Array(SLOT_SIZE << SLOT_BITS);
const kept = Buffer.alloc(2 ** 21);
const runs = new Map<number, Run>();
let keptBytes = 0;

function keep(slot: number, bytes: Buffer, start: number, end: number): void {
  const run = runOf(bytes.toString('utf8', start, end));
  runs.set(slot, run);
  slots[slot + START] = keptBytes;
  for (let at = start; at < end; at++) kept[keptBytes++] = bytes[at] as number;
  slots[slot + RUN_END] = keptBytes;
  keptBytes += kept.write(run.terms, keptBytes);
  slots[slot + TERMS_END] = keptBytes;
  if (!run.partTerms) slots[slot + PARTS_MARK] = NO_PARTS;
}

function slotOf(bytes: Buffer, start: number, end: number, hash: number): number {
  for (let slot = (hash >>> (32 - SLOT_BITS)) * SLOT_SIZE; ; slot = (slot + SLOT_SIZE) % slots.length) {
    let at = slots[slot + START] as number;
    const length = (slots[slot + RUN_END] as number) - at;
    if (length === 0) {
      if (runs.size < 2 ** (SLOT_BITS - 1) && keptBytes + MAX_ENTRY_BYTES < kept.length) {
        keep(slot, bytes, start, end);
        return slot;
      }
      slots.fill(0);
      runs.clear();
      keptBytes = 0;
      return slotOf(bytes, start, end, hash);
    }
    if (length !== end - start) continue;
    let from = start;
    for (; from < end && kept[at] === bytes[from]; from++) at++;
    if (from === end) return slot;
  }
}

/** It holds more than the longest line that is kept. */
const line = Buffer.alloc(2 ** 22);

/** Gives the terms of a text's words, then those of identifiers' parts and of symbols, with spaces between. */
export function termLine(text: string, gathering?: Gathering): string {
  const { mark = 0, kind = 'text', words = [] } = gathering ?? {};
  const wordsMark = kind === 'text' ? TEXT_MARK : NAME_MARK;
  const [bytes, partsMark] = [Buffer.from(text), newMark()];
  const others: string[] = [];
  let used = 0;
  for (let start = 0, end = 0; start < bytes.length && used + MAX_ENTRY_BYTES < line.length; start = end) {
    // The runs are those of `eachRun`.
    let hash = 0;
    for (; end < bytes.length && IN_RUN[bytes[end] as number] === 1; end++)
      hash = Math.imul(hash ^ (bytes[end] as number), 0x9e3779b1);
    if (end === start) {
      if (bytes[end++] !== LINE_FEED || end === bytes.length || bytes[end] !== LINE_FEED) continue;
      end++;
    }
    if (end - start > MAX_KEPT_RUN_BYTES) {
      const run = runOf(bytes.toString('utf8', start, end));
      used += line.write(run.terms, used);
      if (run.partTerms) others.push(run.partTerms);
      words.push(...run.words.slice(0, Math.max(0, MAX_WORDS - words.length)));
      continue;
    }
    const slot = slotOf(bytes, start, end, hash);
    const termsEnd = slots[slot + TERMS_END] as number;
    for (let at = slots[slot + RUN_END] as number; at < termsEnd; at++) line[used++] = kept[at] as number;
    if (slots[slot + PARTS_MARK] !== NO_PARTS && slots[slot + PARTS_MARK] !== partsMark) {
      slots[slot + PARTS_MARK] = partsMark;
      others.push((runs.get(slot) as Run).partTerms);
    }
    if (gathering && slots[slot + wordsMark] !== mark && words.length < MAX_WORDS) {
      slots[slot + wordsMark] = mark;
      for (const word of (runs.get(slot) as Run).words) words.push(word);
    }
  }
  const symbolTerms = new Set(symbolsOf(text).map(({ term }) => term));
  used += line.write([...others, ...symbolTerms].join(' '), used);
  return line.toString('utf8', 0, used);
}
