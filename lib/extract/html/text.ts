import type { Element, ParentNode } from 'domhandler';
import { collapseSpace, trimBlankLines } from '../common/strings.ts';
import { BLOCKS, BOXES, isElement, isText, PREFORMATTED } from './elements.ts';
import type { Content } from './main-content.ts';

/** Content as plain text: a line for each block, and a tab between the cells of a row. */
export function renderText({ roots, omitted }: Content): string {
  const parts: string[] = [];
  let line = '';
  let separator = '\n';

  function write(text: string): void {
    if (parts.length > 0) parts.push(separator);
    parts.push(text);
    separator = '';
  }

  function endLine(next: '\n' | '\t'): void {
    const text = line.trim();
    if (text) write(collapseSpace(text));
    line = '';
    if (separator !== '\n') separator = next;
  }

  function visitBlock(element: Element): void {
    const { name } = element;
    const edge = name === 'td' || name === 'th' ? '\t' : '\n';
    endLine(edge);
    if (PREFORMATTED.has(name)) {
      const text = preformattedText(element, omitted);
      if (text) write(text);
    } else visitChildren(element);
    endLine(edge);
  }

  function visitChildren(parent: ParentNode): void {
    for (const node of parent.children) {
      if (isText(node)) line += node.data;
      else if (!isElement(node)) continue;
      else if (omitted.has(node)) line += gapOf(node);
      else if (BLOCKS.has(node.name)) visitBlock(node);
      else if (node.name === 'br') endLine('\n');
      else visitChildren(node);
    }
  }

  for (const root of roots) {
    if (isElement(root) && BLOCKS.has(root.name)) visitBlock(root);
    else visitChildren(root);
    endLine('\n');
  }
  return parts.join('');
}

/** What an omitted element leaves behind, so that the words on its two sides stay apart. */
export function gapOf({ name }: Element): string {
  return BLOCKS.has(name) || BOXES.has(name) ? ' ' : '';
}

/** The text of a `pre`, white space as written. Highlighters end lines with `br` or wrap each in a block. */
export function preformattedText(pre: Element, omitted: Content['omitted']): string {
  let text = '';
  let isAtLineStart = true;
  const add = (more: string): void => {
    text += more;
    if (more) isAtLineStart = more.endsWith('\n');
  };
  const visit = (parent: Element): void => {
    for (const node of parent.children) {
      if (isText(node)) add(node.data);
      else if (!isElement(node) || omitted.has(node)) continue;
      else if (node.name === 'br') add('\n');
      else {
        const isBlock = BLOCKS.has(node.name);
        if (isBlock && !isAtLineStart) add('\n');
        visit(node);
        if (isBlock && !isAtLineStart) add('\n');
      }
    }
  };
  visit(pre);
  return trimBlankLines(text).replaceAll('\xa0', ' ');
}
