import type { Includes } from '../../analysis/context';
import { addDays, isDay, type Day } from '../../model/calendar';
import { baseName, resolvePath } from '../../model/paths';
import type { SessionKey } from '../../model/session';
import type { Bucket } from '../../model/totals';
import type { History } from '../history';
import { memoized, oncePer, Recent } from '../memo';
import { RequestError } from '../options';
import { cutTo, type Rollups, type Selected } from '../rollups';

/** A filter filters everything: calls, prompts, tool calls and findings alike. */
export interface Filter {
  /** Inclusive days (`2026-11-03`, `20261103`), or a span that ends today (`1d` is today alone, `7d`, `2w`). */
  readonly since?: string;
  readonly until?: string;
  readonly agent?: string;
  /** As the agent logged it. */
  readonly model?: string;
  /** A repository's root, or its last name. Empty for sessions with no project. */
  readonly project?: string;
  /** Empty for calls with no branch. */
  readonly branch?: string;
  readonly person?: string;
  /** Leaves out teammates' imports. */
  readonly own?: boolean;
  /** Only sessions that ran in one of these folders, or in a repository that one of them belongs to. */
  readonly folders?: readonly string[];
}

export type { Selected };

export interface Selection {
  readonly sessions: readonly Selected[];
  readonly since: Day | null;
  readonly until: Day | null;
  /** The part of the filter that can cut through a session. */
  readonly cut: { readonly from: number; readonly to: number; readonly model?: string; readonly branch?: string };
  /** Whether something within a selected session is selected too. */
  readonly includes: Includes;
}

const MOST_KEPT = 8;

function dayFrom(text: string | undefined, option: string, today: Day): Day | null {
  if (text === undefined) return null;
  const span = /^([1-9]\d{0,3})([dw])$/.exec(text);
  if (span) return addDays(today, 1 - Number(span[1]) * (span[2] === 'w' ? 7 : 1));
  const day = text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  if (!isDay(day))
    throw new RequestError(`--${option} takes a day (2026-11-03, 20261103) or a span (7d), not "${text}".`);
  return day;
}

function projectTest(wanted: string | undefined): (project: string | null) => boolean {
  if (wanted === undefined) return () => true;
  const path = resolvePath(wanted);
  const name = wanted.toLowerCase();
  return (project) => (project === null ? wanted === '' : project === path || baseName(project).toLowerCase() === name);
}

/** Tests what all of a session has in common. */
function sessionTest(history: History, { agent, person, own, project, folders }: Filter) {
  const [isProject, isInFolders] = [projectTest(project), folders ? history.workspaceTest(folders) : () => true];
  const isWantedProject = memoized((name: string | null) => isProject(name) && isInFolders(name));
  const isWantedHome = memoized(
    (home: string) =>
      (person === undefined || history.personOf(home) === person) && !(own && history.isTeammates(home)),
  );
  return ({ usage }: Selected) =>
    (agent === undefined || usage.agent === agent) && isWantedHome(usage.home) && isWantedProject(usage.project);
}

/** The buckets of a session that are selected, as objects. */
export const bucketsOf = ({ columns, buckets }: Selected): Bucket[] =>
  buckets.map((bucket) => columns.buckets.items.at(bucket));

function selectAnew(history: History, filter: Filter, today: Day, only: SessionKey | undefined): Selection {
  const { calendar, rollups } = history;
  const since = dayFrom(filter.since, 'since', today);
  const until = dayFrom(filter.until, 'until', today);
  if (since && until && since > until) throw new RequestError(`--since ${since} is after --until ${until}.`);
  const from = since ? calendar.startOf(since) : -Infinity;
  const to = until ? calendar.startOf(addDays(until, 1)) : Infinity;
  const cut = { from, to, model: filter.model, branch: filter.branch };
  const includes: Includes = (time, model, branch) =>
    time >= from &&
    time < to &&
    (cut.model === undefined || model === cut.model) &&
    (cut.branch === undefined || branch === undefined || (branch ?? '') === cut.branch);
  const canCut = (since ?? until ?? cut.model ?? cut.branch) !== undefined;
  const isWanted = sessionTest(history, filter);

  const sessions: Selected[] = [];
  function consider(session: Selected | undefined): void {
    if (!session || !isWanted(session)) return;
    const { time, model, branch } = session.columns.buckets.items;
    const buckets = canCut
      ? session.buckets.filter((bucket) => includes(time.at(bucket), model.at(bucket), branch.at(bucket)))
      : session.buckets;
    if (buckets.length > 0)
      sessions.push(buckets.length === session.buckets.length ? session : cutTo(session, buckets));
  }
  if (only === undefined) rollups.forEach(consider);
  else consider(rollups.get(only));
  return { sessions, since, until, cut, includes };
}

const selectionsOf = oncePer<Rollups, Recent<string, Selection>>(() => new Recent(MOST_KEPT));

/**
 * With `only`, no other session is selected. A view's queries all select the same, and get the same object for as
 * long as it is true, so what is made of it can be kept beside it.
 */
export function select(history: History, filter: Filter = {}, only?: SessionKey): Selection {
  const today = history.calendar.dayOf(history.now());
  const anew = () => selectAnew(history, filter, today, only);
  // Which repository a folder belongs to can change with no change to history.
  if (only !== undefined || filter.folders) return anew();
  return selectionsOf(history.rollups).entryOf(JSON.stringify([filter, today, history.store.people]), anew);
}
