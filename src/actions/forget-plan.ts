// What forgetting would remove, for the user to confirm.
import { isSharedByOthers } from '../export/share/status';
import { formatProjectPlace } from '../format/projects';
import { listOf } from '../format/text';
import { groupBy } from '../model/collections';
import { importedPerson } from '../model/imports';
import { baseName, isAbsolute, resolvePath } from '../model/paths';
import type { Totals } from '../model/totals';
import type { History } from '../queries/history';
import { RequestError } from '../model/request-error';
import { requireExactNames } from '../queries/filter-names';
import { select, type Filter, type Selected } from '../queries/selection';
import { findSession, viewOf } from '../queries/sessions';
import { totalsOf } from '../queries/totals';
import { cloneBeside } from '../readers/worktrees';

export interface ForgetTarget {
  readonly session?: string;
  readonly filter?: Filter;
  /** One project, exactly as a summary by project has it for a key. */
  readonly project?: string;
  /** A person, whose imports are to go. */
  readonly importOf?: string;
}

export type ForgetPlan = ReturnType<typeof planOf>;

function importsByPerson(history: History): Map<string, Selected[]> {
  const imported = [...history.rollups.values()].filter(({ origin }) => importedPerson(origin.home) !== null);
  return groupBy(imported, ({ origin }) => importedPerson(origin.home)!);
}

/** Whose imports history holds. */
export const imports = (history: History): { imports: { person: string; totals: Totals }[] } => ({
  imports: [...importsByPerson(history)].map(([person, sessions]) => ({ person, totals: totalsOf(sessions) })),
});

function importedFor(history: History, name: string): [person: string, sessions: Selected[]] {
  const all = [...importsByPerson(history)];
  const alike = all.filter(([person]) => person.toLowerCase() === name.toLowerCase());
  const found = alike.length === 1 ? alike[0] : alike.find(([person]) => person === name);
  if (found) return found;
  const known = all.length > 0 ? `There are imports of ${listOf(all.map(([person]) => person))}.` : 'There are none.';
  throw new RequestError(`History has no import of "${name}". ${known}`);
}

/** A name can stand for several projects, and for a teammate's sessions beside one's own. */
function requireOneOwner(history: History, typed: string, sessions: readonly Selected[]): void {
  const owners = groupBy(sessions, ({ origin }) => `${history.isTeammates(origin.home)} ${origin.project}`);
  const places = [...owners.values()].map(([first]) => formatProjectPlace(first!.origin.checkout));
  if (places.length > 1)
    throw new RequestError(
      `Nothing was forgotten, as "${typed}" names ${listOf(places.sort())}. Give a whole path, or add --person.`,
    );
}

/** As this can't be undone, a clone's path or name stands for that one folder, and not for all of its project. */
function withinNamed(history: History, typed: string | undefined, sessions: readonly Selected[]): readonly Selected[] {
  if (!typed) return sessions;
  if (isAbsolute(typed)) {
    const folder = resolvePath(typed);
    return sessions.filter(({ origin: { checkout } }) => checkout === folder || cloneBeside(checkout!) === folder);
  }
  const isTyped = (name: string) => name.toLowerCase() === resolvePath(typed).toLowerCase();
  const named = sessions.filter(({ origin: { project, checkout } }) => {
    const { name, folders } = history.projects.get(project)!;
    return isTyped(name) || isTyped(baseName(checkout!)) || !folders.map(baseName).some(isTyped);
  });
  requireOneOwner(history, typed, named);
  return named;
}

function chosenSessions(history: History, { session, filter = {}, project }: ForgetTarget): readonly Selected[] {
  requireExactNames(history, filter);
  const only = session === undefined ? undefined : findSession(history, session);
  const sessions = withinNamed(history, filter.project, select(history, filter, only).sessions);
  return project === undefined ? sessions : sessions.filter(({ origin }) => (origin.project ?? '') === project);
}

function planOf(history: History, selected: readonly Selected[], importOf: string | null) {
  const whole = selected.map(({ key }) => history.rollups.get(key)!);
  return {
    sessions: whole.map((one) => viewOf(history, one)),
    totals: totalsOf(whole),
    /** How many of the sessions also have calls outside the selection. A session goes whole. */
    reachingBeyond: selected.filter((one) => !one.whole).length,
    /** How many of them another machine shares. Only that one can take them out of the folder. */
    sharedByOthers: selected.filter(({ key }) => isSharedByOthers(history.store, key)).length,
    importOf,
  };
}

export function planForget(history: History, target: ForgetTarget): ForgetPlan {
  if (history.store.folder === null)
    throw new RequestError(
      'Nothing was forgotten, as no history is kept for these logs. To forget from your history, leave out --home, or name its folder with --store.',
    );
  const { session, filter = {}, project, importOf } = target;
  const isChosen = Object.values({ ...filter, session, exactProject: project }).some((value) => value !== undefined);
  if (importOf !== undefined && isChosen)
    throw new RequestError("--import removes all of a person's imports, and takes no session or filter.");
  if (importOf !== undefined) {
    const [person, sessions] = importedFor(history, importOf);
    return planOf(history, sessions, person);
  }
  if (!isChosen)
    throw new RequestError('Name a session, or choose with --project, --since, --until or another filter.');
  return planOf(history, chosenSessions(history, target), null);
}
