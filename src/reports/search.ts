// A search as every door runs and words it.
import { dotted } from '../format/text';
import { formatCount, formatWallClock, plural } from '../format/units';
import type { Asking } from '../model/ask';
import { compareText, distinct } from '../model/collections';
import type { Match, SEARCH, SearchRequest } from '../queries/search';

export interface SearchState {
  /** Newest first. Later states only add to the end. */
  readonly matches: readonly Match[];
  readonly sessions: number;
  readonly sessionsSearched: number;
  readonly sessionsWithoutLog: number;
  readonly unreadableLogs: readonly string[];
}

const newestFirst = (a: Match, b: Match) =>
  b.time - a.time || compareText(a.sessionKey, b.sessionKey) || (b.turn ?? 0) - (a.turn ?? 0);

/** Gives the state at the start, and after each step. To cancel the search, stop asking for the next. */
export async function* searching(ask: Asking<typeof SEARCH>, request: SearchRequest): AsyncGenerator<SearchState> {
  const { steps, ...counts } = await ask('searchPlan', request);
  let state: SearchState = { ...counts, matches: [], sessionsSearched: 0, unreadableLogs: [] };
  let found: Match[] = [];
  yield state;
  for (const [index, { sessions }] of steps.entries()) {
    const { matches, unreadableLogs } = await ask('searchStep', { ...request, sessions });
    found = found.concat(matches).sort(newestFirst);
    // An old turn of a long session waits until no newer one can come.
    const newestToCome = steps[index + 1]?.endedAt ?? -Infinity;
    state = {
      ...state,
      matches: found.filter(({ time }) => time > newestToCome),
      sessionsSearched: state.sessionsSearched + sessions.length,
      unreadableLogs: distinct([...state.unreadableLogs, ...unreadableLogs]),
    };
    yield state;
  }
}

export const isFinished = ({ sessions, sessionsSearched }: SearchState): boolean => sessionsSearched === sessions;

/** `reply in turn 2` */
export function formatFoundIn({ turn, foundIn }: Match): string {
  if (turn !== null) return `${foundIn} in turn ${turn + 1}`;
  return foundIn === 'copy' ? 'copied from an earlier session' : 'title';
}

export const formatMatchPlace = (match: Match): string =>
  dotted(formatWallClock(match.wallClock), match.agentName, match.projectLabel, formatFoundIn(match));

export function formatSearchCount(state: SearchState): string {
  const searched = isFinished(state) ? '' : `${formatCount(state.sessionsSearched)} of `;
  return `${plural(state.matches.length, 'match', 'matches')} in the ${searched}${plural(state.sessions, 'session')} searched.`;
}

/** What the search could not look at. Empty if it saw everything. */
export function formatSearchGaps({
  sessionsWithoutLog: gone,
  unreadableLogs: { length: unread },
}: SearchState): string {
  const titles = gone === 1 ? 'its title was' : 'their titles were';
  const sentences = [
    gone > 0 && `${plural(gone, 'session has', 'sessions have')} no log left, so only ${titles} searched.`,
    unread > 0 && `${plural(unread, 'log')} could not be read.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
