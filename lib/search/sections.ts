/** A document's sections as the index holds them, with what their markup tells of them. */
import type { DocumentSection } from '../backend/search-index.ts';
import type { PageDocument } from '../extract/page/sections.ts';

const MAX_TERMS_A_SECTION = 200;

const LINK_TEXT = /\[[^[\]\n]*\]\(/g;
/** Authors stress a term where they introduce it. A placeholder in code is stressed too, and is none. */
const STRESSED = /\*[\p{L}\p{N}][^*`\n[\]]{1,38}[\p{L}\p{N}]\*/gu;
/** A short first cell, or a line that opens like `count ( * )`. */
const ROW_NAME = /^(?:[^\s(][^\t\n(]{0,58}(?=\t)|[A-Za-z_][\w.]{1,58}(?= \( ))/gm;
/** Code right under a heading is a synopsis, and declares what the section is about. */
const SYNOPSIS = /^[^\n]*\n+(?:> )?```[^\n]*\n([^`]{1,5000})/;
const DECLARED = /(?<=\b(?:define|struct|class|interface|enum) )\w{3,60}|\b\w{3,60}(?=\()/g;

function linkedShare(markdown: string, text: string): number {
  let inLinks = 0;
  for (const label of markdown.match(LINK_TEXT) ?? []) inLinks += label.length - '[]('.length;
  return Math.min(1, Math.round((10 * inLinks) / (text.length || 1)) / 10);
}

function definedTerms(markdown: string, text: string): string[] {
  const stressed = (markdown.includes('*') && markdown.match(STRESSED)) || [];
  const declared = SYNOPSIS.exec(markdown)?.[1]?.match(DECLARED) ?? [];
  const rowNames = ((text.includes('\t') || text.includes(' ( ')) && text.match(ROW_NAME)) || [];
  const terms = [...declared, ...stressed.map((term) => term.replace(/[*\\]/g, '')), ...rowNames];
  return [...new Set(terms)].slice(0, MAX_TERMS_A_SECTION);
}

/** Gives a document's sections as the index holds them. */
export function indexedSections(document: PageDocument): DocumentSection[] {
  return document.sections.map(({ heading, path, anchor, isEntry, ...ranges }) => {
    const [markdown, text] = [document.markdown.slice(...ranges.markdown), document.text.slice(...ranges.text)];
    const [linked, terms] = [linkedShare(markdown, text), definedTerms(markdown, text)];
    const place = { heading, depth: path.length, anchor, start: ranges.text[0], isEntry };
    return { ...place, ...(linked > 0 && { linked }), ...(terms.length > 0 && { terms }) };
  });
}
