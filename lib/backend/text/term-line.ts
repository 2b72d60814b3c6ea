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

const NO_MARK = 0;
let lastMark = NO_MARK;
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

/** Gives the slot of a run, or the free one that it would take. */
function slotOf(bytes: Buffer, start: number, end: number, hash: number): number {
  for (let slot = (hash >>> (32 - SLOT_BITS)) * SLOT_SIZE; ; slot = (slot + SLOT_SIZE) % slots.length) {
    let at = slots[slot + START] as number;
    const length = (slots[slot + RUN_END] as number) - at;
    if (length === 0) return slot;
    if (length !== end - start) continue;
    let from = start;
    for (; from < end && kept[at] === bytes[from]; from++) at++;
    if (from === end) return slot;
  }
}

/** Gives the slot of a run, and keeps the run there if it is new. */
function keep(bytes: Buffer, start: number, end: number, hash: number): number {
  if (runs.size >= 2 ** (SLOT_BITS - 1) || keptBytes + MAX_ENTRY_BYTES >= kept.length) {
    slots.fill(0);
    runs.clear();
    keptBytes = 0;
  }
  const slot = slotOf(bytes, start, end, hash);
  if (slots[slot + RUN_END] !== 0) return slot;
  const run = runOf(bytes.toString('utf8', start, end));
  runs.set(slot, run);
  slots[slot + START] = keptBytes;
  for (let at = start; at < end; at++) kept[keptBytes++] = bytes[at] as number;
  slots[slot + RUN_END] = keptBytes;
  keptBytes += kept.write(run.terms, keptBytes);
  slots[slot + TERMS_END] = keptBytes;
  if (!run.partTerms) slots[slot + PARTS_MARK] = NO_PARTS;
  return slot;
}

/** It holds more than the longest line that is kept. */
const line = Buffer.alloc(2 ** 22);

/** The run of a text that is being read, and how much of `line` is written. */
type Place = { start: number; end: number; hash: number; used: number };

function copyTerms(slot: number, used: number): number {
  let to = used;
  const termsEnd = slots[slot + TERMS_END] as number;
  for (let at = slots[slot + RUN_END] as number; at < termsEnd; at++) line[to++] = kept[at] as number;
  return to;
}

/**
 * Copies the terms of runs up to the next that needs more: one that is new, or lacks a mark. False at the text's end. This is
 * the inner loop, and has no rare branch, each of which would have it compiled again.
 */
function copyUpToNews(bytes: Buffer, place: Place, wordsMark: number, mark: number, partsMark: number): boolean {
  let { start, end, hash, used } = place;
  let isNews = false;
  while (!isNews && end < bytes.length && used + MAX_ENTRY_BYTES < line.length) {
    // The runs are those of `eachRun`.
    for (start = end, hash = 0; end < bytes.length && IN_RUN[bytes[end] as number] === 1; end++)
      hash = Math.imul(hash ^ (bytes[end] as number), 0x9e3779b1);
    if (end === start) {
      if (bytes[end++] !== LINE_FEED || end === bytes.length || bytes[end] !== LINE_FEED) continue;
      end++;
    }
    const slot = slotOf(bytes, start, end, hash);
    const parts = slots[slot + PARTS_MARK];
    isNews = (parts !== NO_PARTS && parts !== partsMark) || (mark !== NO_MARK && slots[slot + wordsMark] !== mark);
    if (!isNews) used = copyTerms(slot, used);
  }
  place.start = start;
  place.end = end;
  place.hash = hash;
  place.used = used;
  return isNews;
}

/** Gives the terms of a text's words, then those of identifiers' parts and of symbols, with spaces between. */
export function termLine(text: string, gathering?: Gathering): string {
  const { mark = NO_MARK, kind = 'text', words = [] } = gathering ?? {};
  const wordsMark = kind === 'text' ? TEXT_MARK : NAME_MARK;
  const [bytes, partsMark] = [Buffer.from(text), newMark()];
  const others: string[] = [];
  const place: Place = { start: 0, end: 0, hash: 0, used: 0 };
  while (copyUpToNews(bytes, place, wordsMark, words.length < MAX_WORDS ? mark : NO_MARK, partsMark)) {
    const { start, end, hash } = place;
    if (end - start > MAX_KEPT_RUN_BYTES) {
      const run = runOf(bytes.toString('utf8', start, end));
      place.used += line.write(run.terms, place.used);
      if (run.partTerms) others.push(run.partTerms);
      words.push(...run.words.slice(0, Math.max(0, MAX_WORDS - words.length)));
      continue;
    }
    const slot = keep(bytes, start, end, hash);
    const run = runs.get(slot) as Run;
    place.used = copyTerms(slot, place.used);
    if (run.partTerms && slots[slot + PARTS_MARK] !== partsMark) {
      slots[slot + PARTS_MARK] = partsMark;
      others.push(run.partTerms);
    }
    if (gathering && slots[slot + wordsMark] !== mark && words.length < MAX_WORDS) {
      slots[slot + wordsMark] = mark;
      for (const word of run.words) words.push(word);
    }
  }
  const symbolTerms = new Set(symbolsOf(text).map(({ term }) => term));
  const used = place.used + line.write([...others, ...symbolTerms].join(' '), place.used);
  return line.toString('utf8', 0, used);
}
