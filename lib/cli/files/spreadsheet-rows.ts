export interface Row {
  /** Where it starts, from 1. */
  line: number;
  /** Trimmed, and without their quotes. */
  cells: string[];
}

/** A `#` before a separator heads a column of row numbers. The backticks come with a list pasted from Markdown. */
const COMMENT = /[ \t]*(?:"?#(?!"?[,;\t|])|```)[^\n]*\n?/y;

/**
 * RFC 4180, without comments and blank rows. A quote that does not close its cell is text, so that it cannot swallow
 * the rows below. With no `separator`, each row is one cell. A space stands for any run of them.
 */
export function* splitRows(text: string, separator = ''): Generator<Row> {
  const end = `\\n${separator && `\\u{${separator.codePointAt(0)?.toString(16)}}`}`;
  const padding = `[^\\S${end}]*`;
  const quoted = `${padding}"([^"]*(?:""[^"]*)*)"${padding}`;
  const cellPattern = new RegExp(`${separator === ' ' ? ' *' : ''}(?:${quoted}|([^${end}]*))([${end}]|$)`, 'uy');

  let line = 1;
  for (let at = 0; at < text.length; line++) {
    COMMENT.lastIndex = at;
    if (COMMENT.test(text)) {
      at = COMMENT.lastIndex;
      continue;
    }
    const row: Row = { line, cells: [] };
    for (let more = true; more; at = cellPattern.lastIndex) {
      cellPattern.lastIndex = at;
      const [, inQuotes, bare = '', ending] = cellPattern.exec(text) ?? [];
      row.cells.push((inQuotes?.replaceAll('""', '"') ?? bare).trim());
      if (inQuotes) line += inQuotes.split('\n').length - 1;
      more = Boolean(ending) && ending !== '\n';
    }
    // The second is the rule under the header of a Markdown table.
    if (!row.cells.every((cell) => cell === '' || /^:?-{3,}:?$/.test(cell))) yield row;
  }
}
