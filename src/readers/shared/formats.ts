// The two common kinds of source: JSON Lines that grow, and a JSON document that is rewritten whole.
import fs from 'node:fs';
import { scanLines } from '../../io/json/lines';
import type { Shape } from '../../io/json/shape';
import {
  fingerprintOf,
  isCompressed,
  lineNumberAt,
  pullFrom,
  readText,
  recordsAt,
  recordsIn,
  withFile,
} from '../../io/log-file';
import type { FactSink } from '../../model/facts';
import type { Passage } from '../../model/passage';
import { BrokenSource, type Format } from '../reader';
import { asText, isObject, parseIfJson } from './json-values';

const MOST_UNKNOWN_TYPES = 50;

/** Counts the records of one read that were malformed or of an unknown type. */
export class ReadProblems {
  skipped = 0;
  private readonly types = new Map<string, number>();

  /** Reads one record. If it breaks its format's rules, only that record is lost. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch {
      this.skipped++;
      return undefined;
    }
  }

  parse<T>(json: string): T | undefined {
    const record = parseIfJson(json);
    if (isObject(record)) return record as T;
    this.skipped++;
    return undefined;
  }

  noteUnknown(type: unknown): void {
    const { types } = this;
    const name = asText(type)?.slice(0, 60) ?? '(no type)';
    if (types.size < MOST_UNKNOWN_TYPES || types.has(name)) types.set(name, (types.get(name) ?? 0) + 1);
  }

  get unknown(): Record<string, number> {
    return Object.fromEntries(this.types);
  }
}

interface LineCursor<State> {
  readonly offset: number;
  readonly size: number;
  /** The file's `fingerprintOf` up to `offset`. */
  readonly seal: number;
  readonly state: State;
  readonly awaited?: FactSink['awaited'];
}

interface LineRules<Line, State> {
  readonly shape: Shape<Line>;
  /** All that a line needs to know of those before it. It is stored: small JSON, with no methods or conversation text. */
  start(path: string): State;
  /** Must set the sink's session, thread and time for each line. Returns the line's type if that is unknown. */
  read(line: Line, state: State, facts: FactSink): string | undefined;
  /** Gets the whole record, as `JSON.parse` gives it. */
  quote?(record: never): Passage[];
}

/** A file that changed without growing was rewritten, wherever the change lies. */
const hasOnlyGrown = (path: string, file: number, last: LineCursor<unknown> | null) =>
  last !== null &&
  fs.fstatSync(file).size > last.size &&
  !isCompressed(path) &&
  fingerprintOf(file, last.offset) === last.seal;

/** A record that breaks its format's rules has no text, and must not hide the text of the others. */
export const quoteSafely = (quote: () => Passage[] | undefined): Passage[] => new ReadProblems().attempt(quote) ?? [];

export function lineFormat<Line, State>(rules: LineRules<Line, State>): Format {
  const passagesOf = (record: unknown) => quoteSafely(() => rules.quote?.(record as never));
  return {
    read: (path, saved, facts) =>
      withFile(path, (file) => {
        const { size } = fs.fstatSync(file);
        const last = saved as LineCursor<State> | null;
        const resumed = hasOnlyGrown(path, file, last) ? last : null;
        const state = resumed ? structuredClone(resumed.state) : rules.start(path);
        facts.awaited = [...(resumed?.awaited ?? [])];
        const from = resumed?.offset ?? 0;
        const problems = new ReadProblems();
        const { offset, skipped } = scanLines(pullFrom(path, file, from), from, rules.shape, (line, position) => {
          facts.position = position;
          const unknownType = problems.attempt(() => rules.read(line, state, facts));
          if (unknownType !== undefined) problems.noteUnknown(unknownType);
          return true;
        });
        const cursor: LineCursor<State> = {
          offset,
          size,
          seal: isCompressed(path) ? 0 : fingerprintOf(file, offset),
          state,
          awaited: facts.awaited,
        };
        return { cursor, fromStart: !resumed, skipped: skipped + problems.skipped, unknown: problems.unknown };
      }),
    stillHolds: (path, cursor, isUnchanged) =>
      isUnchanged || withFile(path, (file) => hasOnlyGrown(path, file, cursor as LineCursor<State> | null)),
    quote(path, positions) {
      const found = new Map<number, Passage[]>();
      recordsAt(path, positions, (record, position) => found.set(position, passagesOf(record)));
      return positions.map((position) => found.get(position) ?? []);
    },
    sift: (path, sieve, visit) =>
      withFile(path, (file) =>
        sieve.eachLine(pullFrom(path, file, 0), (line, offset) =>
          recordsIn(line, offset, (record, position) => visit(position, passagesOf(record))),
        ),
      ),
    lineNumber: lineNumberAt,
  };
}

interface DocumentRules {
  /** The document is as `JSON.parse` gives it, and so can be anything. Returns how many of its records were malformed. */
  read(document: never, path: string, facts: FactSink): number | void;
  quote?(document: never, position: number): Passage[];
}

function parseDocument(path: string): never {
  const text = readText(path);
  try {
    return JSON.parse(text) as never;
  } catch {
    // The parser's own message quotes the text.
    throw new BrokenSource('It is not whole JSON.');
  }
}

export const documentFormat = (rules: DocumentRules): Format => ({
  read: (path, _, facts) => ({
    cursor: null,
    fromStart: true,
    skipped: rules.read(parseDocument(path), path, facts) ?? 0,
    unknown: {},
  }),
  stillHolds: (_path, _cursor, isUnchanged) => isUnchanged,
  quote(path, positions) {
    const document = parseDocument(path);
    return positions.map((position) => quoteSafely(() => rules.quote?.(document, position)));
  },
});
