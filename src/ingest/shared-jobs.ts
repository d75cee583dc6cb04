// A list of jobs in memory that all threads share. A message would give each thread its own copy of every job, and of
// the whole buffer behind any bytes in them.
import v8 from 'node:v8';

/** Callers put their largest jobs first, so a group is at most this share of the work before it. */
const GROUP_SHARE = 1 / 64;

/** Jobs that a thread takes together: first one at a time, then more, since taking a group has a cost of its own. */
export interface Group {
  readonly start: number;
  readonly end: number;
}

export interface SharedJobs {
  readonly bytes: SharedArrayBuffer;
  /** Where each group's jobs end in those. */
  readonly ends: readonly number[];
}

export function groupsOf(count: number): Group[] {
  const groups: Group[] = [];
  for (let start = 0; start < count; start = groups.at(-1)!.end)
    groups.push({ start, end: Math.min(count, start + 1 + Math.floor(start * GROUP_SHARE)) });
  return groups;
}

export function shareJobs(jobs: readonly unknown[], groups: readonly Group[]): SharedJobs {
  const pieces = groups.map(({ start, end }) => v8.serialize(jobs.slice(start, end)));
  const bytes = new SharedArrayBuffer(pieces.reduce((sum, { length }) => sum + length, 0));
  const ends: number[] = [];
  for (const piece of pieces) {
    const start = ends.at(-1) ?? 0;
    new Uint8Array(bytes).set(piece, start);
    ends.push(start + piece.length);
  }
  return { bytes, ends };
}

export const jobsOfGroup = ({ bytes, ends }: SharedJobs, group: number): unknown[] =>
  v8.deserialize(new Uint8Array(bytes).slice(ends[group - 1] ?? 0, ends[group])) as unknown[];
