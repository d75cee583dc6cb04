// Brings the stored clusters up to date with the requests.
import { hashText } from '../io/hash';
import type { Calendar, Day } from '../model/calendar';
import { entryOf, groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import { formerClusters, type Cluster } from './clusters';
import { exemplarHash, pickExemplar, rereadExemplar, type ExemplarPart, type Logs } from './exemplar';
import { figuresOf } from './requests';
import type { Tables } from './tables';

export interface Build {
  readonly clusters: readonly Cluster[];
  readonly calendar: Calendar;
  /** The first instant that is retained. */
  readonly from: number;
  readonly promptHash: string;
  readonly logs: Logs;
  readonly startsOver: boolean;
}

export type Built = Awaited<ReturnType<typeof build>>;

export const storedExemplars = (tables: Tables): Map<string, ExemplarPart[]> =>
  groupBy(
    tables.all<ExemplarPart & { fingerprint: string }>('SELECT * FROM exemplars ORDER BY rowid'),
    ({ fingerprint }) => fingerprint,
  );

function dropCluster(tables: Tables, fingerprint: string): void {
  for (const table of ['clusters', 'exemplars']) tables.run(`DELETE FROM ${table} WHERE fingerprint = ?`, fingerprint);
}

/** A cluster that was split or merged stays for its verdicts, until the words that they saw expire. */
function keptForVerdicts(tables: Tables, { clusters, from }: Build): Cluster[] {
  const judged = tables.all<{ fingerprint: string }>(
    `SELECT fingerprint FROM verdicts JOIN clusters USING (fingerprint, exemplar_hash)
     EXCEPT SELECT fingerprint FROM exemplars WHERE time < ?`,
    from,
  );
  const fingerprints = new Set(judged.map(({ fingerprint }) => fingerprint));
  return formerClusters(clusters, (fingerprint) => fingerprints.has(fingerprint));
}

/**
 * A cluster that has aged out takes its verdicts along. One that is gone for another reason, such as a renamed person,
 * may come back, so its verdicts wait until they have aged out themselves.
 */
function dropVanished(tables: Tables, job: Build): number {
  const { clusters, calendar, from } = job;
  const present = new Set([...clusters, ...keptForVerdicts(tables, job)].map(({ identity }) => identity.fingerprint));
  const vanished = tables
    .all<{ fingerprint: string; last: Day | null }>(
      `SELECT fingerprint, max(day) AS last
       FROM (SELECT fingerprint, day FROM cluster_days UNION ALL SELECT fingerprint, NULL FROM clusters) GROUP BY 1`,
    )
    .filter(({ fingerprint }) => !present.has(fingerprint));
  for (const { fingerprint, last } of vanished) {
    dropCluster(tables, fingerprint);
    if (last !== null && calendar.startOf(last) < from)
      tables.run('DELETE FROM verdicts WHERE fingerprint = ?', fingerprint);
  }
  return vanished.length;
}

function buildDays(tables: Tables, { clusters, calendar, startsOver }: Build): number {
  const days = new Map<Day, { requests: number; rows: (string | number | null)[][] }>();
  for (const { identity, requests: all } of clusters) {
    for (const [day, ofDay] of groupBy(all, ({ time }) => calendar.dayOf(time))) {
      const { requests, paired, calls, tokens, costUsd, unpricedCalls, models } = figuresOf(ofDay);
      const counts = [requests, paired, calls, tokens.input, tokens.cacheRead, tokens.cacheWrite, tokens.output];
      const byModel = JSON.stringify(Object.fromEntries(models.map((each) => [each.model, each.requests])));
      const entry = entryOf(days, day, () => ({ requests: 0, rows: [] }));
      entry.requests += requests;
      entry.rows.push([day, identity.fingerprint, ...counts, costUsd, unpricedCalls, byModel]);
    }
  }
  const digests = new Map([...days].map(([day, { rows }]) => [day, hashText(JSON.stringify(rows))]));
  for (const { day, digest } of tables.all<{ day: Day; digest: number }>('SELECT day, digest FROM days')) {
    if (!startsOver && digests.get(day) === digest) days.delete(day);
    else for (const table of ['days', 'cluster_days']) tables.run(`DELETE FROM ${table} WHERE day = ?`, day);
  }
  for (const [day, { requests, rows }] of days) {
    tables.put('days', day, requests, digests.get(day)!);
    for (const row of rows) tables.put('cluster_days', ...row);
  }
  return days.size;
}

async function buildExemplars(tables: Tables, { clusters, from, logs, startsOver }: Build): Promise<number> {
  const stored = storedExemplars(tables);
  const sizes = new Map(
    tables
      .all<{ fingerprint: string; size: number }>('SELECT fingerprint, exemplar_requests AS size FROM clusters')
      .map(({ fingerprint, size }) => [fingerprint, size]),
  );
  let picked = 0;
  for (const { identity, requests } of clusters) {
    const { fingerprint, project, person, agent, kind, opening } = identity;
    const old = stored.get(fingerprint) ?? [];
    const size = sizes.get(fingerprint);
    const mustGo = size === undefined || old.some(({ time }) => time < from);
    const isDue = mustGo || old.length === 0 || requests.length >= 2 * size;
    if (!isDue && !startsOver) continue;
    const parts = isDue ? await pickExemplar(logs, requests) : await rereadExemplar(logs, old);
    // With its logs gone, the one that there is stays.
    if (parts.length === 0 && !mustGo) continue;
    dropCluster(tables, fingerprint);
    const at = isDue ? requests.length : size;
    tables.put('clusters', fingerprint, project, person, agent, kind, opening, exemplarHash(parts), at);
    for (const part of parts)
      tables.put('exemplars', fingerprint, part.kind, part.text, part.session, part.time, part.source, part.position);
    if (isDue && parts.length > 0) picked++;
  }
  return picked;
}

export async function build(tables: Tables, job: Build) {
  if (tables.all('SELECT 1 FROM present WHERE prompt_hash = ?', job.promptHash).length === 0) {
    tables.run('DELETE FROM present');
    tables.put('present', job.promptHash);
  }
  const clustersDropped = dropVanished(tables, job);
  const built = { daysBuilt: buildDays(tables, job), exemplarsPicked: await buildExemplars(tables, job) };
  // A reason can quote the words that were judged, so one that no longer counts is not kept for longer than they are.
  tables.run(
    `DELETE FROM verdicts WHERE judged_at < ? AND (fingerprint, prompt_hash, exemplar_hash)
       NOT IN (SELECT fingerprint, prompt_hash, exemplar_hash FROM clusters, present)`,
    job.from,
  );
  return { ...built, clustersDropped };
}

/** Removes the exemplars that hold these sessions' words, and the verdicts that saw them. A build picks others. */
export function dropWordsOf(tables: Tables, isGone: (session: SessionKey) => boolean): void {
  const named = tables.all<{ session: SessionKey }>(
    'SELECT session FROM exemplars UNION SELECT value FROM verdicts, json_each(sessions)',
  );
  const keys = JSON.stringify(named.map(({ session }) => session).filter(isGone));
  const isForgotten = 'IN (SELECT value FROM json_each(?))';
  const quoting = `SELECT DISTINCT fingerprint FROM exemplars WHERE session ${isForgotten}`;
  for (const { fingerprint } of tables.all<{ fingerprint: string }>(quoting, keys)) dropCluster(tables, fingerprint);
  tables.run(`DELETE FROM verdicts WHERE EXISTS (SELECT 1 FROM json_each(sessions) WHERE value ${isForgotten})`, keys);
}
