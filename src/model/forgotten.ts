// What assembly must know of forgotten sessions, whose forks still hold copies of their calls.
import type { Id, TotalFact } from './facts';

/** A running total of a forgotten session. A fork that went on from it needs it, to tell its own spend from its parent's. */
export interface ParentTotals {
  /** The calls between the total before and this one. */
  readonly calls: readonly Id[];
  /** When the last of them was made. */
  readonly until: number;
  readonly totals: readonly TotalFact[];
}

/** The part of what is forgotten that concerns one family of sessions. */
export interface ForgottenRelatives {
  readonly facts: ReadonlySet<Id>;
  /** Up to when each session is forgotten, by the key that links to it. */
  readonly cutoffs: ReadonlyMap<Id, number>;
  readonly baselines: readonly ParentTotals[];
}

/** One act of forgetting. It holds in every copy of the store that it reaches. */
export interface Forgetting {
  /** What its sessions do after this time counts again. */
  readonly time: number;
  /** Tombstones of sessions, and of their facts, titles and projects. */
  readonly ids: readonly Id[];
  readonly baselines?: readonly ParentTotals[];
  /** Tombstones of people's imports, or of single sessions from one source. What was imported by that time is removed. */
  readonly imports?: readonly Id[];
  /** Format 1 kept no time, so `time` is that of the upgrade. Each copy of a store has its own, and the first stands. */
  readonly isUndated?: boolean;
}
