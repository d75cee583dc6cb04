// What each lever would have saved on each session, for a table that can be added up elsewhere.
import { recordedThread, type ReplayThread } from '../../analysis/savings/calls';
import type { AgentUse, LeverValue } from '../../analysis/savings/lever';
import { LEVERS } from '../../analysis/savings/levers';
import { optionsOf, type Option } from '../../analysis/savings/plan';
import { ordered, Replay, sumOfRanges, type Range } from '../../analysis/savings/replay';
import { groupBy } from '../../model/collections';
import type { SessionKey } from '../../model/session';
import type { History } from '../history';
import type { Selected, Selection } from '../selection';
import { startOf, useOf } from './use';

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

/** Past the cache that a plan keeps, which would come to hold all of history. */
const threadsOf = ({ key, columns, at }: Selected, { prices }: AgentUse) =>
  columns.trace.threads.at(at).map((trace) => recordedThread(key, trace, prices));

const monthOf = (session: Selected) => new Date(startOf(session)).toISOString().slice(0, 7);

/**
 * Each lever alone, measured from what was recorded, on the whole of each selected session. One person's month with one
 * agent is in memory at a time, and has one value for each lever. A lever that can't be replayed there has no rows.
 */
export function savingsBySession(history: History, selection: Selection): Map<SessionKey, SessionSaving[]> {
  const rows: SessionSaving[][] = [];
  for (const [person, own] of groupBy(selection.sessions, ({ origin }) => history.personOf(origin.home))) {
    for (const [agent, sessions] of groupBy(own, ({ origin }) => origin.agent)) {
      const use = useOf(history, agent, { ...selection, sessions: [] }, { filter: { person } });
      for (const month of groupBy(sessions, monthOf).values())
        rows.push(savingsIn({ ...use, threads: month.flatMap((session) => threadsOf(session, use)) }));
    }
  }
  return groupBy(rows.flat(), ({ session }) => session);
}
