import { HOUR_MS, MINUTE_MS } from '../../model/calendar';
import { groupBy } from '../../model/collections';
import { type Cost, type Gaps, sumOfCosts } from '../../model/cost';
import { FIVE_HOURS_MS, SAME_RESET_MS, windowMs, type LimitReading } from './readings';

/** The end is excluded. */
export interface TimeSpan {
  readonly start: number;
  readonly end: number;
}

export interface Block<Item> extends TimeSpan {
  /** No logged reset says where it lies. */
  readonly isEstimated: boolean;
  readonly items: Item[];
}

/** Its gaps are those of the calls behind the rate. */
export interface Burn extends Gaps {
  readonly usdPerHour: number;
  /** The block's cost at its end, if that rate holds. */
  readonly projectedUsd: number;
}

export const BURN_MS = 30 * MINUTE_MS;
const SHORTEST_BURN_MS = 10 * MINUTE_MS;

/** The five hours before each logged reset of one account, in order and apart. */
export function loggedSpans(readings: readonly LimitReading[]): TimeSpan[] {
  const fiveHourly = readings.filter((reading) => windowMs(reading) === FIVE_HOURS_MS && reading.resetsAt !== null);
  // A model can have a window of its own beside the plan's, which is read more often.
  const [usual = []] = [...groupBy(fiveHourly, ({ name }) => name).values()].sort((a, b) => b.length - a.length);
  const spans: { start: number; end: number; isUsed: boolean }[] = [];
  for (const { resetsAt, usedPercent } of usual.sort((a, b) => a.resetsAt! - b.resetsAt!)) {
    const next = { start: resetsAt! - FIVE_HOURS_MS, end: resetsAt!, isUsed: usedPercent > 0 };
    const last = spans.at(-1);
    if (last && next.end - last.end < SAME_RESET_MS) last.isUsed ||= next.isUsed;
    // The reset of a window that is still empty moves on with the clock.
    else if (last && !last.isUsed && next.start < last.end) Object.assign(last, next);
    else {
      if (last) last.end = Math.min(last.end, next.start);
      spans.push(next);
    }
  }
  return spans.map(({ start, end }) => ({ start, end }));
}

/** Sorts one account's calls into blocks, oldest first. */
export function blocksOf<Item extends { readonly time: number }>(
  items: readonly Item[],
  logged: readonly TimeSpan[],
): Block<Item>[] {
  const blocks: Block<Item>[] = [];
  let passed = 0;
  for (const item of items.toSorted((a, b) => a.time - b.time)) {
    const lastEnd = blocks.at(-1)?.end ?? -Infinity;
    if (item.time >= lastEnd) {
      while (passed < logged.length && logged[passed]!.end <= item.time) passed++;
      const next = logged[passed];
      const hour = Math.floor(item.time / HOUR_MS) * HOUR_MS;
      const start = Math.max(hour, lastEnd, logged[passed - 1]?.end ?? hour);
      const end = Math.min(hour + FIVE_HOURS_MS, next?.start ?? Infinity);
      const isEstimated = !next || item.time < next.start;
      blocks.push({ ...(isEstimated ? { start, end } : next), isEstimated, items: [] });
    }
    blocks.at(-1)!.items.push(item);
  }
  return blocks;
}

/** Of an active block, from its calls in order of time. Null where none has a price. */
export function burnOf(calls: readonly (Cost & { readonly time: number })[], end: number, now: number): Burn | null {
  const soFar = sumOfCosts(calls).costUsd;
  const recent = calls.filter(({ time }) => time >= now - BURN_MS);
  const { costUsd, ...gaps } = sumOfCosts(recent);
  const recentUsd = recent.length === 0 ? 0 : costUsd;
  if (soFar === null || recentUsd === null) return null;
  const usdPerHour = (recentUsd * HOUR_MS) / Math.max(SHORTEST_BURN_MS, Math.min(BURN_MS, now - calls[0]!.time));
  return { usdPerHour, projectedUsd: soFar + (usdPerHour * (end - now)) / HOUR_MS, ...gaps };
}
