/**
 * The second pass of ranking. BM25 finds the pages that use the words; this puts first those that are about them,
 * which shows in what a page calls itself: its title, its file name and its headings.
 */
import { isStopTerm, type Phrase } from './sought.ts';
import { GAP, termsOf } from './terms.ts';

export interface Described {
  url: string;
  title: string;
  /** As indexed: terms with spaces between. */
  headingTerms: string;
}

/** `wholeInTitle` is large enough to put a title with every word above any page whose title has none. */
const WEIGHTS = { inTitle: 1, wholeInTitle: 1, title: 1, fileName: 0.4, heading: 0.4, spelling: 0.2 };

/** "8.14.", "Chapter 11.", "F.3." and the like, which say where a page stands and nothing of its subject. */
const NUMBERING = /^\s*(?:\p{L}+\s+)?(?:\d+|[IVX]+|[A-Z])(?:\.\d+)*\.\s+/u;
/** Sets a title's subject apart from its gloss and from the name of the site. */
const TITLE_SEPARATOR = /\s[-–—|·•»:]+\s|:\s|｜/;

function telling(terms: string[]): string[] {
  const kept = terms.filter((term) => !isStopTerm(term));
  return kept.length > 0 ? kept : terms;
}

interface Subject {
  terms: Set<string>;
  /** Neighbours written as one word, such as "backup" for "back up", to the terms that each stands for. */
  compounds: Map<string, string[]>;
  spellings: string[];
}

function spellingsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function subjectOf(phrases: Phrase[]): Subject {
  const spellings = phrases.flatMap(({ text }) => spellingsOf(text));
  const compounds = new Map<string, string[]>();
  for (let at = 1; at < spellings.length; at++) {
    const pair = spellings.slice(at - 1, at + 1);
    compounds.set(termsOf(pair.join('')).join(' '), termsOf(pair.join(' ')));
  }
  return { terms: new Set(telling(phrases.flatMap(({ terms }) => terms))), compounds, spellings };
}

/** `recall` is the share of the subject that a name holds; `fit` is 1 only where it holds that and nothing else. */
function compare(subject: Subject, name: string[]): { recall: number; fit: number } {
  const terms = new Set(telling(name).flatMap((term) => subject.compounds.get(term) ?? term));
  const shared = terms.intersection(subject.terms).size;
  if (shared === 0) return { recall: 0, fit: 0 };
  const recall = shared / subject.terms.size;
  return { recall, fit: (recall * shared) / terms.size };
}

function fileNameOf(url: string): string {
  const path = (URL.parse(url)?.pathname ?? '').replace(/\.\w{1,5}$/, '').replace(/\/(?:index)?$/, '');
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Gives each page a bonus, on a scale where the best BM25 score is 1. */
export function aboutness(phrases: Phrase[]): (page: Described) => number {
  const subject = subjectOf(phrases);
  return ({ url, title, headingTerms }) => {
    const parts = title.replace(NUMBERING, '').split(TITLE_SEPARATOR);
    const titleFit = Math.max(...parts.map((part, index) => compare(subject, termsOf(part)).fit * (index ? 0.8 : 1)));
    const headingFit = headingTerms.split(GAP).reduce((best, heading) => {
      const terms = heading.split(' ').filter((term) => /\D/.test(term));
      return Math.max(best, compare(subject, terms).fit);
    }, 0);
    // Stemming makes "typing" and "types" one term; the title that has the word as typed is the likelier one.
    const spelled = new Set(spellingsOf(title));
    const spelling = subject.spellings.filter((word) => spelled.has(word)).length / (subject.spellings.length || 1);
    const { recall } = compare(subject, termsOf(title));
    return (
      WEIGHTS.inTitle * recall ** 2 +
      (recall === 1 ? WEIGHTS.wholeInTitle : 0) +
      WEIGHTS.title * titleFit +
      WEIGHTS.fileName * compare(subject, termsOf(fileNameOf(url))).fit +
      WEIGHTS.heading * headingFit +
      WEIGHTS.spelling * spelling
    );
  };
}
