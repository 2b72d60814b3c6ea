import { splitFragment } from '../page/links.ts';

/** Short links under a long base would otherwise make Markdown hundreds of times the size of its page. */
const ADDRESS_CHARS_PER_SOURCE_CHAR = 8;
const MIN_ADDRESS_CHARS = 65_536;

const SAFE_SCHEME = /^(?:https?|ftp|mailto|tel):/;
const MAY_BE_UNSAFE = /[^\w#%+,./:=?~-]/;
const UNSAFE = /[\s<>()\\`|"]|&(?=#?\w{1,32};)/g;

/** Charges an address to a page's allowance. False once that is spent. */
export type AddressBudget = (chars: number) => boolean;

export function addressBudget(sourceChars: number): AddressBudget {
  let left = MIN_ADDRESS_CHARS + ADDRESS_CHARS_PER_SOURCE_CHAR * sourceChars;
  return (chars) => {
    left -= chars;
    return left >= 0;
  };
}

/** Turns an `href` into an absolute address that can stand between a link's parentheses, or '' where it must not. */
export function destinationResolver(base: string, budget: AddressBudget): (href: string) => string {
  const resolved = new Map<string, string>();
  return (href) => {
    if (!budget(0)) return '';
    const [target, fragment] = splitFragment(href);
    let url = resolved.get(target);
    if (url === undefined) {
      url = absolute(target, base);
      resolved.set(target, url);
    }
    return url && budget(url.length) ? url + encode(fragment) : '';
  };
}

function absolute(target: string, base: string): string {
  const url = URL.parse(target, base);
  if (!url || !SAFE_SCHEME.test(url.protocol)) return '';
  if (url.username || url.password) url.username = url.password = '';
  return encode(url.href);
}

function encode(url: string): string {
  if (!MAY_BE_UNSAFE.test(url)) return url;
  return url.replace(UNSAFE, (character) =>
    '()&'.includes(character) ? `\\${character}` : encodeURIComponent(character),
  );
}
