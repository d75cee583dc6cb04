// What one session could have saved, and what compacting it now would.
import type { ReplayThread } from '../../analysis/savings/calls';
import { LEVERS } from '../../analysis/savings/levers';
import { compactAt } from '../../analysis/savings/levers/compact-at';
import { compactionAdvice, type CompactionAdvice } from '../../analysis/savings/live';
import { optionsOf, weighed, worthMaking } from '../../analysis/savings/plan';
import { Replay } from '../../analysis/savings/replay';
import type { SessionKey } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { History } from '../history';
import { select } from '../selection';
import { findSession } from '../sessions';
import { checkedPick, pickedOptions, type LeverPick } from './plan';
import { compactionFigures, useOf } from './use';

/** Below either, a saving is not worth a session's first sentence. */
const LEAST = { share: 0.05, usd: 0.05 };

/** In the usual scenario. `call` is the index in the thread, as on the timeline. */
function contextsIn({ trace, calls }: ReplayThread) {
  const indexes = new Map(trace.calls.map((call, index) => [call, index]));
  return {
    thread: trace.id,
    calls: calls
      .filter(({ kind }) => kind === 'step')
      .map((step) => ({
        call: indexes.get(step.recorded)!,
        tokens: Math.round(contextTokens(step)),
        afterCompaction: step.compaction !== null,
      })),
  };
}

/** `session` is a key, an id or the start of one. */
export function sessionSavings(
  history: History,
  request: { readonly session: string; readonly levers?: readonly LeverPick[] },
) {
  const key = findSession(history, request.session);
  const all = useOf(history, history.rollups.get(key)!.origin.agent, select(history, {}, key), {});
  // What a session could have saved does not depend on the settings of today.
  const use = { ...all, latest: all.threads, files: [], variables: {} };
  const replay = new Replay(use.threads);
  const costUsd = use.threads.reduce((sum, { usd }) => sum + usd, 0);
  const proposed = LEVERS.filter((lever) => !lever.reservation?.(use)).map((lever) =>
    optionsOf(lever, lever.proposals?.(use) ?? [], use),
  );
  const worthy = worthMaking(proposed, Math.max(LEAST.usd, LEAST.share * costUsd), replay).map(({ option }) => option);

  const picks = request.levers?.map((pick) => checkedPick(history, pick));
  const drawn = picks ? pickedOptions(picks, use, replay) : worthy.filter(({ lever }) => lever === compactAt);
  const { before, after } = replay.effectOf(drawn, 'usual');
  const threads = after.filter((thread, i) => thread !== before[i]).map(contextsIn);
  return {
    /** The largest first. Each is measured alone from what was recorded, so they don't add up. */
    changes: worthy.flatMap((option) => weighed([option], replay, use)),
    /** Under the levers asked for, or else the best cap. Only threads whose context it changes. */
    replayed: threads.length > 0 ? { titles: drawn.map(({ lever, value }) => lever.title(value)), threads } : null,
  };
}

/** For the main thread. Null also for an agent whose compactions were never measured. */
export async function compactingNow(
  history: History,
  { session: key }: { readonly session: SessionKey },
): Promise<CompactionAdvice | null> {
  const { threads, agent } = await history.session(key);
  const { columns, at } = history.rollups.get(key)!;
  const start = columns.trace.threads.items.start.at(columns.trace.threads.start(at));
  const figures = compactionFigures(history, agent.id);
  return figures && compactionAdvice(threads[0], start, figures.usual, history.now());
}
