import type { CsvCell } from '../format/csv';
import type { Output } from './command';

/** These fields of each row, under their own names. */
export const csvOf =
  <Field extends string>(fields: readonly Field[], rows: readonly Readonly<Record<Field, CsvCell>>[]): Output['csv'] =>
  () => [fields, ...rows.map((row) => fields.map((field) => row[field]))];
