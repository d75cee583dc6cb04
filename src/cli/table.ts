import { plainLine, truncate } from '../format/text';
import { formatCost, formatCount } from '../format/units';
import type { Cost } from '../model/cost';

export interface Column<Row> {
  readonly title: string;
  readonly show: (row: Row) => string;
  /** Text is set left, and figures right. */
  readonly isText?: boolean;
  /** Longer cells are cut short. */
  readonly maxWidth?: number;
}

export const textColumn = <Row>(title: string, show: (row: Row) => string, maxWidth?: number): Column<Row> => ({
  title,
  show,
  maxWidth,
  isText: true,
});

export const countColumn = <Field extends string>(title: string, field: Field): Column<Record<Field, number>> => ({
  title,
  show: (row) => formatCount(row[field]),
});

export const COST_COLUMN: Column<Cost> = { title: 'Cost', show: formatCost };

const isColoured = () => process.stdout.isTTY && process.stdout.hasColors();
const styled = (code: number) => (text: string) => (isColoured() ? `\x1b[${code}m${text}\x1b[0m` : text);

export const bold = styled(1);
export const dim = styled(2);

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;
const widthOf = (text: string) => text.length + (text.match(WIDE)?.length ?? 0);

/** An aligned table, with a last row in bold if `total` is given. */
export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[], total?: Row): string {
  const cells = [...rows, ...(total ? [total] : [])].map((row) =>
    columns.map(({ show, maxWidth = 60 }) => truncate(plainLine(show(row)), maxWidth)),
  );
  const widths = columns.map(({ title }, i) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[i]!)), title.length),
  );
  const line = (row: readonly string[]) =>
    row
      .map((cell, i) => {
        const padding = ' '.repeat(widths[i]! - widthOf(cell));
        return columns[i]!.isText ? cell + padding : padding + cell;
      })
      .join('  ')
      .trimEnd();
  const body = cells.map((row, i) => (i === rows.length ? bold(line(row)) : line(row)));
  return [dim(line(columns.map(({ title }) => title))), ...body].join('\n');
}

/** Paragraphs, without those that are absent. */
export const page = (...paragraphs: (string | null | undefined | false)[]): string =>
  `${paragraphs.filter(Boolean).join('\n\n')}\n`;

/** Dimmed sentences below a table, without those that are absent. */
export const footnote = (...notes: (string | null | undefined | false)[]): string =>
  dim(notes.filter(Boolean).join(' '));

export const NOTHING_FOUND = 'Nothing was found for this selection. `turnmeter doctor` lists the folders searched.\n';
