import { wasteOf } from '../../analysis/findings';
import { compareText, descending, firstInOrder, groupBy } from '../../model/collections';
import type { Finding } from '../../model/finding';
import type { SessionKey } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import { allFindings } from './attribution/findings';
import { stillProposed } from './dismissals';
import { select, type Filter, type Selection } from './selection';
import { totalsOf } from './summary';

export interface FindingView extends Finding {
  readonly sessionKey: SessionKey;
  readonly project: string | null;
}

export interface WasteRequest {
  readonly filter?: Filter;
  readonly kinds?: readonly string[];
  readonly session?: SessionKey;
}

export const dearestFirst = (a: Finding, b: Finding): number =>
  descending(a.costUsd, b.costUsd) || b.time - a.time || compareText(a.id, b.id);

/** With a team's history, copying every finding for every query would take most of its time. */
const views = new WeakMap<readonly Finding[], FindingView[]>();

function viewsOf(findings: readonly Finding[], sessionKey: SessionKey, project: string | null): FindingView[] {
  if (!views.has(findings))
    views.set(
      findings,
      findings.map((finding) => ({ ...finding, sessionKey, project })),
    );
  return views.get(findings)!;
}

/** In no particular order. */
export function findingsIn(history: History, selection: Selection): FindingView[] {
  const stored = allFindings(history);
  const found: FindingView[] = [];
  for (const { key, usage, whole } of selection.sessions) {
    for (const view of viewsOf(stored.get(key) ?? [], key, usage.project)) {
      if (whole || selection.includes(view.time, view.model)) found.push(view);
    }
  }
  return found;
}

/** Findings, dearest first. In `wasteUsd` a dollar counts once, however many findings touch it. */
export function waste(
  history: History,
  { filter, kinds, session }: WasteRequest,
): { findings: FindingView[]; wasteUsd: number | null } {
  const all = select(history, filter);
  const selection = session ? { ...all, sessions: all.sessions.filter(({ key }) => key === session) } : all;
  const findings = findingsIn(history, selection)
    .filter(({ kind }) => !kinds || kinds.includes(kind))
    .sort(dearestFirst);
  return { findings, wasteUsd: wasteOf(findings, totalsOf(selection.sessions).costUsd) };
}

/** Findings of one kind about one subject. */
export interface Saving extends Pick<Finding, 'kind' | 'category' | 'subject' | 'costUsd'> {
  readonly count: number;
  /** The dearest of them. The first one's action serves for all. */
  readonly findings: readonly FindingView[];
}

export function savingsOf(findings: readonly FindingView[], mostFindings: number): Saving[] {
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

/** Findings grouped by kind and subject, dearest first. */
export function savings(history: History, request: WasteRequest & { limit?: number }) {
  const { findings, wasteUsd } = waste(history, request);
  const groups = savingsOf(stillProposed(history, findings), 20);
  return { savings: groups.slice(0, request.limit), total: groups.length, wasteUsd };
}
