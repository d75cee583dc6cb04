import { FINDING_VALUES, pageOf, type Paging } from './sorting';
import { descending, entryOf, groupBy, joined } from '../model/collections';
import { addCost, noCost, type Cost } from '../model/cost';
import { causeKey } from '../model/finding';
import { sumOf } from '../model/tokens';
import type { History } from './history';
import { costOfFindings, mostExpensiveFirst, findingsIn, foldingIn, wasteIn, type Found } from './findings';
import { periodsOf } from './periods';
import { select, type Filter } from './selection';
import { selectionCost } from './totals';
import { listedAmong, type Cause } from './waste';

export type WasteReport = ReturnType<typeof wasteReport>;
export type WasteKind = WasteReport['kinds'][number];
export type ListedFinding = ReturnType<typeof findingsOfCause>['findings'][number];

/** Enough to list a finding. Its session's diagnosis has the rest. */
function listingOf(history: History, found: Found) {
  const { id, kind, costUsd, time, session } = found;
  return {
    found,
    id,
    kind,
    message: found.sentence(history),
    costUsd,
    sessionKey: session.key,
    project: session.origin.project,
    projectLabel: history.projects.labelOf(session.origin.project),
    title: session.columns.row.title.at(session.at),
    wallClock: history.calendar.wallClock(time),
  };
}

/** A finding's waste lies in the periods of the calls that paid for it. */
function wasteByPeriod(findings: readonly Found[], keyOf: (time: number) => string): Map<string, Cost> {
  const sums = new Map<string, Cost>();
  for (const [{ columns, at }, own] of groupBy(findings, ({ session }) => session)) {
    const { time, unpricedCalls, partialCalls, mismatchedCalls, missingLogs } = columns.buckets.items;
    for (const [index, parts] of groupBy(
      joined(own, (found) => found.parts()),
      ({ bucket }) => bucket,
    )) {
      const bucket = columns.buckets.start(at) + index;
      addCost(entryOf(sums, keyOf(time.at(bucket)), noCost), {
        costUsd: sumOf(parts, ({ wasteUsd }) => wasteUsd),
        unpricedCalls: unpricedCalls.at(bucket),
        partialCalls: partialCalls.at(bucket),
        mismatchedCalls: mismatchedCalls.at(bucket),
        missingLogs: missingLogs.at(bucket),
      });
    }
  }
  return sums;
}

export function wasteReport(history: History, { filter }: { filter?: Filter }) {
  const selection = select(history, filter);
  const findings = findingsIn(history, selection);
  const { unit, periods, keyOf } = periodsOf(history, selection);
  const cost = selectionCost(selection);
  const waste = wasteIn(findings, cost);
  // A kind whose findings are partly waste and partly advice has a row for each.
  const kinds = [...groupBy(findings, ({ category }) => category).values()]
    .flatMap((part) => [...groupBy(part, ({ kind }) => kind).values()])
    .map((group) => {
      const byPeriod = wasteByPeriod(group[0]!.category === 'waste' ? group : [], keyOf);
      return {
        kind: group[0]!.kind,
        category: group[0]!.category,
        findings: group.length,
        sessions: group.filter(({ session }, i) => session !== group[i - 1]?.session).length,
        /** A dollar counts for one kind only, so the kinds add up to the whole. */
        wasteUsd: sumOf(group, ({ wasteUsd }) => wasteUsd),
        // What its findings show, which for advice is no saving.
        ...costOfFindings(group),
        costs: periods.map(({ key }) => byPeriod.get(key) ?? noCost()),
      };
    });
  return {
    waste,
    shareOfCost: waste.costUsd !== null && cost.costUsd ? waste.costUsd / cost.costUsd : null,
    unit,
    periods,
    kinds: kinds.sort((a, b) => descending(a.wasteUsd, b.wasteUsd) || descending(a.costUsd, b.costUsd)),
  };
}

export interface CauseRequest extends Paging {
  readonly filter?: Filter;
  readonly cause: Cause;
  readonly withFolded?: boolean;
}

/** One page of the findings beneath a cause. */
export function findingsOfCause(history: History, { filter, cause, withFolded, ...paging }: CauseRequest) {
  const foldingOf = foldingIn(history);
  const all = findingsIn(history, select(history, filter)).filter((found) => causeKey(found) === causeKey(cause));
  const wanted = withFolded ? all : listedAmong(all, foldingOf);
  const { sort = { column: 'costUsd', descending: true }, limit } = paging;
  const isByCost = sort.column === 'costUsd' && sort.descending;
  const candidates = isByCost ? wanted.toSorted(mostExpensiveFirst).slice(0, limit) : wanted;
  const page = pageOf(
    candidates.map((found) => listingOf(history, found)),
    FINDING_VALUES,
    paging,
  );
  return {
    findings: page.map(({ found, ...listing }) => ({
      ...listing,
      ...costOfFindings([found]),
      folded: foldingOf(found),
    })),
    total: wanted.length,
  };
}
