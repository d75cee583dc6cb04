import type { Includes } from '../analysis/context';
import { addDays, isDay, type Day } from '../model/calendar';
import type { Id } from '../model/facts';
import type { SessionKey } from '../model/session';
import type { Bucket } from '../model/totals';
import type { History, TotalsHistory } from './history';
import { memoized, oncePer, Recent } from '../model/memo';
import { RequestError } from '../model/request-error';
import { cutTo, faultsIn, type Rollups, type Selected, type SelectedTotals } from '../rollups';
import { type Named, valuesMeant } from './filter-names';

/** A filter filters everything: calls, prompts, tool calls and findings alike. Its names need not be exact. */
export interface Filter {
  /** Inclusive days (`2026-11-03`, `20261103`), or a span that ends today (`1d` is today alone, `7d`, `2w`). */
  readonly since?: string;
  readonly until?: string;
  readonly agent?: string;
  readonly model?: string;
  /** A project's name or label, or the folder or address of any of its clones. Empty for sessions with no project. */
  readonly project?: string;
  /** Empty for calls with no branch. */
  readonly branch?: string;
  /** A pull request's key, its address or its number. `(none)` for the calls that belong to none. */
  readonly pr?: string;
  readonly person?: string;
  /** Leaves out teammates' imports. */
  readonly own?: boolean;
  /** Only sessions that ran in one of these folders, or in a repository that one of them belongs to. */
  readonly folders?: readonly string[];
}

export type { Selected, SelectedTotals };

export interface Selection<S = Selected> {
  readonly sessions: readonly S[];
  readonly since: Day | null;
  readonly until: Day | null;
  /** The part of the filter that can cut through a session. */
  readonly cut: {
    readonly from: number;
    readonly to: number;
    readonly model?: readonly string[];
    readonly branch?: readonly string[];
    /** The keys of pull requests, and all segments of those. */
    readonly pr?: readonly string[];
    readonly segments?: readonly Id[];
  };
  /** Whether something within a selected session is selected too. */
  readonly includes: Includes;
  /** Logs that could not be read, and that may hold calls which the filter would let through. */
  readonly unreadable: readonly UnreadableLog[];
  /** Under a filter for a branch, the calls that name none, and that it would otherwise let through. */
  readonly unbranched: readonly S[];
}

export interface UnreadableLog {
  readonly agent: string;
  /** Null where it isn't known, as is the next. */
  readonly home: string | null;
  /** It holds no later call. */
  readonly modifiedAt: number | null;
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

export function unreadableLogsIn({ unreadable, found, store }: TotalsHistory): UnreadableLog[] {
  function logAt(path: string, agent: string): UnreadableLog {
    const source = found.sources.get(path);
    return { agent, home: source?.home ?? null, modifiedAt: source?.modifiedAt ?? null };
  }
  return [
    ...[...unreadable.keys()]
      .flatMap((path) => found.sources.get(path) ?? [])
      .map(({ path, agent }) => logAt(path, agent)),
    ...found.failures.map(({ source, agent }) => logAt(source, agent)),
    ...faultsIn(store.rollupPacks)
      .filter(({ hasTotals }) => !hasTotals)
      .map(({ key, source }) => logAt(source, key.slice(0, key.indexOf(':')))),
  ];
}

/** Undefined lets all through. */
const isAmong = (values: readonly string[] | undefined, value: string | null) =>
  !values || values.includes(value ?? '');

/** The buckets of a session that are selected, as objects. */
export const bucketsOf = ({ columns, buckets }: SelectedTotals): Bucket[] =>
  buckets.map((bucket) => columns.buckets.items.at(bucket));

function selectAnew<S extends SelectedTotals>(
  history: History<S>,
  rollups: Rollups<S>,
  filter: Filter,
  today: Day,
  only: SessionKey | undefined,
  unreadable: readonly UnreadableLog[],
): Selection<S> {
  const { calendar } = history;
  const since = dayFrom(filter.since, 'since', today);
  const until = dayFrom(filter.until, 'until', today);
  if (since && until && since > until) throw new RequestError(`--since ${since} is after --until ${until}.`);
  const from = since ? calendar.startOf(since) : -Infinity;
  const to = until ? calendar.startOf(addDays(until, 1)) : Infinity;
  const meant = (name: Named) => (filter[name] === undefined ? undefined : valuesMeant(history, name, filter[name]));
  const [agents, people, projects] = [meant('agent'), meant('person'), meant('project')];
  const pr = meant('pr');
  const cut = {
    from,
    to,
    model: meant('model'),
    branch: meant('branch'),
    pr,
    segments: pr && history.pullRequests.segmentsOf(pr),
  };
  const segments = cut.segments && new Set(cut.segments);
  const includesOn =
    (branches: readonly string[] | undefined): Includes =>
    (time, model, branch, segment) =>
      time >= from &&
      time < to &&
      isAmong(cut.model, model) &&
      isAmong(branches, branch) &&
      (!segments || segments.has(segment));
  const canCut = (since ?? until ?? cut.model ?? cut.branch ?? pr) !== undefined;

  const isInFolders = filter.folders ? history.workspaceTest(filter.folders) : () => true;
  const isWantedProject = memoized((project: string | null) => isAmong(projects, project) && isInFolders(project));
  const isWantedHome = memoized(
    (home: string) =>
      (!people || people.includes(history.personOf(home))) && !(filter.own && history.isTeammates(home)),
  );

  function sessionsWith(includes: Includes): S[] {
    const sessions: S[] = [];
    function consider(session: S | undefined): void {
      if (!session) return;
      const { agent, home, project } = session.origin;
      if (!isAmong(agents, agent) || !isWantedHome(home) || !isWantedProject(project)) return;
      const { time, model, branch, segment } = session.columns.buckets.items;
      const buckets = canCut
        ? session.buckets.filter((bucket) =>
            includes(time.at(bucket), model.at(bucket), branch.at(bucket), segment.at(bucket)),
          )
        : session.buckets;
      if (buckets.length > 0)
        sessions.push(buckets.length === session.buckets.length ? session : cutTo(session, buckets));
    }
    if (only === undefined) rollups.forEach(consider);
    else consider(rollups.get(only));
    return sessions;
  }

  /** A branch belongs to a project: to the one that the filter names, else to those in which it was seen. */
  function unbranchedBeside(sessions: readonly S[]): S[] {
    const seenIn = new Set(sessions.map(({ origin }) => origin.project));
    return sessionsWith(includesOn([''])).filter(
      ({ origin }) => projects || filter.folders || seenIn.has(origin.project),
    );
  }

  const mayHoldAny = ({ agent, home, modifiedAt }: UnreadableLog) =>
    isAmong(agents, agent) && (home === null || isWantedHome(home)) && (modifiedAt === null || modifiedAt >= from);

  const includes = includesOn(cut.branch);
  const sessions = sessionsWith(includes);
  return {
    sessions,
    since,
    until,
    cut,
    includes,
    unreadable: unreadable.filter(mayHoldAny),
    unbranched: filter.branch ? unbranchedBeside(sessions) : [],
  };
}

const selectionsOf = oncePer<Rollups<SelectedTotals>, Recent<string, unknown>>(() => new Recent(MOST_KEPT));

/**
 * With `only`, no other session is selected. A view's queries all select the same, and get the same object for as
 * long as it is true, so what is made of it can be kept beside it.
 */
export function select<S extends SelectedTotals>(
  history: History<S>,
  filter: Filter = {},
  only?: SessionKey,
  rollups: Rollups<S> = history.rollups,
): Selection<S> {
  const today = history.calendar.dayOf(history.now());
  const unreadable = only === undefined ? unreadableLogsIn(history) : [];
  const anew = () => selectAnew(history, rollups, filter, today, only, unreadable);
  // Which repository a folder belongs to can change with no change to history.
  if (only !== undefined || filter.folders) return anew();
  const key = JSON.stringify([filter, today, history.timeZone, history.store.people, unreadable]);
  return selectionsOf(rollups).entryOf(key, anew) as Selection<S>;
}
