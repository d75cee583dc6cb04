import { wasteOf } from '../../analysis/findings';
import { FINDING_VALUES, pageOf, type Paging } from '../../format/tables';
import { descending, firstInOrder, groupBy } from '../../model/collections';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import { dearestFirst, findingsIn, type FindingView, type Found } from './findings';
import { periodsOf, type Period, type Unit } from './periods';
import { select, type Filter } from './selection';
import { bucketsIn, costOf } from './summary';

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

/** A finding that may get a place in the list. Until it does, only what the list is sorted by is read. */
class Listing implements ListedFinding {
  constructor(
    private readonly history: History,
    private readonly found: Found,
  ) {}

  get id() {
    return this.found.id;
  }

  get kind() {
    return this.found.kind;
  }

  get costUsd() {
    return this.found.costUsd;
  }

  get message() {
    return this.found.sentence(this.history);
  }

  get sessionKey() {
    return this.found.session.key;
  }

  get project() {
    return this.found.session.usage.project;
  }

  get title() {
    return this.found.session.columns.row.title.at(this.found.session.at);
  }

  get wallClock() {
    return this.history.calendar.wallClock(this.found.time);
  }
}

const wasteIn = (findings: readonly Found[] = []) => sumOf(findings, ({ wasteUsd }) => wasteUsd);

export function wasteReport(history: History, request: WasteReportRequest): WasteReport {
  const { filter, kind, category = 'waste', ...paging } = request;
  const selection = select(history, filter);
  const findings = findingsIn(history, selection);
  const { unit, periods, keyOf } = periodsOf(history, selection);
  const costUsd = costOf(bucketsIn(selection.sessions));
  const wasteUsd = wasteOf(findings, costUsd);
  const kinds = [...groupBy(findings, ({ category }) => category).values()]
    .flatMap((part) => [...groupBy(part, ({ kind }) => kind).values()])
    .map((group): WasteKind => {
      const byPeriod = groupBy(group, ({ time }) => keyOf(time));
      return {
        kind: group[0]!.kind,
        category: group[0]!.category,
        findings: group.length,
        sessions: group.filter(({ session }, i) => session !== group[i - 1]?.session).length,
        wasteUsd: wasteIn(group),
        costUsd: sumOf(group, (finding) => finding.costUsd),
        costs: periods.map(({ key }) => wasteIn(byPeriod.get(key))),
      };
    });
  const wanted = findings.filter(
    (finding) => finding.category === category && (kind === undefined || finding.kind === kind),
  );
  const byCost = { column: 'costUsd', descending: true };
  const { column, descending: isDescending } = paging.sort ?? byCost;
  const page =
    column === byCost.column && isDescending
      ? firstInOrder(wanted, dearestFirst, paging.limit).map((found) => new Listing(history, found))
      : pageOf(
          wanted.map((found) => new Listing(history, found)),
          FINDING_VALUES,
          paging,
        );
  return {
    wasteUsd,
    shareOfCost: wasteUsd !== null && costUsd ? wasteUsd / costUsd : null,
    unit,
    periods,
    kinds: kinds.sort((a, b) => descending(a.wasteUsd, b.wasteUsd) || descending(a.costUsd, b.costUsd)),
    findings: page.map(({ id, kind, message, costUsd, sessionKey, project, title, wallClock }) => ({
      id,
      kind,
      message,
      costUsd,
      sessionKey,
      project,
      title,
      wallClock,
    })),
    total: wanted.length,
  };
}
