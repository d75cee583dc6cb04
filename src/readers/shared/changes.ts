// Turns an edit, in whatever form it is logged, into a FileChange.
import { hashText, idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import type { Wasm } from '../../io/wasm';
import type { FactSink, FileChange, Id } from '../../model/facts';
import { baseName, resolvePath } from '../../model/paths';

const SPACE = 0x20;
const PLUS = 0x2b;
const MINUS = 0x2d;
const AT = 0x40;

const HUNK_HEADER = /^@@ -(\d+)(,0)?(?:,\d+)? \+(\d+)(,0)?/;
const FILE_HEADER = /^(?:diff |Index: |--- .*\r?\n\+\+\+ )/;
const PATCH_SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;

type Sums = Pick<FileChange, 'lines' | 'place'>;

/** Lines are hashed as they stand in JSON, which spares decoding a scanned text. */
const spanOf = (text: Span | string) => (typeof text === 'string' ? Span.ofText(text) : text);

function sumOfLineHashes(text: Span | string): number {
  let sum = 0;
  spanOf(text).eachLine((wasm, start, end) => {
    sum = (sum + wasm.shortHash(start, end)) | 0;
  });
  return sum;
}

/** For an edit that is logged as an old and a new text. */
export function replacementSums(before: Span | string, after: Span | string): Sums {
  return { lines: (sumOfLineHashes(after) - sumOfLineHashes(before)) | 0, place: null };
}

/** Adds up the lines of one file's diff. */
export class DiffSummer {
  private lines = 0;
  private place = 0;
  private oldLine = NaN;
  private newLine = NaN;

  constructor(private inHunk = true) {}

  /** With NaN, for a hunk that has no line numbers, `place` is unknown. */
  startHunk(oldLine: number, newLine: number): void {
    this.oldLine = oldLine;
    this.newLine = newLine;
    this.inHunk = true;
  }

  readonly addLine = (wasm: Wasm, start: number, end: number): void => {
    const mark = start < end ? wasm.bytes[start] : SPACE;
    if (mark === SPACE) {
      this.oldLine++;
      this.newLine++;
    } else if (mark === AT) {
      const header = HUNK_HEADER.exec(wasm.bytes.toString('latin1', start, Math.min(end, start + 50)));
      // An empty side is numbered by the line before it.
      this.startHunk(Number(header?.[1]) + (header?.[2] ? 1 : 0), Number(header?.[3]) + (header?.[4] ? 1 : 0));
    } else if (this.inHunk && (mark === PLUS || mark === MINUS)) {
      const hash = wasm.shortHash(start + 1, end);
      this.lines = (mark === PLUS ? this.lines + hash : this.lines - hash) | 0;
      this.place += mark === PLUS ? this.newLine++ : -this.oldLine++;
    }
  };

  get sums(): Sums {
    return { lines: this.lines, place: Number.isNaN(this.place) ? null : this.place | 0 };
  }
}

/** For the text of one file's diff, with or without a file header and line numbers. */
export function diffSums(diff: Span | string): Sums {
  const span = spanOf(diff);
  const summer = new DiffSummer(span.startsWith('@@') || !FILE_HEADER.test(span.head(1000)));
  span.eachLine(summer.addLine);
  return summer.sums;
}

export const changeOf = (path: string, known: Partial<FileChange>): FileChange => ({
  path,
  lines: known.lines ?? null,
  place: known.place ?? null,
  before: known.before ?? null,
  after: known.after ?? null,
  creates: known.creates ?? false,
});

/** For the `*** Begin Patch` text of an `apply_patch` tool. */
export function patchChanges(patch: string, cwd: string | null, { pathsOnly = false } = {}): FileChange[] {
  const sections = [...patch.matchAll(PATCH_SECTION)];
  return sections.map((section, i) => {
    const path = resolvePath(section[2]!.trim(), cwd);
    if (pathsOnly) return changeOf(path, {});
    const body = patch.slice(section.index + section[0].length + 1, sections[i + 1]?.index);
    if (section[1] === 'Update') return changeOf(path, diffSums(body));
    return changeOf(path, section[1] === 'Add' ? { creates: true, after: hashText(body) | 0 } : {});
  });
}

/** Later changes of the same tool call replace earlier ones: the result often tells more than the arguments. */
export function addChanges(facts: FactSink, toolCall: Id, changes: readonly FileChange[]): void {
  // By name and not by path, which the two may spell differently.
  const seen = new Map<string, number>();
  for (const change of changes) {
    const name = baseName(change.path);
    const nth = seen.get(name) ?? 0;
    seen.set(name, nth + 1);
    facts.add('change', { id: idOf(toolCall, name, nth), toolCall, ...change });
  }
}
