// A reader declares the fields that it wants with these. A value that is absent, null or of another type is undefined.
// Records can share their parts, so a reader must change none.
import { Keys } from './keys';
import type { Span } from './span';

export const enum OnString {
  Skip,
  Decode,
  Id,
  Time,
}

interface Members {
  readonly fields: Record<string, Shape<unknown>>;
  readonly count: number;
  readonly make: (values: unknown[], from: number) => object;
}

export interface Shape<T> {
  readonly onString: OnString;
  readonly number: boolean;
  readonly boolean: boolean;
  /** Any value that nothing else here takes comes back as a Span. */
  readonly span: boolean;
  readonly members: Members | null;
  readonly keys: Keys<Shape<unknown>>;
  readonly entry: Shape<unknown> | null;
  readonly item: Shape<unknown> | null;
  readonly unwanted: ReadonlySet<string> | null;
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

/** Always one literal, so that the scanner meets one hidden class. */
const shape = <T>(a: Partial<Shape<unknown>>, b: Partial<Shape<unknown>> = {}): Shape<T> => ({
  onString: a.onString || b.onString || OnString.Skip,
  number: a.number || b.number || false,
  boolean: a.boolean || b.boolean || false,
  span: a.span || b.span || false,
  members: a.members ?? b.members ?? null,
  keys: new Keys((a.members ?? b.members)?.fields),
  entry: a.entry ?? b.entry ?? null,
  item: a.item ?? b.item ?? null,
  unwanted: a.unwanted ?? b.unwanted ?? null,
});

export const ignored = shape<never>({});
export const string = shape<string>({ onString: OnString.Decode });
/** A string that tells a record's type. With one of these values the record is passed over, and its rest not scanned. */
export const typeOtherThan = (...unwanted: string[]) =>
  shape<string>({ onString: OnString.Decode, unwanted: new Set(unwanted) });
export const number = shape<number>({ number: true });
export const boolean = shape<boolean>({ boolean: true });
/** A string's 53-bit hash, as `idOf` gives it. */
export const id = shape<number>({ onString: OnString.Id });
/** An ISO 8601 string, as epoch milliseconds. */
export const time = shape<number>({ onString: OnString.Time });
export const span = shape<Span>({ span: true });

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
  const make = new Function('values', 'from', `return{${literal}}`) as Members['make'];
  return shape<{ readonly [K in keyof F]: Picked<F[K]> | undefined }>({
    members: { fields, count: names.length, make },
  });
}
