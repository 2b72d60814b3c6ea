/** Loopback publishers for the monitors' benchmark. Their stories appear by the clock. */
import { html, type Route, type Site, startSite } from '../test/support/site.ts';

export const LISTINGS_A_HOST = 6;
const NEW_STORIES_A_HOST = 2;
const WORDS_A_STORY = 300;
const GOLDEN_RATIO = 1.618_033_988_75;

export interface Story {
  path: string;
  headline: string;
  listings: number[];
  /** As a share of the interval, from the start. A story without one was always there. */
  appearsAt?: number;
}

export interface Publisher {
  site: Site;
  stories: Story[];
}

/** One story in all of a host's listings from the start, and new ones that each reach a landing page and a feed. */
function storiesOf(host: number): Story[] {
  const story = (number: number): Pick<Story, 'path' | 'headline'> => ({
    path: `/2026/05/harbour-${host}-opens-berth-${number}`,
    headline: `Harbour ${host} opens berth number ${number}`,
  });
  const fresh = Array.from({ length: NEW_STORIES_A_HOST }, (_, i) => ({
    ...story(i + 1),
    listings: [2 * i, 2 * i + 1],
    appearsAt: ((host * NEW_STORIES_A_HOST + i) * GOLDEN_RATIO) % 1,
  }));
  return [...fresh, { ...story(0), listings: Array.from({ length: LISTINGS_A_HOST }, (_, i) => i) }];
}

function listingOf(number: number, stories: Story[]): string {
  if (number % 2 === 1) {
    const items = stories.map(
      ({ path, headline }) => `<item><title>${headline}</title><link>${path}?ref=rss</link></item>`,
    );
    return `<rss version="2.0"><channel>${items.join('')}</channel></rss>`;
  }
  const cards = stories.map(({ path, headline }) => `<article><h2><a href="${path}">${headline}</a></h2></article>`);
  return html('News', `<nav><a href="/sport">Sport</a></nav><main>${cards.join('')}</main>`);
}

function pageOf({ headline }: Story): string {
  const sentence = `${headline}, and the first ships are due within the week.`;
  const text = `<p>${sentence} ${sentence}</p>`.repeat(Math.ceil(WORDS_A_STORY / 2 / sentence.split(' ').length));
  return html(headline, `<article><h1>${headline}</h1>${text}</article>`);
}

export async function startPublisher(host: number, isOut: (story: Story) => boolean): Promise<Publisher> {
  const stories = storiesOf(host);
  const routes: Record<string, Route> = {};
  for (let number = 0; number < LISTINGS_A_HOST; number++) {
    routes[`/listing-${number}`] = () =>
      listingOf(
        number,
        stories.filter((story) => story.listings.includes(number) && isOut(story)),
      );
  }
  for (const story of stories) for (const query of ['', '?ref=rss']) routes[story.path + query] = pageOf(story);
  return { site: await startSite(routes), stories };
}
