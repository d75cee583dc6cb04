// What assembly must know of forgotten sessions, whose forks still hold copies of their calls.
import type { Id, TotalFact } from './facts';

/** A running total of a forgotten session. A fork that went on from it needs it, to tell its own spend from its parent's. */
export interface Baseline {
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
  readonly baselines: readonly Baseline[];
}
