// A reader declares the fields that it wants with these. A value that is absent, null or of another type is undefined.
import { Takes } from '../assembly/layout';
import type { Span } from './span';

/** Make each once, as a constant: a scanner keeps all that it has met. */
export interface Shape<T> {
  /** Flags of `Takes`. */
  readonly takes: number;
  readonly fields: readonly [name: string, shape: Shape<unknown>][];
  /** Makes the object from its fields' values, which lie in their order. */
  readonly make: ((values: unknown[], from: number) => object) | null;
  readonly entry: Shape<unknown> | null;
  readonly item: Shape<unknown> | null;
  readonly unwanted: readonly string[];
  /** Only carries the type. */
  readonly type?: T;
}

export type Picked<S> = S extends Shape<infer T> ? T : never;

/** A picked record as `JSON.parse` gives it, for showing its text. Its ids and times are strings there, despite this. */
export type Raw<T> = T extends Span
  ? string
  : T extends [string, infer Entry][]
    ? Record<string, Raw<Entry>>
    : T extends (infer Item)[]
      ? Raw<Item>[]
      : { readonly [K in keyof T]?: Raw<T[K]> };

const shape = <T>(a: Partial<Shape<unknown>>, b: Partial<Shape<unknown>> = {}): Shape<T> => ({
  takes: (a.takes ?? 0) | (b.takes ?? 0),
  fields: (a.make ? a.fields : b.fields) ?? [],
  make: a.make ?? b.make ?? null,
  entry: a.entry ?? b.entry ?? null,
  item: a.item ?? b.item ?? null,
  unwanted: [...(a.unwanted ?? []), ...(b.unwanted ?? [])],
});

export const string = shape<string>({ takes: Takes.String });
/** A string that tells a record's type. With one of these values the record is passed over. */
export const typeOtherThan = (...unwanted: string[]) => shape<string>({ takes: Takes.String | Takes.Type, unwanted });
export const number = shape<number>({ takes: Takes.Number });
export const boolean = shape<boolean>({ takes: Takes.Boolean });
/** A string's 53-bit hash, as `idOf` gives it. */
export const id = shape<number>({ takes: Takes.Id });
/** An ISO 8601 string, as epoch milliseconds. */
export const time = shape<number>({ takes: Takes.Time });
/** Any value but null, measured and not decoded. In an `either`, it takes what the other shape doesn't. */
export const span = shape<Span>({ takes: Takes.Span });

/** An array, without the items that are of another type. */
export const list = <T>(item: Shape<T>) => shape<T[]>({ item });

/** An object with any keys, as its entries. */
export const entries = <T>(entry: Shape<T>) => shape<[string, T][]>({ entry });

export const either = <A, B>(a: Shape<A>, b: Shape<B>) => shape<A | B>(a, b);

export function object<F extends Record<string, Shape<unknown>>>(fields: F) {
  const names = Object.keys(fields);
  // An object literal is several times quicker than setting properties by name. Only declared names enter the code.
  const literal = names.map((name, slot) => `${JSON.stringify(name)}:values[from+${slot}]`).join();
  // eslint-disable-next-line @typescript-eslint/no-implied-eval
  const make = new Function('values', 'from', `return{${literal}}`) as Shape<unknown>['make'];
  return shape<{ readonly [K in keyof F]: Picked<F[K]> | undefined }>({
    takes: Takes.Object,
    fields: Object.entries(fields),
    make,
  });
}
