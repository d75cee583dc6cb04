import { distinct, joined } from '../model/collections';
import { costOf, type Cost } from '../model/cost';
import { modelOf, spendOf, type Mismatch, type Session } from '../model/session';
import { addUsage, noUsage, type Bucket, type Usage } from '../model/totals';
import type { SessionTrace } from '../model/trace';
import type { PriceBook } from '../pricing';
import { ledgersOf } from './attribution/ledger';
import { perGrouping } from './attribution/receipt';
import { breakdownOf, breakdownsByName, type Breakdown, type NamedBreakdown } from './breakdown';
import type { Finding } from './detectors';
import { cacheUseOf, type CacheUse } from './detectors/cache-expired';
import { failureStreaks } from './detectors/streaks';
import { placedFindingsOf, wasteOf, type FindingPart } from './findings';
import { outlookOf, type Outlook } from './limits/next-prompt';
import { readingsOf, type LimitReading } from './limits/readings';
import { metricsOf, type Metrics } from './metrics';
import { missingSubagentsIn } from './missing';
import { qualityOf } from './quality';
import type { QualityRow } from './quality/assessment';
import { avoidableShareOf } from './quality/long-context';
import type { TurnPart, TurnRow } from './quality/turn-row';
import { turnPartsOf } from './quality/turns';
import { workOf } from './quality/work';
import { requestsOf, type RequestRow } from './requests';
import { traceOf } from './savings/trace';
import { bucketFinder, bucketsOf, nearestCall, usageOf } from './usage';

/** What every query filters by. */
export interface SessionOrigin {
  readonly agent: string;
  readonly home: string;
  readonly project: string | null;
}

export interface SubagentRow extends Readonly<Cost> {
  readonly thread: string;
  readonly role: string | null;
  readonly title: string | null;
  readonly calls: number;
}

/** The part of a session's row that needs no details. */
export interface TotalsRow {
  readonly id: string;
  readonly title: string | null;
  readonly cwd: string | null;
  readonly branch: string | null;
  readonly parent: string | null;
  readonly models: readonly string[];
  readonly metrics: Metrics;
  readonly cost: Cost & Pick<Usage, 'creditsUsd'>;
  readonly mismatch: Mismatch | null;
  readonly endedAt: number;
  readonly subagents: readonly SubagentRow[];
  /** The main thread's log. */
  readonly log: string | null;
}

/** A session's row in lists of sessions. */
export interface SessionRow extends TotalsRow {
  readonly wasteUsd: number | null;
  readonly findingCounts: Readonly<Record<string, number>>;
  readonly longestFailureStreak: number;
}

/** What assembling and pricing a session tell, with no ledger or detector. */
export interface SessionTotals {
  readonly origin: SessionOrigin;
  readonly address: Session['address'];
  readonly remote: Session['remote'];
  /** The addresses of the repositories that it pushed to, or named a pull request of. */
  readonly pushedTo: readonly string[];
  readonly buckets: readonly Bucket[];
  readonly segments: Session['segments'];
  readonly pullRequests: Session['pullRequests'];
  /** For each commit, the index of the bucket that it counts in. */
  readonly commitBuckets: readonly number[];
  readonly limits: readonly LimitReading[];
  readonly startedAt: number;
  readonly row: TotalsRow;
  /** The main thread's. */
  readonly outlook: Outlook;
}

/** A session's totals and details. It is stored in columns, so a query loads only the fields it uses. */
export interface Rollup extends SessionTotals {
  readonly row: SessionRow;
  readonly quality: QualityRow;
  readonly requests: readonly RequestRow[];
  /** Their ids lack the session's key, which they all start with. */
  readonly findings: readonly Finding[];
  /** Those of each finding, in the same order. */
  readonly findingParts: readonly (readonly FindingPart[])[];
  readonly cacheUse: CacheUse;
  /** Those that ran, and whose calls are in no log. */
  readonly missingSubagents: number;
  readonly turns: readonly TurnRow[];
  readonly turnParts: readonly TurnPart[];
  readonly breakdown: Breakdown;
  readonly namedBreakdowns: readonly NamedBreakdown[];
  readonly trace: SessionTrace;
}

/** Stands in for details that have not been made. Queries see it only where making them failed. */
const NO_DETAILS: Omit<Rollup, keyof SessionTotals> = {
  quality: {
    outcome: 'unknown',
    confidence: 'low',
    reason: 'not-analysed',
    editTurns: 0,
    oneShotTurns: 0,
    verifiedTurns: 0,
    isSettled: true,
    lost: null,
    avoidableShare: null,
  },
  requests: [],
  findings: [],
  findingParts: [],
  cacheUse: { lifeMs: null, longCacheSavingUsd: 0 },
  missingSubagents: 0,
  turns: [],
  turnParts: [],
  breakdown: {
    context: [],
    receipt: perGrouping(() => []),
    standing: { tokens: null, file: [], server: [], skill: [] },
  },
  namedBreakdowns: [],
  trace: { threads: [], compactions: [], textSizes: [], used: [] },
};

/** An amended commit is not counted again. */
function commitBucketsOf(session: Session, buckets: readonly Bucket[]): number[] {
  const calls = session.threads.flatMap((thread) =>
    thread.marks.filter(({ fact }) => fact.kind === 'commit').flatMap(({ call }) => nearestCall(thread, call) ?? []),
  );
  return calls.length === 0 ? [] : calls.map(bucketFinder(session, buckets));
}

/** A rollup that has only its totals. */
export function totalsRollupOf(session: Session): Rollup {
  const buckets = bucketsOf(session);
  const usage = noUsage();
  for (const bucket of buckets) addUsage(usage, bucket);
  return {
    origin: { agent: session.agent.id, home: session.home, project: session.project },
    address: session.address,
    remote: session.remote,
    pushedTo: distinct(joined(session.threads, ({ marks }) => marks).flatMap(({ fact }) => fact.repository ?? [])),
    buckets,
    segments: session.segments,
    pullRequests: session.pullRequests,
    commitBuckets: commitBucketsOf(session, buckets),
    limits: readingsOf(session),
    startedAt: session.startedAt,
    row: {
      id: session.id,
      title: session.title,
      cwd: session.cwd,
      branch: session.branch,
      parent: session.parent,
      models: distinct(spendOf(session).map(modelOf)),
      metrics: metricsOf(session, usage),
      cost: Object.assign(costOf(usage), { creditsUsd: usage.creditsUsd }),
      mismatch: session.mismatch,
      endedAt: session.endedAt,
      wasteUsd: null,
      findingCounts: {},
      longestFailureStreak: 0,
      subagents: session.threads.slice(1).map(({ id, role, title, calls }) => {
        const used = usageOf(calls, session);
        return { thread: id, role, title, calls: used.calls, ...costOf(used) };
      }),
      log: session.sources[0] ?? null,
    },
    outlook: outlookOf(session.threads[0]),
    ...NO_DETAILS,
  };
}

export function withDetails(session: Session, totals: SessionTotals, prices: PriceBook): Rollup {
  const { buckets, row } = totals;
  const bucketOf = bucketFinder(session, buckets);
  const ledgers = ledgersOf(session);
  const placed = placedFindingsOf(session, ledgers, bucketOf);
  const findings = placed.map(({ finding }) => finding);
  const work = workOf(session);
  const trace = traceOf(session);
  const quality = qualityOf(session, findings, work, avoidableShareOf(session, trace, prices));
  const findingCounts: Record<string, number> = {};
  for (const { kind } of findings) findingCounts[kind] = (findingCounts[kind] ?? 0) + 1;
  const streaks = session.threads.flatMap(failureStreaks);

  return {
    ...totals,
    row: {
      ...row,
      wasteUsd: wasteOf(findings, row.cost.costUsd),
      findingCounts,
      longestFailureStreak: streaks.reduce((most, { length }) => Math.max(most, length), 0),
    },
    requests: requestsOf(session, work),
    quality: quality.row,
    findings: findings.map((finding) => ({ ...finding, id: finding.id.slice(session.key.length) })),
    findingParts: placed.map(({ parts }) => parts),
    cacheUse: cacheUseOf(ledgers[0]!),
    missingSubagents: missingSubagentsIn(session),
    turns: quality.turns,
    turnParts: turnPartsOf(session, work, quality.turns, bucketOf),
    breakdown: breakdownOf(session, undefined, ledgers),
    namedBreakdowns: breakdownsByName(session, buckets, ledgers),
    trace,
  };
}
