// Turns values into columns. They lie in the order of their schema, each with a checksum, so a query reads only its own.
import { deflateSync } from 'node:zlib';
import { entryOf, joined } from '../../model/collections';
import { checksumOf } from '../../store/pack';
import { encodeNumbers } from './numbers';
import { isListSchema, type RecordSchema, type Schema } from './schema';

/** Paths and messages shrink to a fifth. A shorter list is not worth a call of zlib's. */
const LEAST_DEFLATED_BYTES = 512;

/** The fields of a record that is null are stored too, as undefined, so that all its columns keep in step. */
type Fields = Readonly<Record<string, unknown>> | null | undefined;

function numberPiece<T>(values: readonly T[], numberOf: (value: T) => number): Uint8Array {
  const numbers = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) numbers[row] = numberOf(values[row]!);
  return encodeNumbers(numbers);
}

/** Two pieces: each row's index among the distinct words, and those words as a JSON array, deflated if long. */
function wordPieces(words: readonly unknown[], toJson: (distinct: unknown[]) => string): Uint8Array[] {
  const codes = new Map<unknown, number>();
  const nextCode = () => codes.size;
  const indexes = numberPiece(words, (word) => entryOf(codes, word ?? null, nextCode));
  const json = Buffer.from(toJson([...codes.keys()]));
  return [indexes, json.length < LEAST_DEFLATED_BYTES ? json : deflateSync(json, { level: 1 })];
}

/** The first piece has where each row's items start, and where the last end. */
function listPieces(itemSchema: Schema, lists: readonly (readonly unknown[] | undefined)[]): Uint8Array[] {
  const starts = new Float64Array(lists.length + 1);
  for (let row = 0; row < lists.length; row++) starts[row + 1] = starts[row]! + (lists[row]?.length ?? 0);
  const items = joined(lists, (list) => list ?? []);
  return [encodeNumbers(starts), ...piecesOf(itemSchema, items)];
}

function unnamedFields(record: Fields, schema: RecordSchema): Fields {
  const rest: Record<string, unknown> = {};
  for (const name in record) if (!Object.hasOwn(schema, name) || schema[name] === 'rest') rest[name] = record[name];
  return rest;
}

function recordPieces(schema: RecordSchema, records: readonly Fields[]): Uint8Array[] {
  return Object.entries(schema).flatMap(([name, kind]) => {
    if (kind === 'presence') return piecesOf(kind, records);
    const values = records.map((record) => (kind === 'rest' ? unnamedFields(record, schema) : record?.[name]));
    return piecesOf(kind, values);
  });
}

function piecesOf(schema: Schema, values: readonly unknown[]): Uint8Array[] {
  if (schema === 'number') return [numberPiece(values, (value) => (value as number | null) ?? NaN)];
  if (schema === 'flag' || schema === 'presence') return [numberPiece(values, (value) => (value ? 1 : 0))];
  if (schema === 'text') return wordPieces(values, JSON.stringify);
  if (schema === 'json' || schema === 'rest') {
    const texts = values.map((value) => JSON.stringify(value ?? null));
    return wordPieces(texts, (distinct) => `[${distinct.join()}]`);
  }
  return isListSchema(schema) ? listPieces(schema[0], values as unknown[][]) : recordPieces(schema, values as Fields[]);
}

/** A pack's sections, in which the values are rows 0, 1, 2 and so on. */
export function encodeColumns(
  schema: Schema,
  values: readonly unknown[],
): Record<'directory' | 'columns', Uint8Array[]> {
  const columns = piecesOf(schema, values);
  const directory: number[] = [];
  let end = 0;
  for (const piece of columns) {
    end += piece.length;
    directory.push(end, checksumOf(piece));
  }
  return { directory: [new Uint8Array(Uint32Array.from(directory).buffer)], columns };
}
