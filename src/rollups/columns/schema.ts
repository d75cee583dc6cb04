// A schema says how many values of one type are kept as columns: each field's values side by side.

/**
 * - `number` and `text` can be null, and a `flag` is a boolean.
 * - `json` is for what no query looks into. Equal ones are kept once, as equal texts are.
 * - A list has its items' schema in brackets, and a record has a schema for each field.
 * - In a record, `presence` lets the record itself be null, and `rest` holds all fields that the schema doesn't name.
 */
export type Schema = 'number' | 'text' | 'flag' | 'json' | 'presence' | 'rest' | readonly [Schema] | RecordSchema;

export interface RecordSchema {
  readonly [field: string]: Schema;
}

export const isListSchema = (schema: Schema): schema is readonly [Schema] => Array.isArray(schema);

/** The schemas that lose nothing of a `T`. */
export type SchemaOf<T> = unknown extends T
  ? Schema
  : [T] extends [number | null]
    ? 'number'
    : [T] extends [string | null]
      ? 'text'
      : [T] extends [boolean]
        ? 'flag'
        : 'json' | ([T] extends [readonly (infer Item)[]] ? readonly [SchemaOf<Item>] : FieldsOf<T>);

type FieldsOf<T, Present = NonNullable<T>> = { readonly [K in keyof Present]: SchemaOf<Present[K]> } & (null extends T
  ? { readonly isPresent: 'presence' }
  : unknown);
