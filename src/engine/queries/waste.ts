import { wasteOf } from '../../analysis/findings';
import { descending, firstInOrder, groupBy } from '../../model/collections';
import type { Finding } from '../../model/finding';
import type { SessionKey } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import { stillProposed } from './dismissals';
import { dearestFirst, findingsIn, findingViews, type FindingView, type Found } from './findings';
import { select, type Filter } from './selection';
import { bucketsIn, costOf } from './summary';

export type { FindingView };

const MOST_FINDINGS_OF_A_SAVING = 20;

export interface WasteRequest {
  readonly filter?: Filter;
  readonly kinds?: readonly string[];
  readonly session?: SessionKey;
}

function selectFindings(history: History, { filter, kinds, session }: WasteRequest) {
  const selection = select(history, filter, session);
  const found = findingsIn(history, selection).filter(({ kind }) => !kinds || kinds.includes(kind));
  return { found, costUsd: costOf(bucketsIn(selection.sessions)) };
}

/** Findings, dearest first. In `wasteUsd` a dollar counts once, however many findings touch it. */
export function waste(history: History, request: WasteRequest): { findings: FindingView[]; wasteUsd: number | null } {
  const { found, costUsd } = selectFindings(history, request);
  const findings = findingViews(history, found);
  return { findings, wasteUsd: wasteOf(findings, costUsd) };
}

/** Findings of one kind about one subject. */
export interface Saving<F = FindingView> extends Pick<Finding, 'kind' | 'category' | 'subject' | 'costUsd'> {
  readonly count: number;
  /** The dearest of them. The first one's action serves for all. */
  readonly findings: readonly F[];
}

export function savingsOf(findings: readonly Found[], mostFindings: number): Saving<Found>[] {
  return [...groupBy(findings, ({ kind }) => kind).values()]
    .flatMap((ofKind) => [...groupBy(ofKind, ({ subject }) => subject).values()])
    .map((group) => {
      const dearest = firstInOrder(group, dearestFirst, mostFindings);
      const { kind, category, subject } = dearest[0]!;
      const costUsd = sumOf(group, (finding) => finding.costUsd);
      return { kind, category, subject, costUsd, count: group.length, findings: dearest };
    })
    .sort((a, b) => descending(a.costUsd, b.costUsd) || dearestFirst(a.findings[0]!, b.findings[0]!));
}

export const savingViews = (history: History, savings: readonly Saving<Found>[]): Saving[] =>
  savings.map((saving) => ({ ...saving, findings: findingViews(history, saving.findings) }));

/** Findings grouped by kind and subject, dearest first. */
export function savings(history: History, request: WasteRequest & { limit?: number }) {
  const { found, costUsd } = selectFindings(history, request);
  const groups = savingsOf(stillProposed(history, found), MOST_FINDINGS_OF_A_SAVING);
  const listed = savingViews(history, groups.slice(0, request.limit));
  return { savings: listed, total: groups.length, wasteUsd: wasteOf(found, costUsd) };
}
