// A layout says how many values of one type are kept as columns: each field's values side by side.

/**
 * - `number` and `text` can be null, and a `flag` is a boolean.
 * - `json` is for what no query looks into. Equal ones are kept once, as equal texts are.
 * - A list has its items' layout in brackets, and a record has a layout for each field.
 * - In a record, `presence` lets the record itself be null, and `rest` holds all fields that the layout doesn't name.
 */
export type Layout = 'number' | 'text' | 'flag' | 'json' | 'presence' | 'rest' | readonly [Layout] | RecordLayout;

export interface RecordLayout {
  readonly [field: string]: Layout;
}

export const isListLayout = (layout: Layout): layout is readonly [Layout] => Array.isArray(layout);

/** The layouts that lose nothing of a `T`. */
export type LayoutOf<T> = unknown extends T
  ? Layout
  : [T] extends [number | null]
    ? 'number'
    : [T] extends [string | null]
      ? 'text'
      : [T] extends [boolean]
        ? 'flag'
        : 'json' | ([T] extends [readonly (infer Item)[]] ? readonly [LayoutOf<Item>] : FieldsOf<T>);

type FieldsOf<T, Present = NonNullable<T>> = { readonly [K in keyof Present]: LayoutOf<Present[K]> } & (null extends T
  ? { readonly isPresent: 'presence' }
  : unknown);
