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
