import type { Style } from '../context.js';
import { widthOf, wrap } from './text-width.js';

export const INDENT = '  ';
const GAP = '  ';
/** A wider cell pushes its own row along, rather than every row. */
const MAX_COLUMN_WIDTH = 60;

/** Wraps text to the terminal, every line behind `indent`. Pass strangers' text through `visibleLine` first. */
export function paragraph(text: string, style: Style, indent = ''): string {
  return wrap(text, style.width - indent.length)
    .map((line) => indent + line)
    .join('\n');
}

export interface TableOptions {
  readonly header?: readonly string[];
  readonly indent?: string;
  /** The indexes of the columns that hold numbers. */
  readonly alignRight?: readonly number[];
}

/** Aligns cells in columns; the last column wraps. Pass strangers' text through `visibleLine` first. */
export function table(
  rows: readonly (readonly string[])[],
  style: Style,
  options: TableOptions = {},
): string {
  return tableRows(rows, style, options).join('\n');
}

/** The same as `table`, but row by row, for a caller that puts something between them. */
export function tableRows(
  rows: readonly (readonly string[])[],
  style: Style,
  options: TableOptions = {},
): string[] {
  const { header, indent = '', alignRight = [] } = options;
  const all = header ? [header.map((title) => style.colors.dim(title)), ...rows] : rows;
  const widths: number[] = [];
  for (const row of all) {
    for (const [column, cell] of row.entries()) {
      const wraps = column === row.length - 1 && !alignRight.includes(column);
      const width = wraps ? 0 : widthOf(cell);
      if (width <= MAX_COLUMN_WIDTH) widths[column] = Math.max(widths[column] ?? 0, width);
    }
  }
  const pad = (cell: string, column: number) => {
    const space = ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
    return alignRight.includes(column) ? space + cell : cell + space;
  };
  return all.map((row) => {
    const last = row.length - 1;
    if (alignRight.includes(last)) return indent + row.map(pad).join(GAP);
    const lead = indent + [...row.slice(0, last).map(pad), ''].join(GAP);
    const margin = widthOf(lead);
    return (lead + wrap(row[last] ?? '', style.width - margin).join(`\n${' '.repeat(margin)}`)).trimEnd();
  });
}

/** A heading over the parts that are not empty; nothing when all are. */
export function section(title: string, parts: readonly string[], style: Style): string {
  const body = parts.filter((part) => part !== '');
  return body.length === 0 ? '' : [style.colors.bold(title), ...body].join('\n');
}
