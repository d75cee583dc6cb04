import { wasteOf } from '../../analysis/findings';
import { FINDING_VALUES, pageOf, type Paging } from '../../format/tables';
import { descending, firstInOrder, groupBy } from '../../model/collections';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import { periodsOf, type Period, type Unit } from './periods';
import { select, type Filter } from './selection';
import { totalsOf } from './summary';
import { dearestFirst, findingsIn, type FindingView } from './waste';

/** A kind whose findings are partly waste and partly advice has a row for each. */
export interface WasteKind {
  readonly kind: string;
  readonly category: FindingView['category'];
  readonly findings: number;
  readonly sessions: number;
  /** A dollar counts for one kind only, so the kinds add up to the whole. */
  readonly wasteUsd: number | null;
  /** What its findings show, which for advice is no saving. */
  readonly costUsd: number | null;
  /** In each of the report's `periods`. */
  readonly costs: readonly (number | null)[];
}

/** Enough to list a finding. Its session's diagnosis has the rest. */
export interface ListedFinding extends Pick<
  FindingView,
  'id' | 'kind' | 'message' | 'costUsd' | 'sessionKey' | 'project'
> {
  readonly title: string | null;
  readonly wallClock: number;
}

export interface WasteReport {
  readonly wasteUsd: number | null;
  readonly shareOfCost: number | null;
  readonly unit: Unit;
  readonly periods: readonly Period[];
  /** Dearest first. */
  readonly kinds: readonly WasteKind[];
  readonly findings: readonly ListedFinding[];
  /** How many findings there are to list. */
  readonly total: number;
}

export interface WasteReportRequest extends Paging {
  readonly filter?: Filter;
  /** These narrow the list alone, which by default holds all waste and no advice. */
  readonly kind?: string;
  readonly category?: FindingView['category'];
}

const wasteIn = (findings: readonly FindingView[] = []) => sumOf(findings, ({ wasteUsd }) => wasteUsd);

export function wasteReport(history: History, request: WasteReportRequest): WasteReport {
  const { filter, kind, category = 'waste', ...paging } = request;
  const selection = select(history, filter);
  const findings = findingsIn(history, selection);
  const { unit, periods, keyOf } = periodsOf(history, selection);
  const { costUsd } = totalsOf(selection.sessions);
  const wasteUsd = wasteOf(findings, costUsd);
  const rows = history.rollups('row');
  const kinds = [...groupBy(findings, ({ category }) => category).values()]
    .flatMap((part) => [...groupBy(part, ({ kind }) => kind).values()])
    .map((group): WasteKind => {
      const byPeriod = groupBy(group, ({ time }) => keyOf(time));
      return {
        kind: group[0]!.kind,
        category: group[0]!.category,
        findings: group.length,
        sessions: new Set(group.map(({ sessionKey }) => sessionKey)).size,
        wasteUsd: wasteIn(group),
        costUsd: sumOf(group, (finding) => finding.costUsd),
        costs: periods.map(({ key }) => wasteIn(byPeriod.get(key))),
      };
    });
  const wanted = findings.filter(
    (finding) => finding.category === category && (kind === undefined || finding.kind === kind),
  );
  // The usual order needs no more rows made than are shown.
  const isByCost = !paging.sort || (paging.sort.column === 'costUsd' && paging.sort.descending);
  const listed = (isByCost ? firstInOrder(wanted, dearestFirst, paging.limit) : wanted).map(
    ({ id, kind, message, costUsd, sessionKey, project, time }): ListedFinding => {
      const { title } = rows.get(sessionKey)!;
      return { id, kind, message, costUsd, sessionKey, project, title, wallClock: history.calendar.wallClock(time) };
    },
  );
  return {
    wasteUsd,
    shareOfCost: wasteUsd !== null && costUsd ? wasteUsd / costUsd : null,
    unit,
    periods,
    kinds: kinds.sort((a, b) => descending(a.wasteUsd, b.wasteUsd) || descending(a.costUsd, b.costUsd)),
    findings: pageOf(listed, FINDING_VALUES, paging),
    total: wanted.length,
  };
}
