import type { Route } from './site.ts';

export const STORY_PATH = '/2026/03/ferry-service-returns-to-the-bay';
export const HEADLINE = 'Ferry service returns to the bay';

const PARAGRAPH = '<p>The catamaran crossed the bay on Monday, for the first time since the storm, and was full.</p>';

export const story = (headline = HEADLINE): string =>
  `<html lang="en"><title>${headline}</title><meta property="og:type" content="article">
  <article><h1>${headline}</h1>${PARAGRAPH.repeat(8)}</article></html>`;

/** A landing page at `/news` with one story. */
export const publisher = (): Record<string, Route> => ({
  '/news': {
    body: `<title>News</title><main><article><h2><a href="${STORY_PATH}">${HEADLINE}</a></h2></article></main>`,
  },
  [STORY_PATH]: { body: story() },
});
