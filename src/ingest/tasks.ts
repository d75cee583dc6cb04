// The work that threads share out. Each task is loaded on first use, so a query that finds nothing new loads none.
const TASKS = {
  read: async () => (await import('./read-source')).read,
  analyse: async () => (await import('../rollups/analyse')).analyseFamilies,
  search: async () => (await import('./search-log')).searchLog,
  placeHits: async () => (await import('./place-hits')).placeHits,
};

export type TaskName = keyof typeof TASKS;
type Task<N extends TaskName> = Awaited<ReturnType<(typeof TASKS)[N]>>;
export type JobOf<N extends TaskName> = Parameters<Task<N>>[0];
export type ResultOf<N extends TaskName> = Awaited<ReturnType<Task<N>>>;

export interface Assignment {
  readonly task: TaskName;
  readonly jobs: readonly unknown[];
  /** Shared by all threads: the index of the next job that nobody has taken. */
  readonly next: Int32Array;
}

/** Takes jobs until none is left. */
export async function work(
  { task, jobs, next }: Assignment,
  done: (index: number, result: unknown) => void,
): Promise<void> {
  const run = (await TASKS[task]()) as (job: unknown) => Promise<unknown>;
  const take = () => Atomics.add(next, 0, 1);
  for (let index = take(); index < jobs.length; index = take()) done(index, await run(jobs[index]));
}
