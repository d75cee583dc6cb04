import type { Command } from 'commander';
import type { Engine } from '../engine/engine';
import type { Ask } from '../engine/requests';
import type { CsvCell } from '../format/csv';
import type { Filter } from '../queries/selection';

/** One answer in each of the forms that can be asked for. */
export interface Output {
  readonly json: unknown;
  text(): string | Promise<string>;
  /** The header row first. */
  csv?(): readonly [readonly string[], ...(readonly CsvCell[])[]];
}

/** These fields of each row, under their own names. */
export const csvOf =
  <Field extends string>(fields: readonly Field[], rows: readonly Readonly<Record<Field, CsvCell>>[]): Output['csv'] =>
  () => [fields, ...rows.map((row) => fields.map((field) => row[field]))];

export interface Context {
  readonly engine: Engine;
  readonly ask: Ask;
  readonly filter: Filter;
}

/** Makes a command's action: it opens the engine, reads what is new, and prints what `run` gives. */
export type Answering = <Options>(
  run: (context: Context, options: Options, ...args: (string | undefined)[]) => Promise<Output | void>,
  how?: {
    readonly readsLogs?: boolean;
    /** Details are then not made along with the read. A query that needs them still gets them. */
    readonly totalsOnly?: boolean;
  },
) => (this: Command) => Promise<void>;

/** Adds one or more commands to the program. */
export type Register = (program: Command, answering: Answering) => void;
