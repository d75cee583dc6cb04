import type { TurnRow } from '../../analysis/quality/turn-row';
import { truncate } from '../../format/text';
import { descending, entryOf } from '../../model/collections';
import { addCost, noCost, type Cost } from '../../model/cost';
import type { SessionKey } from '../../model/session';
import { BUCKET_MS } from '../../model/totals';
import type { History } from '../history';
import { bucketTest, type BucketColumns, type TurnColumns } from '../../rollups';
import type { Selected } from '../selection';

const OPENING_LENGTH = 160;

const bucketKey = ({ time, model, branch, segment }: BucketColumns | TurnColumns, row: number) =>
  `${Math.floor(time.at(row) / BUCKET_MS)} ${model.at(row)} ${branch.at(row)} ${segment.at(row)}`;

/** Rows of `columns.turns.items`. A turn counts once, wherever its own model's first call does. */
export function turnsIn({ columns, at, buckets, whole }: Selected): number[] {
  const turns = columns.turns.rowsAt(at);
  if (whole) return turns;
  const selected = new Set(buckets.map((bucket) => bucketKey(columns.buckets.items, bucket)));
  return turns.filter((turn) => selected.has(bucketKey(columns.turns.items, turn)));
}

/** Its cost is that of the selected calls. */
export interface ListedTurn extends TurnRow {
  readonly sessionKey: SessionKey;
  /** Its session's. */
  readonly title: string | null;
}

/** Visits the selected rows of `columns.turnParts.items`, each with its turn's row in `columns.turns.items`. */
export function eachTurnPart(session: Selected, visit: (part: number, turn: number | null) => void): void {
  const { turnParts, turns } = session.columns;
  const isSelected = bucketTest(session);
  const first = turns.start(session.at);
  for (let part = turnParts.start(session.at), end = turnParts.end(session.at); part < end; part++) {
    const turn = turnParts.items.turn.at(part);
    if (isSelected(turnParts.items.bucket.at(part))) visit(part, turn === null ? null : first + turn);
  }
}

/** What the selected calls of each turn cost. */
function turnCosts(session: Selected): Map<number, Cost> {
  const costs = new Map<number, Cost>();
  eachTurnPart(session, (part, turn) => {
    if (turn !== null) addCost(entryOf(costs, turn, noCost), session.columns.turnParts.items.at(part));
  });
  return costs;
}

export function mostExpensiveTurns(sessions: readonly Selected[], count: number): ListedTurn[] {
  let mostExpensive: { session: Selected; turn: number; cost: Cost }[] = [];
  const ranked = () => mostExpensive.toSorted((a, b) => descending(a.cost.costUsd, b.cost.costUsd));
  const isMoreExpensive = (usd: number | null) => (usd ?? 0) > (mostExpensive[count - 1]?.cost.costUsd ?? 0);
  for (const session of sessions) {
    const { row, turns } = session.columns;
    // No part costs more than its turn, nor a turn more than its session, so most sessions need not be opened.
    if (!isMoreExpensive(row.cost.costUsd.at(session.at))) continue;
    if (!turns.rowsAt(session.at).some((turn) => isMoreExpensive(turns.items.costUsd.at(turn)))) continue;
    for (const [turn, cost] of turnCosts(session)) {
      if (!isMoreExpensive(cost.costUsd)) continue;
      mostExpensive.push({ session, turn, cost });
      if (mostExpensive.length >= count) mostExpensive = ranked().slice(0, count);
    }
  }
  return ranked().map(({ session: { key, columns, at }, turn, cost }) => ({
    ...columns.turns.items.at(turn),
    ...cost,
    sessionKey: key,
    title: columns.row.title.at(at),
  }));
}

/** How the prompt of each of a session's turns begins, from the log. Null where that is gone. */
export async function openings(history: History, request: { session: SessionKey }): Promise<(string | null)[]> {
  const { leadThread } = await import('../../analysis/quality/work');
  const { turns } = leadThread(await history.session(request.session));
  const quotes = await history.quoteAll(turns.map(({ prompt }) => prompt ?? { source: '', position: null }));
  return turns.map(({ prompt }, i) => {
    const text = quotes[i]?.findLast(({ kind }) => kind === 'prompt')?.text;
    return prompt?.command ?? (text ? truncate(text.trim(), OPENING_LENGTH) : (prompt?.opening ?? null));
  });
}
