// The work that threads share out. Each task is loaded on first use, so a query that finds nothing new loads none.
// A task may take a setting that is common to its jobs, and may have a `finish`, which gives what its thread has gathered.
import type { EarlyAnalysis } from './early-rollups';
import type { Group } from './shared-jobs';

const TASKS = {
  read: async (analysis?: EarlyAnalysis) => (await import('./read-source')).readingTask(analysis),
  analyse: async () => (await import('../rollups/analyse')).analyseFamilies,
  search: async () => (await import('./search-log')).searchLog,
  placeHits: async () => (await import('./place-hits')).placeHits,
};

export type TaskName = keyof typeof TASKS;
type Task<N extends TaskName> = Awaited<ReturnType<(typeof TASKS)[N]>>;
export type JobOf<N extends TaskName> = Parameters<Task<N>>[0];
export type ResultOf<N extends TaskName> = Awaited<ReturnType<Task<N>>>;
export type SettingOf<N extends TaskName> = Parameters<(typeof TASKS)[N]>[0];
export type GatheredBy<N extends TaskName> =
  Task<N> extends { finish(): infer Gathered } ? Awaited<Gathered> : undefined;

export interface Assignment {
  readonly task: TaskName;
  readonly setting: unknown;
  readonly groups: readonly Group[];
  /** Shared by all threads: the index of the next group that nobody has taken. */
  readonly next: Int32Array;
}

interface AnyTask {
  (job: unknown): Promise<unknown>;
  finish?(): unknown;
}

/** Takes groups of jobs until none is left, and returns what the task has gathered. */
export async function work(
  { task, setting, groups, next }: Assignment,
  jobsOf: (group: number) => readonly unknown[],
  done: (index: number, result: unknown) => void,
): Promise<unknown> {
  const run = (await TASKS[task](setting as never)) as AnyTask;
  const take = () => Atomics.add(next, 0, 1);
  for (let group = take(); group < groups.length; group = take())
    for (const [i, job] of jobsOf(group).entries()) done(groups[group]!.start + i, await run(job));
  return run.finish?.();
}
