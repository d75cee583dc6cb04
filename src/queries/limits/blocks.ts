import { blocksOf, BURN_MS, burnOf, loggedSpans, type Block } from '../../analysis/limits/blocks';
import { FIVE_HOURS_MS } from '../../analysis/limits/readings';
import { compareText, distinct } from '../../model/collections';
import { addUsage, BUCKET_MS, noUsage } from '../../model/totals';
import type { TotalsHistory } from '../history';
import { select, unreadableLogsIn, type Filter, type UnreadableLog } from '../selection';
import { endOf } from '../../rollups';
import { accountsOf, type Account } from './accounts';
import { coarseSlices, refined, slotOf, type Slice } from './slices';

export type BlockView = ReturnType<typeof viewOf>;

/** Exact to the call from `since` on. Earlier blocks only say where the later ones start. */
async function blocksIn(
  history: TotalsHistory,
  { sessions, readings }: Account,
  since: number,
): Promise<Block<Slice>[]> {
  const logged = loggedSpans(readings);
  const edges = logged
    .flatMap(({ start, end }) => [start, end])
    .filter((time) => time >= since && time % BUCKET_MS !== 0);
  // The burn rate needs the time of each call in its half hour.
  const recent = [0, BUCKET_MS, BURN_MS].map((ago) => history.now() - ago);
  const slots = new Set([...edges, ...recent].map(slotOf));
  return blocksOf(await refined(history, coarseSlices(sessions), slots), logged);
}

function viewOf(
  history: TotalsHistory,
  { agent, home, label }: Account,
  { start, end, isEstimated, items }: Block<Slice>,
  unreadable: readonly UnreadableLog[],
) {
  const now = history.now();
  const isActive = start <= now && now < end;
  const totals = { sessions: distinct(items.map(({ key }) => key)).length, ...noUsage() };
  for (const slice of items) addUsage(totals, slice);
  const unreadableSince = (time: number) =>
    unreadable.filter((log) => log.agent === agent && (log.home ?? home) === home && (log.modifiedAt ?? time) >= time)
      .length;
  const burn = isActive ? burnOf(items, end, now) : null;
  return {
    agent,
    home,
    label,
    start,
    end,
    startWallClock: history.calendar.wallClock(start),
    endWallClock: history.calendar.wallClock(end),
    isEstimated,
    ...totals,
    unreadableLogs: unreadableSince(start),
    models: distinct(items.map(({ model }) => model)).sort(compareText),
    leftMs: isActive ? end - now : null,
    burn: burn && { ...burn, unreadableLogs: unreadableSince(now - BURN_MS) },
  };
}

export async function activeBlock(history: TotalsHistory, account: Account): Promise<BlockView | null> {
  const now = history.now();
  if (!account.sessions.some((session) => now - endOf(session) < FIVE_HOURS_MS)) return null;
  const all = await blocksIn(history, account, now - 2 * FIVE_HOURS_MS);
  const active = all.find(({ start, end }) => start <= now && now < end);
  return active ? viewOf(history, account, active, unreadableLogsIn(history)) : null;
}

/** Five-hour blocks, oldest first. A filter narrows their figures, never their boundaries. */
export async function blocks(
  history: TotalsHistory,
  { filter }: { filter?: Filter },
): Promise<{ blocks: BlockView[] }> {
  const selection = select(history, filter);
  const selected = new Set(selection.sessions.map(({ key }) => key));
  const since = selection.since ? history.calendar.startOf(selection.since) - FIVE_HOURS_MS : -Infinity;
  const views: BlockView[] = [];
  for (const account of accountsOf(history, ({ sessions }) => sessions.some(({ key }) => selected.has(key)))) {
    for (const block of await blocksIn(history, account, since)) {
      const items = block.items.filter(
        ({ key, time, model, branch, segment }) =>
          selected.has(key) && selection.includes(time, model, branch, segment),
      );
      if (items.length > 0) views.push(viewOf(history, account, { ...block, items }, selection.unreadable));
    }
  }
  return { blocks: views.sort((a, b) => a.start - b.start || compareText(a.label, b.label)) };
}
