import { type About, type Format, type Row, rowOf } from './format.ts';

/** Excel spills a longer cell into the rows below. */
const MAX_CELL_LENGTH = 32_767;
const CUT_MARK = ' [cut to fit a cell]';
/** Without it Excel reads the file in the system's old code page. */
export const BYTE_ORDER_MARK = '\ufeff';

/** Some spreadsheets trim a cell first, and some take the full-width signs for the plain ones. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const CONTROLS = /[^\P{Cc}\t\r\n]/gu;

const COLUMNS = [
  'id',
  'url',
  'title',
  'language',
  'status',
  'reason',
  'http_status',
  'content_type',
  'depth',
  'parent_url',
  'indexed',
  'versions',
  'fetched_at',
  'content_hash',
  'text',
] as const satisfies (keyof Row)[];

/** Text is always quoted, so that it stays one cell whichever separator the reader expects. */
export function csvCell(value: Row[keyof Row]): string {
  if (typeof value !== 'string') return String(value ?? '');
  let text = value.replace(CONTROLS, '');
  if (FORMULA.test(text)) text = `'${text}`;
  if (text.length > MAX_CELL_LENGTH) {
    text = text.slice(0, MAX_CELL_LENGTH - CUT_MARK.length).replace(/\p{Cs}$/u, '') + CUT_MARK;
  }
  return `"${text.replaceAll('"', '""')}"`;
}

const columnsOf = ({ sinceRun }: About): readonly (keyof Row)[] =>
  sinceRun === undefined ? COLUMNS : ['change', ...COLUMNS];

export const csv: Format = {
  extension: 'csv',
  contentType: 'text/csv; charset=utf-8',
  reads: 'text',
  head: (about) => Buffer.from(`${BYTE_ORDER_MARK}${columnsOf(about).join(',')}\r\n`),
  entry(entry, _offset, about) {
    const row = rowOf(entry);
    return {
      body: Buffer.from(
        `${columnsOf(about)
          .map((column) => csvCell(row[column]))
          .join(',')}\r\n`,
      ),
    };
  },
};
