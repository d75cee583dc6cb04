// What each lever would have saved on each session, for a table that can be added up elsewhere.
import type { ReplayThread } from '../../analysis/savings/calls';
import type { AgentUse, LeverValue } from '../../analysis/savings/lever';
import { LEVERS } from '../../analysis/savings/levers';
import { optionsOf, type Option } from '../../analysis/savings/plan';
import { ordered, Replay, sumOfRanges, type Range } from '../../analysis/savings/replay';
import { entryOf, groupBy } from '../../model/collections';
import type { SessionKey } from '../../model/session';
import type { History } from '../history';
import { select, type Selection } from '../selection';
import { usesIn } from './use';

export interface SessionSaving {
  readonly session: SessionKey;
  readonly lever: string;
  readonly value: LeverValue;
  /** By scenario, and not ordered, since only the sums of scenarios give the range of several sessions. */
  readonly saving: Range;
}

/** A replay of its own for each session, so that no more than one rewritten session is in memory. */
function replayed(option: Option, sessions: ReadonlyMap<SessionKey, ReplayThread[]>) {
  const { lever, value } = option;
  const rows = [...sessions].map(([session, threads]): SessionSaving => ({
    session,
    lever: lever.name,
    value,
    saving: new Replay(threads).savingOf([option]),
  }));
  return { rows, total: ordered(sumOfRanges(rows.map(({ saving }) => saving))) };
}

/** As in a trial, a lever takes the value with the best `low` over all the sessions. */
function savingsIn(use: AgentUse): SessionSaving[] {
  const sessions = groupBy(use.threads, ({ session }) => session);
  return LEVERS.flatMap((lever) => {
    const trials = optionsOf(lever, lever.choices(use), use).map((option) => replayed(option, sessions));
    return trials.sort((a, b) => b.total.low - a.total.low)[0]?.rows ?? [];
  });
}

/**
 * Each lever alone, measured from what was recorded, on the whole of each selected session. A lever has one value for
 * each person and agent, and no row where it can't be replayed.
 */
export function savingsBySession(history: History, selection: Selection): Map<SessionKey, SessionSaving[]> {
  const bySession = new Map<SessionKey, SessionSaving[]>();
  for (const [person, selected] of groupBy(selection.sessions, ({ origin }) => history.personOf(origin.home))) {
    const filter = { person };
    const sessions = selected.map(({ key }) => history.rollups.get(key)!);
    for (const use of usesIn(history, { ...select(history, filter), sessions }, { filter }))
      for (const row of savingsIn(use)) entryOf(bySession, row.session, () => []).push(row);
  }
  return bySession;
}
