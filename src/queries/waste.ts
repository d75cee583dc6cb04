import { isFindingKind, type FindingKind } from '../analysis/detectors';
import { descending, distinct, groupBy } from '../model/collections';
import { derivedCost, type Cost } from '../model/cost';
import { causeKey, type CauseOf, type Folded } from '../model/finding';
import type { SessionKey } from '../model/session';
import { sumOf } from '../model/tokens';
import { readSettings } from '../settings';
import type { History } from './history';
import {
  foldingIn,
  markOf,
  costOfFindings,
  mostExpensiveFirst,
  findingsIn,
  findingViews,
  wasteIn,
  type FindingView,
  type FoldingOf,
  type Found,
  type InProject,
} from './findings';
import { select, type Filter } from './selection';
import { selectionCost } from './totals';

const MOST_FINDINGS_OF_A_GROUP = 20;
const MOST_FOLDED = 100;
/** Waste that is small each time is a habit once it adds up to this, and to this share of the sessions that had it. */
const HABIT = { usd: 1, share: 0.02 };

export interface WasteRequest {
  readonly filter?: Filter;
  readonly kinds?: readonly FindingKind[];
  readonly session?: SessionKey;
}

function selectFindings(history: History, { filter, kinds, session }: WasteRequest) {
  const selection = select(history, filter, session);
  const found = findingsIn(history, selection).filter(({ kind }) => !kinds || kinds.includes(kind));
  return { found, waste: wasteIn(found, selectionCost(selection)) };
}

/** Findings, most expensive first. In `wasteUsd` a dollar counts once, however many findings touch it. */
export function waste(history: History, request: WasteRequest) {
  const { found, waste } = selectFindings(history, request);
  return { findings: findingViews(history, found), wasteUsd: waste.costUsd, waste };
}

export type Cause = CauseOf<FindingKind>;

/** All the findings of one cause, folded or not. Waste counts each dollar once, so causes add up to their kind. */
export interface FindingGroup<F = FindingView> extends Cost, Cause {
  /** What they are all about, if that is one thing. */
  readonly subject: string | null;
  readonly count: number;
  readonly sessions: number;
  /** How many of them are in projects where its kind is muted. They count in its figures all the same. */
  readonly muted: number;
  /** Those in which its kind is not muted. */
  readonly projects: readonly InProject[];
  /** How many are listed beneath it. With none, the whole group is folded. */
  readonly listed: number;
  /** The most expensive of those, or of all in a folded group. The first one's action serves for all. */
  readonly findings: readonly F[];
}

function isHabit(small: readonly Found[]): boolean {
  const usd = sumOf(small, ({ wasteUsd }) => wasteUsd) ?? 0;
  if (usd < HABIT.usd) return false;
  const sessions = distinct(small.map(({ session }) => session));
  return usd >= HABIT.share * (sumOf(sessions, ({ columns, at }) => columns.row.cost.costUsd.at(at)) ?? 0);
}

/** Those of one cause that are worth listing. */
export function listedAmong(group: readonly Found[], foldingOf: FoldingOf): Found[] {
  const shown = group.filter((found) => foldingOf(found) === null);
  if (shown.length > 0) return shown;
  const small = group.filter((found) => foldingOf(found) === 'small');
  return isHabit(small) ? small : [];
}

const inProject = ({ projects }: History, key: string | null): InProject => ({
  project: projects.keyNow(key),
  projectLabel: projects.labelOf(key),
});

function groupOf(
  history: History,
  group: readonly Found[],
  foldingOf: FoldingOf,
  mostFindings: number,
): FindingGroup<Found> {
  const { kind, category, cause, subject } = group[0]!;
  const listed = listedAmong(group, foldingOf);
  const cost = costOfFindings(group);
  const unmuted = group.filter((found) => foldingOf(found) !== 'muted');
  return {
    kind,
    category,
    cause,
    subject: group.every((found) => found.subject === subject) ? subject : null,
    ...(category === 'waste'
      ? derivedCost(
          cost,
          sumOf(group, ({ wasteUsd }) => wasteUsd),
        )
      : cost),
    count: group.length,
    sessions: new Set(group.map(({ session }) => session.key)).size,
    muted: group.length - unmuted.length,
    projects: distinct(unmuted.map(({ session }) => session.origin.project)).map((project) =>
      inProject(history, project),
    ),
    listed: listed.length,
    findings: (listed.length > 0 ? listed : group).toSorted(mostExpensiveFirst).slice(0, mostFindings),
  };
}

/** Folded groups go last. Before that, waste goes before advice, whose dollars are not all to be saved. */
const rankOf = ({ listed, category }: FindingGroup<Found>) => (listed > 0 ? 0 : 2) + Number(category === 'advice');

export const groupFindings = (
  history: History,
  findings: readonly Found[],
  foldingOf: FoldingOf,
  mostFindings: number,
): FindingGroup<Found>[] =>
  [...groupBy(findings, causeKey).values()]
    .map((group) => groupOf(history, group, foldingOf, mostFindings))
    .sort(
      (a, b) =>
        rankOf(a) - rankOf(b) || descending(a.costUsd, b.costUsd) || mostExpensiveFirst(a.findings[0]!, b.findings[0]!),
    );

export const groupViews = (
  history: History,
  groups: readonly FindingGroup<Found>[],
  foldingOf: FoldingOf,
): FindingGroup[] => groups.map((group) => ({ ...group, findings: findingViews(history, group.findings, foldingOf) }));

function unlistedAmong(findings: readonly Found[], foldingOf: FoldingOf): Found[] {
  const listed = new Set([...groupBy(findings, causeKey).values()].flatMap((group) => listedAmong(group, foldingOf)));
  return findings.filter((found) => !listed.has(found));
}

/** How many findings no group lists, by the reason. */
export type FoldedCounts = Record<Folded, number>;

export function foldedCounts(findings: readonly Found[], foldingOf: FoldingOf): FoldedCounts {
  const counts = { small: 0, 'no-action': 0, dismissed: 0, muted: 0 };
  for (const found of unlistedAmong(findings, foldingOf)) counts[foldingOf(found)!]++;
  return counts;
}

/** Findings by cause, most expensive first. */
export function findingGroups(history: History, request: WasteRequest & { limit?: number; withFolded?: boolean }) {
  const { found, waste } = selectFindings(history, request);
  const foldingOf = foldingIn(history);
  const groups = groupFindings(history, found, foldingOf, MOST_FINDINGS_OF_A_GROUP).filter(
    ({ listed }) => listed > 0 || request.withFolded,
  );
  return {
    groups: groupViews(history, groups.slice(0, request.limit), foldingOf),
    total: groups.length,
    folded: foldedCounts(found, foldingOf),
    wasteUsd: waste.costUsd,
    waste,
  };
}

/** The most expensive of the findings that no group lists. */
export function foldedFindings(history: History, request: WasteRequest): FindingView[] {
  const folded = unlistedAmong(selectFindings(history, request).found, foldingIn(history));
  return findingViews(history, folded.sort(mostExpensiveFirst).slice(0, MOST_FOLDED));
}

/** What the user has dismissed and muted, at any age. */
export function dismissals(history: History) {
  const { dismissedFindings, mutedFindings } = readSettings(history.options.store);
  const marks = new Set(dismissedFindings);
  const all = marks.size + mutedFindings.length > 0 ? findingsIn(history, select(history)) : [];
  return {
    dismissed: findingViews(
      history,
      all.filter(({ id }) => marks.has(markOf(id))),
    ),
    muted: mutedFindings.flatMap(({ kind, project }) => {
      const where = inProject(history, project);
      const count = all.filter((found) => found.kind === kind && found.session.origin.project === where.project).length;
      return isFindingKind(kind) ? { kind, ...where, count } : [];
    }),
  };
}
