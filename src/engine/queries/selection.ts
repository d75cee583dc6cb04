import type { SessionUsage } from '../../analysis/rollup';
import { addDays, isDay, type Day } from '../../model/calendar';
import { baseName, resolvePath } from '../../model/paths';
import type { SessionKey } from '../../model/session';
import { BUCKET_MS, unpackBucket, type Bucket } from '../../model/totals';
import type { History } from '../history';
import { RequestError } from '../options';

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

/** A session, and the part of its usage that a filter lets through. */
export interface Selected {
  readonly key: SessionKey;
  readonly usage: SessionUsage;
  readonly buckets: readonly Bucket[];
  /** Whether the filter lets all of it through. */
  readonly whole: boolean;
}

export interface Selection {
  readonly sessions: readonly Selected[];
  readonly since: Day | null;
  readonly until: Day | null;
  /** Whether something within a selected session is selected too. */
  includes(time: number, model: string, branch?: string | null): boolean;
}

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

/** Every view selects again at each change, and most sessions' rollups are the same as before. */
const unpacked = new WeakMap<SessionUsage, readonly Bucket[]>();

export function bucketsOf(usage: SessionUsage): readonly Bucket[] {
  let buckets = unpacked.get(usage);
  if (!buckets) unpacked.set(usage, (buckets = usage.buckets.map(unpackBucket)));
  return buckets;
}

export function select(history: History, filter: Filter = {}): Selection {
  const { calendar } = history;
  const today = calendar.dayOf(history.now());
  const since = dayFrom(filter.since, 'since', today);
  const until = dayFrom(filter.until, 'until', today);
  if (since && until && since > until) throw new RequestError(`--since ${since} is after --until ${until}.`);
  const from = since ? calendar.startOf(since) : -Infinity;
  const to = until ? calendar.startOf(addDays(until, 1)) : Infinity;
  const includes: Selection['includes'] = (time, model, branch) =>
    time >= from &&
    time < to &&
    (filter.model === undefined || model === filter.model) &&
    (filter.branch === undefined || branch === undefined || (branch ?? '') === filter.branch);
  const isProject = projectTest(filter.project);
  const isInFolders = filter.folders ? history.workspaceTest(filter.folders) : () => true;

  const sessions: Selected[] = [];
  for (const [key, usage] of history.rollups('usage')) {
    if (filter.agent !== undefined && usage.agent !== filter.agent) continue;
    if (filter.person !== undefined && history.personOf(usage.home) !== filter.person) continue;
    if (filter.own && history.isTeammates(usage.home)) continue;
    if (!isProject(usage.project) || !isInFolders(usage.project)) continue;
    const count = usage.buckets.reduce(
      (sum, packed) => sum + Number(includes(packed[0] * BUCKET_MS, packed[1], packed[2])),
      0,
    );
    if (count === 0) continue;
    const whole = count === usage.buckets.length;
    const all = bucketsOf(usage);
    sessions.push({
      key,
      usage,
      buckets: whole ? all : all.filter(({ time, model, branch }) => includes(time, model, branch)),
      whole,
    });
  }
  return { sessions, since, until, includes };
}
