// Turns an edit, in whatever form it is logged, into a FileChange.
import { encodeBriefly, hashBytes, hashText, idOf } from '../../io/hash';
import type { FactSink, FileChange, Hash, Id } from '../../model/facts';
import { baseName, resolvePath } from '../../model/paths';

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const PLUS = 0x2b;
const MINUS = 0x2d;
const AT = 0x40;

const HUNK_HEADER = /^@@ -(\d+)(,0)?(?:,\d+)? \+(\d+)(,0)?/;
const FILE_HEADER = /^(?:diff |Index: |--- .*\r?\n\+\+\+ )/;
const PATCH_SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;

type Sums = Pick<FileChange, 'lines' | 'place'>;

/** Calls `visit` with the bounds of each line of a text's UTF-8, without its line ending. */
function eachLine(text: string, visit: (bytes: Buffer, view: DataView, start: number, end: number) => void): void {
  const { bytes, view, length } = encodeBriefly(text);
  for (let start = 0, end = 0; start < length; start = ++end) {
    while (end < length && bytes[end] !== NEWLINE) end++;
    visit(bytes, view, start, end > start && bytes[end - 1] === RETURN ? end - 1 : end);
  }
}

function sumOfLines(text: string): Hash {
  let sum = 0;
  eachLine(text, (_, view, start, end) => (sum = (sum + (hashBytes(view, start, end) | 0)) | 0));
  return sum;
}

/** For an edit that is logged as an old and a new text. */
export const replacementSums = (before: string, after: string): Sums => ({
  lines: (sumOfLines(after) - sumOfLines(before)) | 0,
  place: null,
});

/** For the hunks of one file's diff. `place` is known where each hunk's header has line numbers. */
export function diffSums(diff: string): Sums {
  let lines = 0;
  let place = 0;
  let oldLine = NaN;
  let newLine = NaN;
  let inHunk = !FILE_HEADER.test(diff);
  eachLine(diff, (bytes, view, start, end) => {
    const mark = start < end ? bytes[start] : SPACE;
    if (mark === AT) {
      const header = HUNK_HEADER.exec(bytes.toString('latin1', start, Math.min(end, start + 50)));
      // An empty side is numbered by the line before it.
      oldLine = Number(header?.[1]) + (header?.[2] ? 1 : 0);
      newLine = Number(header?.[3]) + (header?.[4] ? 1 : 0);
      inHunk = true;
    } else if (mark === SPACE) {
      oldLine++;
      newLine++;
    } else if (inHunk && (mark === PLUS || mark === MINUS)) {
      const hash = hashBytes(view, start + 1, end) | 0;
      lines = (mark === PLUS ? lines + hash : lines - hash) | 0;
      place += mark === PLUS ? newLine++ : -oldLine++;
    }
  });
  return { lines, place: Number.isNaN(place) ? null : place | 0 };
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
export function patchChanges(patch: string, cwd: string | null): FileChange[] {
  const sections = [...patch.matchAll(PATCH_SECTION)];
  return sections.map((section, i) => {
    const path = resolvePath(section[2]!.trim(), cwd);
    const body = patch.slice(section.index + section[0].length + 1, sections[i + 1]?.index);
    if (section[1] === 'Update') return changeOf(path, diffSums(body));
    return changeOf(path, section[1] === 'Add' ? { creates: true, after: hashText(body) | 0 } : {});
  });
}

/** Later changes of the same tool call replace earlier ones: the result often tells more than the arguments. */
export function addChanges(facts: FactSink, toolCall: Id, changes: readonly FileChange[]): void {
  // By name and not by path, which the two may spell differently.
  const seen = new Map<string, number>();
  for (const { path, lines, place, before, after, creates } of changes) {
    const name = baseName(path);
    const nth = seen.get(name) ?? 0;
    seen.set(name, nth + 1);
    facts.add('change', { id: idOf(toolCall, name, nth), toolCall, path, lines, place, before, after, creates });
  }
}
