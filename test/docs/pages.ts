import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { ROOT } from '../support/processes.ts';

const NEEDS_AWS = '<!-- needs AWS -->';

export const PAGES = globSync(['README.md', 'docs/**/*.md'], { cwd: ROOT }).map((page) => page.replaceAll('\\', '/'));

export const readPage = (page: string): string => readFileSync(join(ROOT, page), 'utf8');

const parse = (source: string) => new MarkdownIt({ html: true }).parse(source, {});

/** Leaves out those that follow the comment `needs AWS`. */
export function blocksOf(source: string, language: string): string[] {
  return parse(source)
    .filter(({ info }, at, tokens) => info === language && tokens[at - 1]?.content.trim() !== NEEDS_AWS)
    .map(({ content }) => content);
}

export function shellLinesOf(source: string): string[] {
  return blocksOf(source, 'sh')
    .flatMap((block) => block.replaceAll('\\\n', ' ').split('\n'))
    .filter((line) => line.trim());
}

/** Splits a line as a shell would, as far as the examples go: quotes, comments and variables. */
export function wordsOf(line: string, variables: Record<string, string> = {}): string[] {
  const expand = (text: string): string =>
    text.replace(/\$(\w+)/g, (_, name) => {
      if (variables[name] === undefined) throw new Error(`$${name} is not set in: ${line}`);
      return variables[name];
    });
  const words: string[] = [];
  for (const [word] of line.matchAll(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g)) {
    if (word.startsWith('#')) break;
    words.push(
      word.replace(/'([^']*)'|"([^"]*)"|([^'"]+)/g, (_, single, double, bare) => {
        if (/[|&;<>*?()`]/.test(bare ?? '')) throw new Error(`A shell would not pass on ${bare} as it is in: ${line}`);
        return single ?? expand(double ?? bare);
      }),
    );
  }
  return words;
}

export function linksOf(source: string): string[] {
  return parse(source)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map(String);
}

/** As GitHub makes them from headings. */
export function anchorsOf(source: string): string[] {
  return parse(source)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ children }) => (children ?? []).map(({ content }) => content).join(''))
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}
