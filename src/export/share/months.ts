// Which sessions this machine's files should hold, and whether a month's have changed.
import { idOf } from '../../io/hash';
import { groupBy } from '../../model/collections';
import type { Id } from '../../model/facts';
import { isImported } from '../../model/imports';
import type { History, TotalsHistory } from '../../queries/history';
import { assessmentOf } from '../../queries/quality/quality';
import { bucketsOf, type Selected, type SelectedTotals } from '../../queries/selection';
import { tombstoneOf } from '../../store/forgetting';
import { SCHEMA_VERSION } from '../records';
import type { Choices } from './choices';
import { monthOf } from './layout';
import type { Machine } from './machine';

/** Those whose logs were read here. An import is its own machine's to share. */
export const loggedSessions = <S extends SelectedTotals>(history: History<S>): S[] =>
  [...history.rollups.values()].filter(({ origin }) => !isImported(origin.home));

export function projectTest(history: TotalsHistory, { projects }: Pick<Choices, 'projects'>) {
  const keys = projects?.map((key) => history.projects.keyNow(key));
  return ({ origin }: SelectedTotals): boolean => !keys || keys.includes(origin.project);
}

const monthsBySession = ({ months }: Machine) =>
  new Map(Object.entries(months).flatMap(([month, { sessions }]) => sessions.map((id) => [id, month] as const)));

/** The sessions that were shared and are neither forgotten nor among these. */
function missingFrom(history: History, machine: Machine, sessions: readonly Selected[]): Set<Id> {
  const missing = new Set([...monthsBySession(machine).keys()].filter((id) => !history.store.forgotten().has(id)));
  for (const { key } of sessions) missing.delete(tombstoneOf(key));
  return missing;
}

/**
 * The logged sessions, and any that was shared and has since become an import: one known from a fork's copies becomes
 * that when another machine shares it too, and the two must not both leave it to the other.
 */
function ownSessions(history: History, machine: Machine): Selected[] {
  const logged = loggedSessions(history);
  const missing = missingFrom(history, machine, logged);
  if (missing.size === 0) return logged;
  return [...logged, ...[...history.rollups.values()].filter(({ key }) => missing.has(tombstoneOf(key)))];
}

/** Whether history has lost a session that was shared. The folder may then hold its only copy. */
export function hasLostSessions(history: History, machine: Machine): boolean {
  const missing = missingFrom(history, machine, ownSessions(history, machine));
  if (missing.size > 0) for (const key of history.store.chunks().keys()) missing.delete(tombstoneOf(key));
  return missing.size > 0;
}

/** A session stays in the month that it was first shared in, or else readers could see it leave before it arrives. */
export function sessionsByMonth(history: History, machine: Machine, choices: Choices): Map<string, Selected[]> {
  const months = monthsBySession(machine);
  return groupBy(
    ownSessions(history, machine).filter(projectTest(history, choices)),
    ({ key, columns, at }) => months.get(tombstoneOf(key)) ?? monthOf(columns.startedAt.at(at)),
  );
}

/** Made from the session's rollup, so that finding what has changed reads no facts. */
function sessionDigest(history: History, session: Selected): Id {
  const { key, origin, columns, at } = session;
  const project = history.projects.get(origin.project);
  const buckets = bucketsOf(session);
  const parts = [
    [key, { ...columns.row.at(at), log: null }, buckets, assessmentOf(history, session)],
    [project?.name, project?.remote?.id, buckets.map(({ segment }) => history.pullRequests.of(segment)?.key)],
    Math.max(...(history.store.chunks().get(key) ?? []).map(({ readerVersion }) => readerVersion)),
  ];
  return idOf(JSON.stringify(parts));
}

export const monthDigest = (
  history: History,
  sessions: readonly Selected[],
  { person, details }: Pick<Choices, 'person' | 'details'>,
): Id =>
  sessions.reduce(
    (digest, session) => idOf(digest, sessionDigest(history, session)),
    idOf(person, Number(details), SCHEMA_VERSION),
  );
