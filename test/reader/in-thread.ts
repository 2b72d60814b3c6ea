import { onTestFinished } from 'vitest';
import { createThreadReader, type ThreadOptions } from '../../lib/reader/threads.ts';
import { response } from '../host/responses.ts';

/** Takes seconds to read, and hundreds of megabytes. */
export const HEAVY = '<ul><li><a href="/a">word</a> <b>more</b></li></ul>'.repeat(140_000);

/** Gives a function that reads HTML in a thread, until the test ends. */
export function reading(options: ThreadOptions = {}) {
  const reader = createThreadReader({ threads: 1, ...options });
  onTestFinished(reader.close);
  return (body: string) =>
    reader.read({
      as: 'page',
      url: 'https://example.com/',
      at: 0,
      response: response(200, { 'content-type': 'text/html' }, body),
    });
}
