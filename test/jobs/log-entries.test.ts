import { expect, it } from 'vitest';
import { entryFields, hideInLogs, redact } from '../../lib/jobs/log-entries.ts';

it.each([
  ['at https://ann:p@ss@example.com/a now', 'at https://[hidden]@example.com/a now'],
  ['GET https://example.com/a?X-Amz-Signature=abc&b=2 failed', 'GET https://example.com/a?[hidden] failed'],
  ['https://example.com/#access_token=abc', 'https://example.com/#[hidden]'],
  ['Authorization: Basic YTpi\nnext line', 'Authorization: [hidden]\nnext line'],
  ['{"x-api-key":"abc"}', '{"x-api-key":[hidden]'],
  ['refused Bearer abc.def.ghi today', 'refused Bearer [hidden] today'],
  ['https://example.com/@ann is a page', 'https://example.com/@ann is a page'],
])('%j is logged as %j', (text, logged) => {
  expect(redact(text)).toBe(logged);
});

it('cuts a long text without leaving half a password', () => {
  expect(redact(`at https://ann:${'p'.repeat(10_000)}@example.com/`)).toBe('at ...');
});

it('hides a key wherever it stands, unless it is as short as a word', () => {
  hideInLogs('k3y-of-the-api');
  hideInLogs('crawls');
  expect(entryFields({ path: '/crawls/k3y-of-the-api', pages: 3 })).toEqual({ path: '/crawls/[hidden]', pages: 3 });
});

it("names a turn's host or crawl as the lines of a batch do", () => {
  expect(entryFields({ subject: 'host:[::1]', lease: 2 })).toMatchObject({ host: '[::1]', lease: 2 });
  expect(entryFields({ subject: 'crawl:abc' })).toMatchObject({ crawl: 'abc' });
});
