// With a team's history, these are the waits that can be felt. Each step is short, and other queries come between.
import { keysOf } from '../store/fact-packs';
import type { History } from './history';
import { breakdownsIn } from './breakdowns';
import { select, type Filter } from './selection';

type Step = (history: History) => unknown;

const SLICES = 6;

const inSlices = <T>(
  itemsOf: (history: History) => readonly T[] | Promise<readonly T[]>,
  load: (history: History, slice: T[]) => unknown,
): Step[] =>
  Array.from({ length: SLICES }, (_, nth) => async (history: History) => {
    const slice = (await itemsOf(history)).filter((_, i) => i % SLICES === nth);
    return slice.length > 0 && load(history, slice);
  });

/** The sessions that a span begins or ends in must be worked out from their facts. */
const cutsBy = (span: Filter): Step[] =>
  inSlices(
    (history) => select(history, span).sessions.filter(({ whole }) => !whole),
    (history, sessions) => breakdownsIn(history, { ...select(history, span), sessions }),
  );

/** Only for a user who has been to the prompts before, as their requests take much memory. */
const REQUESTS = inSlices(
  async (history) => {
    const hasAnalysis = (await import('../prompts/queries/database')).databaseStamp(history) !== undefined;
    return hasAnalysis ? (await import('../prompts/queries/analysis')).retainedSessions(history) : [];
  },
  async (history, sessions) => (await import('../prompts/queries/requests')).requestsIn(history, sessions),
);

const INDEXES: Step[] = [
  ({ store }) => store.chunks(),
  ({ store }) => store.chunks().forEach((chunks) => chunks.forEach(keysOf)),
];

export interface LoadAheadRequest {
  /** From 0, and then each answer's `next` until that is null. */
  readonly step: number;
  /** Those that the user is likely to choose, likeliest first. */
  readonly spans?: readonly Pick<Filter, 'since' | 'until'>[];
}

export async function loadAhead(
  history: History,
  { step, spans = [] }: LoadAheadRequest,
): Promise<{ next: number | null }> {
  const steps = [...INDEXES, ...spans.flatMap(cutsBy), ...REQUESTS];
  await steps[step]?.(history);
  return { next: step + 1 < steps.length ? step + 1 : null };
}
