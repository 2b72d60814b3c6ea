/** The box around a link that presents its story and no other. */
import type { Element } from 'domhandler';
import { HEADINGS, isText } from '../html/elements.ts';
import { parentOf } from '../html/nearby.ts';
import { type Anchor, elementsOf, isAdvert, textOf } from './anchors.ts';
import { ADVERT_LABEL } from './vocabulary.ts';

const MAX_CARD_LEVELS = 5;
const MAX_LABEL_CHARS = 80;
const SEVERAL = Symbol('several stories');

export interface Card {
  isArticle: boolean;
  hasTime: boolean;
  hasImage: boolean;
  isSponsored: boolean;
  /** For a link that says "Read more", or nothing. */
  heading: string;
}

/** `leading` are the links that may be headlines, each with its story's key. */
export function cardReader(leading: [Anchor, string][]): (anchor: Anchor, key: string) => Card {
  const owners = new Map<Element, string | typeof SEVERAL>();
  for (const [anchor, key] of leading) {
    for (let at = parentOf(anchor.element); at; at = parentOf(at)) {
      const owner = owners.get(at);
      if (owner === key || owner === SEVERAL) break;
      owners.set(at, owner === undefined ? key : SEVERAL);
    }
  }

  return ({ element }, key) => {
    let box = element;
    for (let level = 0; level < MAX_CARD_LEVELS && !['article', 'li', 'tr'].includes(box.name); level++) {
      const outer = parentOf(box);
      if (!outer || ['main', 'body', 'html'].includes(outer.name) || (owners.get(outer) ?? key) !== key) break;
      box = outer;
    }
    return describe(box);
  };
}

function describe(box: Element): Card {
  // An advert's slot may stand beside a story, with a label of its own.
  const inside = elementsOf(
    box,
    (element) => isAdvert(element) && !/label|badge|flag|sponsor/i.test(element.attribs.class ?? ''),
  );
  const heading = inside.find(({ name }) => HEADINGS.has(name));
  return {
    isArticle: box.name === 'article' || /Article|Posting/.test(box.attribs.itemtype ?? ''),
    hasTime: inside.some(({ name, attribs }) => name === 'time' || /\b(?:date|time)/i.test(attribs.class ?? '')),
    hasImage: inside.some(({ name }) => name === 'img' || name === 'picture'),
    isSponsored: inside.some(({ children }) =>
      children.some(
        (node) => isText(node) && node.data.trim().length < MAX_LABEL_CHARS && ADVERT_LABEL.test(node.data.trim()),
      ),
    ),
    heading: heading ? textOf(heading) : '',
  };
}
