import { unpackTurn, type TurnRow } from '../../../analysis/quality/turn-row';
import { leadThread } from '../../../analysis/quality/work';
import { truncate } from '../../../format/text';
import { descending } from '../../../model/collections';
import type { SessionKey } from '../../../model/session';
import { BUCKET_MS } from '../../../model/totals';
import type { History } from '../../history';
import type { Selected } from '../selection';

const OPENING_LENGTH = 160;
const MOST_OPENINGS = 500;

const bucketKey = ({ time, model, branch }: Pick<TurnRow, 'time' | 'model' | 'branch'>) =>
  `${Math.floor(time / BUCKET_MS)} ${model} ${branch}`;

/** A turn is never cut: it goes wherever its own model's first call does. */
export function turnsIn(history: History, { key, buckets, whole }: Selected): TurnRow[] {
  const turns = history.rollups('turns').get(key)!.map(unpackTurn);
  if (whole) return turns;
  const selected = new Set(buckets.map(bucketKey));
  return turns.filter((turn) => selected.has(bucketKey(turn)));
}

export interface ListedTurn extends TurnRow {
  readonly sessionKey: SessionKey;
  /** Its session's. */
  readonly title: string | null;
}

export function dearestTurns(history: History, sessions: readonly Selected[], count: number): ListedTurn[] {
  const rows = history.rollups('row');
  let dearest: ListedTurn[] = [];
  const isDearer = (usd: number | null) => (usd ?? 0) > (dearest[count - 1]?.costUsd ?? 0);
  for (const session of sessions) {
    const { title, cost } = rows.get(session.key)!;
    // No turn costs more than its session, so most sessions need not be opened.
    if (!isDearer(cost.costUsd)) continue;
    const own = turnsIn(history, session).filter(({ costUsd }) => isDearer(costUsd));
    dearest = [...dearest, ...own.map((turn) => ({ ...turn, sessionKey: session.key, title }))]
      .sort((a, b) => descending(a.costUsd, b.costUsd))
      .slice(0, count);
  }
  return dearest;
}

/** How the prompt of each of a session's turns begins, from the log. Null where that is gone. */
export async function openings(history: History, request: { session: SessionKey }): Promise<(string | null)[]> {
  const { turns } = leadThread(await history.session(request.session));
  const found: (string | null)[] = [];
  for (const { prompt } of turns.slice(0, MOST_OPENINGS)) {
    const text = prompt && (await history.quote(prompt))?.findLast(({ kind }) => kind === 'prompt')?.text;
    found.push(prompt?.command ?? (text ? truncate(text.trim(), OPENING_LENGTH) : (prompt?.opening ?? null)));
  }
  return found;
}
