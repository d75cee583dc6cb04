// Applies levers together, so that no dollar is saved twice.
import type { Scenario } from '../../model/agent-settings';
import { memoized, oncePer } from '../../model/memo';
import type { ReplayThread } from './calls';
import type { Effect, Lever, Rewrite } from './lever';
import { LEVERS } from './levers';

/** Dollars saved, or lost where negative. */
export type Range = Readonly<Record<Scenario, number>>;

export const NO_SAVING: Range = { low: 0, usual: 0, high: 0 };

export interface Applied {
  readonly lever: Lever;
  readonly rewrite: Rewrite;
  /** It is set in a project's file, so no change of the user's own file takes its place. */
  readonly isInProject?: boolean;
}

const rangeBy = (figure: (scenario: Scenario) => number): Range => ({
  low: figure('low'),
  usual: figure('usual'),
  high: figure('high'),
});

export const sumOfRanges = (ranges: readonly Range[]): Range =>
  rangeBy((scenario) => ranges.reduce((sum, range) => sum + range[scenario], 0));

export const difference = (a: Range, b: Range): Range => rangeBy((scenario) => a[scenario] - b[scenario]);

/** Compactions fall differently in each scenario, so the bad one is not always the worst. */
export const ordered = ({ low, usual, high }: Range): Range => ({
  low: Math.min(low, usual, high),
  usual,
  high: Math.max(low, usual, high),
});

/**
 * Orders what each of several changes adds in each scenario, so that the results still add up to the joint range.
 * One change's bad scenario can be another's good one, and so their spreads are narrowed alike.
 */
export function orderedParts(parts: readonly Range[]): Range[] {
  const each = parts.map(ordered);
  const [joint, summed] = [ordered(sumOfRanges(parts)), sumOfRanges(each)];
  const share = (end: Scenario) =>
    summed[end] === summed.usual ? 0 : (joint[end] - joint.usual) / (summed[end] - summed.usual);
  return each.map((part) => rangeBy((end) => part.usual + share(end) * (part[end] - part.usual)));
}

export const costOf = (threads: readonly ReplayThread[]): number =>
  threads.reduce((sum, { usd, leftOut }) => sum + usd + leftOut.usd, 0);

type Threads = readonly ReplayThread[];

/** A plan asks for many replays that share their first steps, or differ in few threads, so lists and threads are remembered. */
const remembered = oncePer((rewrite: Rewrite) =>
  memoized((scenario: Scenario) => {
    const rewritten = memoized((thread: ReplayThread) => rewrite.apply(thread, scenario));
    return memoized((threads: Threads): Threads => threads.map(rewritten));
  }),
);

const step = (threads: Threads, rewrite: Rewrite, scenario: Scenario): Threads =>
  remembered(rewrite)(rewrite.isExact ? 'usual' : scenario)(threads);

const run = (threads: Threads, changes: readonly Applied[], scenario: Scenario): Threads =>
  changes
    .toSorted((a, b) => LEVERS.indexOf(a.lever) - LEVERS.indexOf(b.lever))
    .reduce((result, { rewrite }) => step(result, rewrite, scenario), threads);

/** Replays one agent's threads. */
export class Replay {
  /** Savings are measured from `current`: how the user works now. Without it, from what was recorded. */
  constructor(
    private readonly threads: Threads,
    private readonly current: readonly Applied[] = [],
  ) {}

  measuredFrom(current: readonly Applied[]): Replay {
    return new Replay(this.threads, current);
  }

  effectOf(changes: readonly Applied[], scenario: Scenario): Effect {
    const isReplaced = ({ lever, isInProject }: Applied) =>
      !isInProject && !lever.addsToCurrent && changes.some((change) => change.lever === lever);
    const levels = changes.flatMap(({ rewrite }) => rewrite.level ?? []);
    const level = levels.reduce((threads, rewrite) => step(threads, rewrite, scenario), this.threads);
    return {
      before: run(level, this.current, scenario),
      after: run(level, [...this.current.filter((one) => !isReplaced(one)), ...changes], scenario),
    };
  }

  savedIn(scenario: Scenario, changes: readonly Applied[]): number {
    const { before, after } = this.effectOf(changes, scenario);
    return before.reduce((sum, { usd }, i) => sum + (usd - after[i]!.usd), 0);
  }

  /** By scenario, and so not yet ordered. */
  savingOf(changes: readonly Applied[]): Range {
    return rangeBy((scenario) => this.savedIn(scenario, changes));
  }
}
