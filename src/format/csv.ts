import { stringify } from 'csv-stringify/sync';

export type CsvCell = string | number | boolean | null;

/** Starts a file. Without it, Excel reads UTF-8 as the system's code page. */
export const BYTE_ORDER_MARK = '\ufeff';

/** Null is an empty cell. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export const toCsv = (header: readonly string[], rows: Iterable<readonly CsvCell[]>): string =>
  stringify([header, ...rows], {
    escape_formulas: true,
    cast: {
      boolean: String,
      // A negative number is no formula.
      number: (value) => ({ value: String(value), escape_formulas: false }),
    },
  });
