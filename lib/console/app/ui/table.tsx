import type { ComponentChildren, VNode } from 'preact';

export interface Column<T> {
  title: string;
  cell(row: T): ComponentChildren;
  numeric?: boolean;
  /** Left out on a phone. */
  minor?: boolean;
}

interface TableProps<T> {
  label: string;
  columns: Column<T>[];
  rows: T[];
  keyOf(row: T): string | number;
}

export function Table<T>({ label, columns, rows, keyOf }: TableProps<T>): VNode {
  const classOf = ({ numeric, minor }: Column<T>): string => `${numeric ? 'numeric' : ''} ${minor ? 'minor' : ''}`;
  return (
    <div class="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" class={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column) => (
                <td key={column.title} class={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
