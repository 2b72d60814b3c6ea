import { Logger } from '@aws-lambda-powertools/logger';
import { expect, it, onTestFinished, vi } from 'vitest';
import { logTo } from '../../lambdas/support/log.ts';

it('logs a failure as one line of JSON, with its fields and its cause', () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  logTo(new Logger()).error('A turn failed', new Error('two\nlines'), { host: 'example.com' });

  const lines = String(write.mock.calls[0][0]).trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: 'ERROR', message: 'A turn failed', host: 'example.com', error: { message: 'two\nlines' } },
  ]);
});

it('logs no credentials from an error, its cause, its stack or its properties', () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const cause = new Error('GET https://example.com/a?token=hunter2');
  const error = Object.assign(new Error('https://ann:hunter2@example.com/ failed', { cause }), {
    meta: { headers: { 'x-amz-security-token': 'hunter2' } },
  });
  logTo(new Logger()).error('A turn failed', error, { subject: 'host:example.com', lease: 4 });

  const line = String(write.mock.calls[0][0]);
  expect(line).not.toContain('hunter2');
  expect(JSON.parse(line)).toMatchObject({
    host: 'example.com',
    lease: 4,
    error: {
      message: 'https://[hidden]@example.com/ failed',
      cause: { message: 'GET https://example.com/a?[hidden]' },
    },
  });
});
