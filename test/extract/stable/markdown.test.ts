import { expect, test } from 'vitest';
import { scanMarkdown } from '../../../lib/extract/stable/markdown.ts';

test('a long run of backticks within a line is no fence, and the block after it is found', () => {
  const markdown = `a ${'`'.repeat(100_000)} b\n\n> \`\`\`\`sh\n> one\n> \`\`\`\`\n\n[c](https://a.test/)`;
  expect(scanMarkdown(markdown)).toMatchObject({ codeLines: [3], references: [{ address: 'https://a.test/' }] });
});
