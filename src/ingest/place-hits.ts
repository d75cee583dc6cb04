import { workOf, type Work } from '../analysis/quality/work';
import { belongsTo, copiedPlacesOf, turnPlacesOf } from '../analysis/turn-places';
import { groupBy } from '../model/collections';
import { NO_SEGMENT } from '../model/pull-requests';
import { modelOf, UNKNOWN_MODEL, type Session, type LogPosition } from '../model/session';
import { assembleFamily, type FamilyFacts } from '../rollups/analyse';
import type { Hit } from './search-log';

/** By source, then by position. */
export type Hits = ReadonlyMap<string, ReadonlyMap<number, readonly Hit[]>>;

export interface TurnHits {
  readonly turn: number;
  readonly startedAt: number;
  /** What a filter goes by: each model, branch and segment of the turn's calls, and each hit's own time. */
  readonly uses: readonly { readonly model: string; readonly branch: string | null; readonly segment: number }[];
  readonly hits: readonly (Hit & { readonly time: number })[];
}

function usesOf(calls: Work['calls'], { branch }: Session): TurnHits['uses'] {
  if (calls.length === 0) return [{ model: UNKNOWN_MODEL, branch, segment: NO_SEGMENT }];
  const uses = calls.map((call) => ({
    model: modelOf(call),
    branch: call.fact.branch ?? branch,
    segment: call.segment,
  }));
  return [...new Map(uses.map((use) => [`${use.model} ${use.branch} ${use.segment}`, use])).values()];
}

const hitsAt = (hits: Hits, { source, position }: LogPosition) => hits.get(source)?.get(position ?? -1) ?? [];

function turnsWith(hits: Hits, session: Session): TurnHits[] {
  const placed = turnPlacesOf(session).flatMap((place) => {
    const hit = hitsAt(hits, place).find((one) => belongsTo(one, place));
    return hit ? { ...hit, time: place.time, turn: place.turn } : [];
  });
  const work = placed.length > 0 ? workOf(session) : [];
  return Array.from(
    groupBy(placed, ({ turn }) => turn),
    ([turn, own]) => ({
      turn,
      startedAt: work[turn]?.turn.startedAt ?? own[0]!.time,
      uses: usesOf(work[turn]?.calls ?? [], session),
      hits: own,
    }),
  );
}

/** Where these hits lie in each session of a family. One that no fact points to is dropped: it may have been forgotten. */
export async function placeHits({ family, hits }: { family: FamilyFacts; hits: Hits }) {
  const { forgotten } = family;
  const mayCopyForgotten = forgotten !== null && forgotten.facts.size + forgotten.cutoffs.size > 0;
  return (await assembleFamily(family)).map((session) => ({
    key: session.key,
    turns: turnsWith(hits, session),
    copies: mayCopyForgotten ? [] : copiedPlacesOf(session).flatMap((place) => hitsAt(hits, place)),
  }));
}
