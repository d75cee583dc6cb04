// The work that threads share out. Each task is loaded on first use, so a query that finds nothing new loads none.
const TASKS = {
  read: async () => (await import('./read-source')).read,
  analyse: async () => (await import('../rollups/analyse')).analyse,
};

export type TaskName = keyof typeof TASKS;
type Task<N extends TaskName> = Awaited<ReturnType<(typeof TASKS)[N]>>;
export type JobOf<N extends TaskName> = Parameters<Task<N>>[0];
export type ResultOf<N extends TaskName> = Awaited<ReturnType<Task<N>>>;

export interface Assignment {
  readonly task: TaskName;
  readonly jobs: readonly unknown[];
  /**
   * Where each lane of jobs ends. Each thread compiles for itself all the code that it runs, which costs as much as
   * reading 300 MB. So it keeps to one lane, which is one agent's logs, for as long as that has work.
   */
  readonly laneEnds: readonly number[];
  /** Shared by all threads: for each lane, the index of the next job that nobody has taken. */
  readonly next: Int32Array;
}

/** Takes jobs until none is left. */
export async function work(
  { task, jobs, laneEnds, next }: Assignment,
  thread: number,
  done: (index: number, result: unknown) => void,
): Promise<void> {
  const run = (await TASKS[task]()) as (job: unknown) => Promise<unknown>;
  for (let step = 0; step < laneEnds.length; step++) {
    const lane = (thread + step) % laneEnds.length;
    for (let index; (index = Atomics.add(next, lane, 1)) < laneEnds[lane]!;) done(index, await run(jobs[index]));
  }
}
