import { distinct } from '../model/collections';
import type { Finding } from '../model/finding';
import { modelOf, spendOf, type Session } from '../model/session';
import { addUsage, noUsage, packBucket, type PackedBucket, type Usage } from '../model/totals';
import { attributionOf } from './attribution';
import { ledgersOf } from './attribution/ledger';
import { packReceipt, type PackedReceipt } from './attribution/receipt';
import { standingOf, type Standing } from './attribution/standing';
import { contextRows, type ContextRow } from './context';
import { failureStreaks } from './detectors/streaks';
import { findingsOf, wasteOf } from './findings';
import { readingsOf, type Reading } from './limits/readings';
import { metricsOf, type Metrics } from './metrics';
import { qualityOf, type PackedTurn, type QualityRow } from './quality';
import { requestsOf, type SessionRequests } from './requests';
import { bucketsOf, usageOf } from './usage';

/** What every query filters by. */
export interface SessionUsage {
  readonly agent: string;
  readonly home: string;
  readonly project: string | null;
  readonly buckets: readonly PackedBucket[];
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
  readonly quality: QualityRow;
  readonly subagents: readonly SubagentRow[];
  /** The main thread's log. */
  readonly log: string | null;
}

/** All that everyday queries need of a session. Each part is stored apart, so a query loads only those it uses. */
export interface Rollup {
  readonly usage: SessionUsage;
  readonly limits: readonly Reading[];
  readonly row: SessionRow;
  readonly requests: SessionRequests;
  readonly findings: readonly Finding[];
  readonly context: readonly ContextRow[];
  readonly turns: readonly PackedTurn[];
  readonly receipt: PackedReceipt;
  readonly standing: Standing;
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
    usage: { agent: session.agent.id, home: session.home, project: session.project, buckets: buckets.map(packBucket) },
    limits: readingsOf(session),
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
      quality: quality.row,
      subagents: session.threads.slice(1).map(({ id, role, title, calls }) => {
        const { calls: count, costUsd } = usageOf(calls);
        return { thread: id, role, title, calls: count, costUsd };
      }),
      log: session.sources[0] ?? null,
    },
    requests: requestsOf(session),
    findings,
    context: contextRows(session.threads.flatMap((thread) => thread.artifacts)),
    turns: quality.turns,
    receipt: packReceipt(attributionOf(session, undefined, ledgers)),
    standing: standingOf(session, ledgers),
  };
}
