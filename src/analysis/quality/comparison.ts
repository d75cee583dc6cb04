import type { Gaps } from '../../model/cost';
import type { EditRates } from './assessment';
import { THRESHOLDS } from './thresholds';

/** The normal distribution's bound for 95%. */
const Z = 1.96;

export type Interval = readonly [low: number, high: number];

/** What a set of turns cost, and how they went. */
export interface TurnFigures extends EditRates {
  readonly turns: number;
  /** The median and the mean are over the turns whose own model has a price. */
  readonly pricedTurns: number;
  /** What those turns lack, and with them each figure of dollars a turn. */
  readonly pricedGaps: Gaps;
  readonly medianCostUsd: number | null;
  readonly meanCostUsd: number | null;
  readonly callsPerTurn: number | null;
  readonly activeMsPerTurn: number | null;
  readonly toolCalls: number;
  readonly failureShare: number | null;
  readonly cacheHitRate: number | null;
  /** The cost of all edit turns, over those that needed no retry. */
  readonly costPerOneShotUsd: number | null;
  readonly oneShotInterval: Interval | null;
}

export function median(values: Float64Array): number | null {
  if (values.length === 0) return null;
  const sorted = values.toSorted();
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function wilsonInterval(successes: number, trials: number): Interval {
  const middle = successes + Z ** 2 / 2;
  const reach = Z * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4);
  return [Math.max(0, (middle - reach) / (trials + Z ** 2)), Math.min(1, (middle + reach) / (trials + Z ** 2))];
}

/** The two sides of a contest in one activity. The first has the higher one-shot rate. */
export interface Contest<Row> {
  readonly first: Row;
  readonly second: Row;
  /** Whether their intervals don't overlap, so that the first can be called better. */
  readonly isClear: boolean;
}

/** The best model against each other one, among those with enough edit turns. */
export function contestsOf<Row extends TurnFigures>(rows: readonly Row[]): Contest<Row>[] {
  const [first, ...others] = rows
    .filter(({ editTurns }) => editTurns >= THRESHOLDS.fewestEditTurnsRanked)
    .sort((a, b) => b.oneShotRate! - a.oneShotRate!);
  return others.map((second) => ({
    first: first!,
    second,
    isClear: first!.oneShotInterval![0] > second.oneShotInterval![1],
  }));
}
