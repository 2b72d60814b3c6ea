/** What an element's tag, role, class and id say about its part in a story. */
import type { Element } from 'domhandler';
import { tokensOf, wordSet } from '../html/elements.ts';

export type Part =
  /** Declared to be the story's text, by microdata. */
  | 'declared'
  /** Named as templates name the story's text. */
  | 'story'
  /** Somebody else's post, which the story quotes. */
  | 'embed'
  /** Readers' comments, which can be longer than the story. */
  | 'comments'
  /** Anything else around or between the story's paragraphs. */
  | 'clutter';

const CLUTTER_TAGS = wordSet('nav aside footer header figcaption dialog menu label time');
const CLUTTER_ROLES = wordSet('navigation complementary contentinfo banner dialog alertdialog search menu toolbar');
const CLUTTER_PROPERTIES = /^(?:author|creator|publisher|date\w+|headline|keywords|caption|image|video|breadcrumb)$/;

const COMMENTS = /comment(?!ary|ed|ator)|disqus|kommentar|comentario|^(?:respond|replies|reply|discussion)$/;
/** Long enough to be told inside a word, as in `sharedaddy` or `relatedposts`. */
const CLUTTER_STEMS =
  /share(?!d$|hold)|sharing|social|related|recommend|newsletter|subscri(?:be(?!r)|ption)|signup|advert|sponsor|sidebar|breadcrumb|byline|caption|footer|popular|trending|outbrain|taboola|cookie|gallery|slideshow|carousel|pagination|navigation|navbar|copyright|disclaimer|disclosure|timestamp|readmore|tooltip|popup|addthis/;
const CLUTTER_WORDS = wordSet(`ad ads adv dfp banner promo promos promotion cta nav menu pager toolbar modal overlay
  author authors bio meta metadata date dateline time posted published updated credit credits tags tag topics categories
  widget teaser teasers rail aside more next prev previous follow login register donate donation consent gdpr print
  btn button buttons tools actions rating vote likes poll survey slider thumb thumbnail player playlist masthead header
  headline kicker nocontent noprint legend legende bildunterschrift werbung anzeige publicidad publicidade toc`);
/** Such a name tells of a state or a subject: `has-sidebar`, `tag-social-media`. */
const MODIFIER =
  /^(?:tag|category|author|format|type|status|topic)-(?!(?:box|bio|info|list|links|name|cloud)\b)|(?:^|[-_])(?:has|with|without|no|is|not)[-_]|[-_](?:enabled|disabled|open|active)$/;
const STORY =
  /(?:article|story|entry|post|news|blog|content|body|rich|main)[-_]{0,2}(?:body|content|te?xt|copy|entry)$/;
const EMBED =
  /tweet$|twitter-?(?:embed|widget|video)|instagram|embed.{0,12}(?:twitter|tweet|social)|social.{0,8}embed/i;

/** Pages repeat a few class lists thousands of times, so each reader judges each list once. */
export function partReader(): (element: Element) => Part | undefined {
  const judged = new Map<string, Part | undefined>();
  const judge = (names: string | undefined): Part | undefined => {
    if (!names) return undefined;
    if (!judged.has(names)) judged.set(names, partOfNames(names));
    return judged.get(names);
  };
  return ({ name, attribs }) => {
    if (name === 'body' || name === 'html') return undefined;
    const { itemprop = '', role = '' } = attribs;
    if (itemprop.includes('articleBody')) return 'declared';
    // The id of a heading or a section is made of its words, whatever they are.
    const byName = judge(attribs.class) ?? (/^h\d$/.test(name) ? undefined : judge(attribs.id));
    if (byName === 'comments' || itemprop === 'comment') return 'comments';
    return CLUTTER_TAGS.has(name) || CLUTTER_ROLES.has(role) || CLUTTER_PROPERTIES.test(itemprop) ? 'clutter' : byName;
  };
}

function partOfNames(names: string): Part | undefined {
  if (EMBED.test(names)) return 'embed';
  let part: Part | undefined;
  for (const name of tokensOf(names.replace(/([a-z])([A-Z])/g, '$1-$2'))) {
    if (MODIFIER.test(name)) continue;
    const words = name.split(/[^a-z]+/);
    if (words.some((word) => COMMENTS.test(word))) part = 'comments';
    else if (words.some((word) => CLUTTER_WORDS.has(word) || CLUTTER_STEMS.test(word))) part ??= 'clutter';
    else if (STORY.test(name)) return 'story';
  }
  return part;
}
