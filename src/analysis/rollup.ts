import { distinct } from '../model/collections';
import type { Finding } from '../model/finding';
import { modelOf, spendOf, type Session } from '../model/session';
import { addUsage, noUsage, type Bucket, type Usage } from '../model/totals';
import { ledgersOf } from './attribution/ledger';
import { breakdownOf, breakdownsByName, type Breakdown, type Share } from './breakdown';
import { failureStreaks } from './detectors/streaks';
import { findingsOf, wasteOf } from './findings';
import { readingsOf, type Reading } from './limits/readings';
import { metricsOf, type Metrics } from './metrics';
import { qualityOf, type QualityRow } from './quality';
import type { TurnRow } from './quality/turn-row';
import { requestsOf, type RequestRow } from './requests';
import { bucketsOf, usageOf } from './usage';

/** What every query filters by. */
export interface SessionUsage {
  readonly agent: string;
  readonly home: string;
  readonly project: string | null;
}

export interface SubagentRow {
  readonly thread: string;
  readonly role: string | null;
  readonly title: string | null;
  readonly calls: number;
  readonly costUsd: number | null;
}

/** A session's entry in the catalog. */
export interface SessionRow {
  readonly id: string;
  readonly title: string | null;
  readonly cwd: string | null;
  readonly branch: string | null;
  readonly parent: string | null;
  readonly models: readonly string[];
  readonly metrics: Metrics;
  readonly cost: Pick<Usage, 'costUsd' | 'creditsUsd' | 'unpricedCalls' | 'partialCalls'>;
  readonly endedAt: number;
  readonly wasteUsd: number | null;
  readonly findingCounts: Readonly<Record<string, number>>;
  readonly longestFailureStreak: number;
  readonly subagents: readonly SubagentRow[];
  /** The main thread's log. */
  readonly log: string | null;
}

/** All that everyday queries need of a session. It is stored in columns, so a query loads only the fields it uses. */
export interface Rollup {
  readonly usage: SessionUsage;
  readonly buckets: readonly Bucket[];
  readonly limits: readonly Reading[];
  readonly startedAt: number;
  readonly row: SessionRow;
  readonly quality: QualityRow;
  readonly requests: readonly RequestRow[];
  /** Their ids lack the session's key, which they all start with. */
  readonly findings: readonly Finding[];
  readonly turns: readonly TurnRow[];
  readonly breakdown: Breakdown;
  readonly shares: readonly Share[];
}

export function rollupOf(session: Session): Rollup {
  const buckets = bucketsOf(session);
  const usage = noUsage();
  for (const bucket of buckets) addUsage(usage, bucket);
  const { costUsd, creditsUsd, unpricedCalls, partialCalls } = usage;
  const ledgers = ledgersOf(session);
  const findings = findingsOf(session, ledgers);
  const quality = qualityOf(session, findings);
  const findingCounts: Record<string, number> = {};
  for (const { kind } of findings) findingCounts[kind] = (findingCounts[kind] ?? 0) + 1;

  return {
    usage: { agent: session.agent.id, home: session.home, project: session.project },
    buckets,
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
      cost: { costUsd, creditsUsd, unpricedCalls, partialCalls },
      endedAt: session.endedAt,
      wasteUsd: wasteOf(findings, costUsd),
      findingCounts,
      longestFailureStreak: session.threads
        .flatMap(failureStreaks)
        .reduce((most, { length }) => Math.max(most, length), 0),
      subagents: session.threads.slice(1).map(({ id, role, title, calls }) => {
        const { calls: count, costUsd } = usageOf(calls);
        return { thread: id, role, title, calls: count, costUsd };
      }),
      log: session.sources[0] ?? null,
    },
    requests: requestsOf(session),
    quality: quality.row,
    findings: findings.map((finding) => ({ ...finding, id: finding.id.slice(session.key.length) })),
    turns: quality.turns,
    breakdown: breakdownOf(session, undefined, ledgers),
    shares: breakdownsByName(session, buckets, ledgers),
  };
}
