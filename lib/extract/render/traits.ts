/** What an element's class and style say that a style sheet would show. This is all the vocabulary of site generators. */
import type { Element } from 'domhandler';
import { interned } from '../../slices.ts';

/** By the whole of one class name. The first that matches holds. */
const IDIOMS = {
  formula:
    /^(?:katex(?:-display)?|mwe-math-element|MathJax(?:_\w+)?|math(?:-(?:inline|display|tex))?|arithmatex|stemblock|formula(?:Inl|Dsp)|latex|tex)$/,
  signature:
    /^(?:sig-object|(?:member|type)-signature|memproto|code-header|func_signature|(?:func|cmd|method)synopsis|structfield)$/,
  /** A line that heads an entry, and is neither a heading nor a term. */
  entry: /^opblock-summary$/,
  /** An entry whose own headings, such as "Parameters", start no sections. */
  operation: /^opblock$/,
  /** A table in no `table`. */
  grid: /^(?:summary-table|(?:two|three|four)-column-summary)$/,
  /** Lines of code in no `pre`. */
  listing: /^fragment$/,
  /** Never part of what a page says. */
  leftover:
    /^(?:mw-(?:editsection|cite-backlink|jump-link|checkbox-hack-button)|printfooter|minerva__tab-container|viewcode-(?:link|back)|hideme|line-numbers-wrapper|lineno|boring|react-syntax-highlighter-line-number|rustdoc-breadcrumbs|SRStatus|ttc|main-menu-btn|response-control-media-type|tooltip-?text)$/,
  /** A leftover, if it says no more than "Copy" or "Source". */
  control: /^(?:src|srclink|source(?:-link)?|.*(?:copy|clipboard).*)$/i,
  spoken: /^(?:sr-only|visually-?hidden|screen-reader-text)$/i,
  /** The title of a note, a listing or the like, which only a style sheet sets apart from the text below it. */
  label: /^(?:(?:admonition|topic|fancy|sidebar|blockquote-tag)[-_]title|rubric|caption|filename|codeBlockTitle_\w+)$/,
  struck:
    /^(?:line-through|strike(?:through)?|text-decoration-line-through|(?:old|was)[-_]price|price[-_]+(?:old|was)|opblock-summary-path__deprecated)$/,
  icon: /^(?:fa[bsrl]?|bi|glyphicon|octicon|lucide|material-(?:icons|symbols).*|(?:.*[-_])?icon(?:[-_].*)?|(?:tw|g)?emoji)$/,
};
export type Idiom = keyof typeof IDIOMS;
const IDIOM_NAMES = Object.keys(IDIOMS) as Idiom[];

const NOTE_BOX =
  /^(?:(?:theme-)?admonition(?:block)?|callout|alert|markdown-alert|custom-block|notecard|starlight-aside|notice)$/;
/** These make a note by themselves. */
const NOTE_KIND = /^(?:note|tip|hint|important|warning|caution|danger|attention|seealso)$/;
/** These name the kind of what is known to be a note. */
const KIND_ENDING = /(?:^|-)(note|tip|hint|important|warning|caution|danger|attention|seealso|info|error|bug|todo)$/;

const ROW_CLASS = /^(?:(?:\w+:|d-)?(?:inline-)?(?:flex|grid)|(?:gap|space-x)-.+)$/;
const BOX_CLASS =
  /^(?:(?:d-)?(?:inline-)?block|[mp][lrsex]-[1-9].*|classifier|mlabel|(?:.*[-_])?(?:badge|chip|pill)|VPBadge|stab)$/;
const ROW_STYLE = /display\s*:\s*(?:inline-)?(?:flex|grid)/i;
const BOX_STYLE =
  /display\s*:\s*(?:block|table-cell)|(?:margin|padding)-(?:left|right|inline)[\w-]*\s*:\s*[\d.]*[1-9]/i;
const STRUCK_STYLE = /text-decoration[\w-]*\s*:[^;]*line-through/i;

export interface Traits {
  idiom: Idiom | undefined;
  /** The kind of note that it is, such as `warning`. Empty for a note of no kind. */
  note: string | undefined;
  /** Its children stand apart from each other. */
  isRow: boolean;
  /** It stands apart from what is beside it. */
  isBox: boolean;
}

const NONE: Traits = { idiom: undefined, note: undefined, isRow: false, isBox: false };
const MAX_KNOWN_CLASSES = 5_000;
const MAX_CLASS_CHARS = 500;
const MAX_NAME_CHARS = 60;
/** A site repeats a few class lists thousands of times. */
const known = new Map<string, Traits>();

export function traitsOf({ attribs: { class: names, style } }: Element): Traits {
  const traits = names ? traitsOfClass(names.slice(0, MAX_CLASS_CHARS)) : NONE;
  if (!style) return traits;
  const rules = style.slice(0, MAX_CLASS_CHARS);
  return {
    idiom: traits.idiom ?? (STRUCK_STYLE.test(rules) ? 'struck' : undefined),
    note: traits.note,
    isRow: traits.isRow || ROW_STYLE.test(rules),
    isBox: traits.isBox || BOX_STYLE.test(rules),
  };
}

function traitsOfClass(list: string): Traits {
  const found = known.get(list);
  if (found) return found;
  const names = list.split(/\s+/).filter((name) => name.length <= MAX_NAME_CHARS);
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const kind = has(NOTE_BOX)
    ? (names.map((name) => KIND_ENDING.exec(name)?.[1]).find(Boolean) ?? '')
    : names.find((name) => NOTE_KIND.test(name));
  const traits: Traits = {
    idiom: IDIOM_NAMES.find((idiom) => has(IDIOMS[idiom])),
    note: kind && interned(kind),
    isRow: has(ROW_CLASS),
    isBox: has(BOX_CLASS),
  };
  if (known.size >= MAX_KNOWN_CLASSES) known.clear();
  known.set(interned(list), traits);
  return traits;
}
