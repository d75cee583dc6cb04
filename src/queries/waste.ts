import type { Finding, FindingKind } from '../analysis/detectors';
import { descending, groupBy } from '../model/collections';
import type { Cost } from '../model/cost';
import type { SessionKey } from '../model/session';
import type { History } from './history';
import {
  stillProposed,
  costOfFindings,
  mostExpensiveFirst,
  findingsIn,
  findingViews,
  wasteIn,
  type FindingView,
  type Found,
} from './findings';
import { select, type Filter } from './selection';
import { selectionCost } from './totals';

const MOST_FINDINGS_OF_A_GROUP = 20;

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

/** Findings of one kind about one subject. */
export interface FindingGroup<F = FindingView> extends Cost, Pick<Finding, 'kind' | 'category' | 'subject'> {
  readonly count: number;
  /** The most expensive of them. The first one's action serves for all. */
  readonly findings: readonly F[];
}

export function groupFindings(findings: readonly Found[], mostFindings: number): FindingGroup<Found>[] {
  return [...groupBy(findings, ({ kind }) => kind).values()]
    .flatMap((ofKind) => [...groupBy(ofKind, ({ cause }) => cause).values()])
    .map((group) => {
      const mostExpensive = group.toSorted(mostExpensiveFirst).slice(0, mostFindings);
      const { kind, category, cause: subject } = mostExpensive[0]!;
      return { kind, category, subject, ...costOfFindings(group), count: group.length, findings: mostExpensive };
    })
    .sort((a, b) => descending(a.costUsd, b.costUsd) || mostExpensiveFirst(a.findings[0]!, b.findings[0]!));
}

export const groupViews = (history: History, groups: readonly FindingGroup<Found>[]): FindingGroup[] =>
  groups.map((group) => ({ ...group, findings: findingViews(history, group.findings) }));

/** Findings grouped by kind and subject, most expensive first. */
export function findingGroups(history: History, request: WasteRequest & { limit?: number }) {
  const { found, waste } = selectFindings(history, request);
  const groups = groupFindings(stillProposed(history, found), MOST_FINDINGS_OF_A_GROUP);
  const listed = groupViews(history, groups.slice(0, request.limit));
  return { groups: listed, total: groups.length, wasteUsd: waste.costUsd, waste };
}
