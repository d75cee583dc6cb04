import type { TurnRow } from '../../../analysis/quality/turn-row';
import { truncate } from '../../../format/text';
import { descending } from '../../../model/collections';
import type { SessionKey } from '../../../model/session';
import { BUCKET_MS } from '../../../model/totals';
import type { History } from '../../history';
import type { BucketColumns, TurnColumns } from '../../rollups';
import type { Selected } from '../selection';

const OPENING_LENGTH = 160;
const MOST_OPENINGS = 500;

const bucketKey = ({ time, model, branch }: BucketColumns | TurnColumns, row: number) =>
  `${Math.floor(time.at(row) / BUCKET_MS)} ${model.at(row)} ${branch.at(row)}`;

/** Rows of `columns.turns.items`. A turn is never cut: it goes wherever its own model's first call does. */
export function turnsIn({ columns, at, buckets, whole }: Selected): number[] {
  const turns = columns.turns.rowsAt(at);
  if (whole) return turns;
  const selected = new Set(buckets.map((bucket) => bucketKey(columns.buckets.items, bucket)));
  return turns.filter((turn) => selected.has(bucketKey(columns.turns.items, turn)));
}

export interface ListedTurn extends TurnRow {
  readonly sessionKey: SessionKey;
  /** Its session's. */
  readonly title: string | null;
}

export function dearestTurns(sessions: readonly Selected[], count: number): ListedTurn[] {
  let dearest: { session: Selected; turn: number; costUsd: number | null }[] = [];
  const isDearer = (usd: number | null) => (usd ?? 0) > (dearest[count - 1]?.costUsd ?? 0);
  for (const session of sessions) {
    const { row, turns } = session.columns;
    // No turn costs more than its session, so most sessions need not be opened.
    if (!isDearer(row.cost.costUsd.at(session.at))) continue;
    for (const turn of turnsIn(session)) {
      const costUsd = turns.items.costUsd.at(turn);
      if (!isDearer(costUsd)) continue;
      dearest = [...dearest, { session, turn, costUsd }]
        .sort((a, b) => descending(a.costUsd, b.costUsd))
        .slice(0, count);
    }
  }
  return dearest.map(({ session: { key, columns, at }, turn }) => ({
    ...columns.turns.items.at(turn),
    sessionKey: key,
    title: columns.row.title.at(at),
  }));
}

/** How the prompt of each of a session's turns begins, from the log. Null where that is gone. */
export async function openings(history: History, request: { session: SessionKey }): Promise<(string | null)[]> {
  const { leadThread } = await import('../../../analysis/quality/work');
  const { turns } = leadThread(await history.session(request.session));
  const found: (string | null)[] = [];
  for (const { prompt } of turns.slice(0, MOST_OPENINGS)) {
    const text = prompt && (await history.quote(prompt))?.findLast(({ kind }) => kind === 'prompt')?.text;
    found.push(prompt?.command ?? (text ? truncate(text.trim(), OPENING_LENGTH) : (prompt?.opening ?? null)));
  }
  return found;
}
