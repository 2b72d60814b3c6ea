/** The page of one product: what stands around the product itself is other goods, and what buyers said of it. */
import type { Box } from './boxes.ts';

const MIN_OTHER_GOODS = 3;
const MAX_TILE_CHARS = 300;
/** A product's price follows its title closely. One that is further down is something that the text mentions. */
const MAX_CHARS_TO_PRICE = 500;
const REVIEWS = /(?:^|[^a-z])reviews(?![a-z])|Reviews/;
const BUYERS_REVIEWS = /(?:customer|user|app)[-_]?reviews/i;

/**
 * Finds the buyers' reviews and the tiles of other goods. Where it is unsure that a page offers one product, only reviews
 * that are named as buyers' go.
 */
export function findAroundProduct(page: Box): Box[] {
  if (page.charsToPrice === undefined) return [];
  const isAround = offersOneProduct(page)
    ? (box: Box): boolean => isNamed(box, REVIEWS) || isTiles(box)
    : (box: Box): boolean => isNamed(box, BUYERS_REVIEWS);
  const find = (box: Box): Box[] => (!box.isVital && isAround(box) ? [box] : box.children.flatMap(find));
  return find(page);
}

/** The first price comes soon after the title, and is not that of one tile among others. */
function offersOneProduct(page: Box): boolean {
  if ((page.charsToPrice ?? Infinity) > MAX_CHARS_TO_PRICE) return false;
  for (let box: Box | undefined = page; box; box = box.children.find((each) => each.charsToPrice !== undefined)) {
    const tiles = box.children.filter(({ prices, links }) => prices > 0 && links > 0);
    const first = tiles.find((tile) => tile.charsToPrice !== undefined);
    const alike = tiles.filter(({ element }) => element.name === first?.element.name);
    if (first && first.chars < 2 * MAX_TILE_CHARS && alike.length >= MIN_OTHER_GOODS) return false;
  }
  return true;
}

function isNamed({ element: { attribs }, lines }: Box, name: RegExp): boolean {
  return lines > 2 && name.test(`${attribs.id} ${attribs.class}`);
}

/** A price, a picture and a link for each of several things, and little else. */
function isTiles({ prices, images, links, chars, references }: Box): boolean {
  const tiles = Math.min(prices, images, links);
  return tiles >= MIN_OTHER_GOODS && references === 0 && chars < MAX_TILE_CHARS * tiles;
}
