// Reads columns. They have the shape of the values that they hold, and each is loaded when it is first used.
import { inflateSync } from 'node:zlib';
import { isListSchema, type Schema, type RecordSchema } from './schema';
import { oncePer } from '../../model/memo';
import type { Pack } from '../../store/pack';
import { decodeNumbers, type Numbers } from './numbers';

export interface Column<T> {
  at(row: number): T;
}

/** Hands out a pack's pieces in order, each as a function that reads it. */
type Pieces = () => () => Buffer;

function piecesOf(pack: Pack): Pieces {
  let directory: Buffer | undefined;
  let count = 0;
  function read(piece: number): Buffer {
    directory ??= pack.bytes('directory');
    const start = piece === 0 ? 0 : directory.readUInt32LE(8 * piece - 8);
    const [end, checksum] = [directory.readUInt32LE(8 * piece), directory.readUInt32LE(8 * piece + 4)];
    return pack.bytes('columns', [start, end - start, checksum]);
  }
  return () => read.bind(null, count++);
}

class Stored {
  private loaded: Numbers | null = null;

  constructor(private readonly read: () => Buffer) {}

  /** NaN stands for null. */
  get numbers(): Numbers {
    this.loaded ??= decodeNumbers(this.read());
    return this.loaded;
  }
}

export class NumberColumn<T = number | null> extends Stored implements Column<T> {
  has(row: number): boolean {
    return !Number.isNaN(this.numbers[row]);
  }

  at(row: number): T {
    const value = this.numbers[row]!;
    // V8 would keep a whole number from a float array as an object of its own, here and wherever it is copied.
    if ((value | 0) === value) return (value | 0) as T;
    return (Number.isNaN(value) ? null : value) as T;
  }
}

export class FlagColumn extends Stored implements Column<boolean> {
  at(row: number): boolean {
    return this.numbers[row] === 1;
  }
}

const jsonIn = (piece: Buffer) => (piece.toString('latin1', 0, 1) === '[' ? piece : inflateSync(piece)).toString();

/** Its numbers are indexes into its `words`. */
export class WordColumn<T> extends Stored implements Column<T> {
  private distinct: readonly T[] | null = null;

  constructor(
    readCodes: () => Buffer,
    private readonly readWords: () => Buffer,
  ) {
    super(readCodes);
  }

  get words(): readonly T[] {
    this.distinct ??= JSON.parse(jsonIn(this.readWords())) as T[];
    return this.distinct;
  }

  at(row: number): T {
    return this.words[this.numbers[row]!]!;
  }
}

/** The items of all rows follow each other in `items`. */
export class ListColumn<Item, Items extends Column<Item> = Column<Item>> extends Stored implements Column<Item[]> {
  constructor(
    read: () => Buffer,
    readonly items: Items,
  ) {
    super(read);
  }

  start(row: number): number {
    return this.numbers[row]! | 0;
  }

  end(row: number): number {
    return this.start(row + 1);
  }

  /** Where one row's items are in `items`. */
  rowsAt(row: number): number[] {
    const start = this.start(row);
    const rows = new Array<number>(this.end(row) - start);
    for (let i = 0; i < rows.length; i++) rows[i] = start + i;
    return rows;
  }

  at(row: number): Item[] {
    return this.rowsAt(row).map((item) => this.items.at(item));
  }
}

export type Columns<T, L> = L extends 'number'
  ? NumberColumn<T>
  : L extends 'flag' | 'presence'
    ? FlagColumn
    : L extends string
      ? WordColumn<T>
      : [T, L] extends [readonly (infer Item)[], readonly [infer ItemSchema]]
        ? ListColumn<Item, Columns<Item, ItemSchema> & Column<Item>>
        : Column<T> & FieldColumns<NonNullable<T>, L>;

/** Only for the fields that `T` has, so a narrower type hides the other columns. */
type FieldColumns<T, L> = {
  readonly [K in keyof L & (keyof T | 'isPresent')]: Columns<T[K & keyof T], L[K]>;
};

type RecordReader = (columns: readonly Column<unknown>[], row: number) => object;

/** A loop over the fields' names would take several times as long as this object literal. */
const recordReader = oncePer((schema: RecordSchema) => {
  const fields = Object.entries(schema).flatMap(([name, kind], i) =>
    kind === 'presence' || kind === 'rest' ? [] : `${name}:columns[${i}].at(row)`,
  );
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- only the schema's own names enter the code
  return new Function('columns,row', `return{${fields.join()}}`) as RecordReader;
});

function recordColumns(schema: RecordSchema, next: Pieces): Column<unknown> {
  const kinds = Object.values(schema);
  const columns = kinds.map((kind) => columnsOf(kind, next));
  const [presence, rest] = [columns[kinds.indexOf('presence')], columns[kinds.indexOf('rest')]];
  let read: RecordReader | undefined;
  function at(row: number): unknown {
    if (presence?.at(row) === false) return null;
    read ??= recordReader(schema);
    return rest ? Object.assign(read(columns, row), rest.at(row)) : read(columns, row);
  }
  return Object.fromEntries([
    ['at', at],
    ...Object.keys(schema).map((name, i) => [name, columns[i]]),
  ]) as Column<unknown>;
}

function columnsOf(schema: Schema, next: Pieces): Column<unknown> {
  if (schema === 'number') return new NumberColumn(next());
  if (schema === 'flag' || schema === 'presence') return new FlagColumn(next());
  if (typeof schema === 'string') return new WordColumn(next(), next());
  if (isListSchema(schema)) return new ListColumn(next(), columnsOf(schema[0], next));
  return recordColumns(schema, next);
}

/** Of a pack with the sections that `encodeColumns` made for this schema. Their type is `Columns` of the values' and its. */
export const columnsIn = (schema: Schema, pack: Pack): Column<unknown> => columnsOf(schema, piecesOf(pack));
