import { groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import type { Tables } from './tables';
import { ANSWERS, type Consensus, type Question, type Verdict } from './verdict';

/** What a verdict was given on. It counts for as long as both hashes are the present ones. */
export interface Subject {
  readonly fingerprint: string;
  readonly promptHash: string;
  readonly exemplarHash: string;
  /** Those whose words are in the exemplar. */
  readonly sessions: readonly SessionKey[];
}

export interface JudgeVerdict extends Verdict {
  readonly judge: string;
}

export interface Judgement extends Consensus {
  readonly verdicts: readonly JudgeVerdict[];
}

const QUESTIONS = Object.keys(ANSWERS) as Question[];

/** Returns false if the exemplar went while the judge thought: its words may be forgotten ones, and in the reason. */
export function putVerdict(
  tables: Tables,
  on: Subject,
  verdict: JudgeVerdict,
  time: number,
  durationMs: number,
): boolean {
  const standing = 'SELECT 1 FROM clusters WHERE fingerprint = ? AND exemplar_hash = ?';
  if (tables.all(standing, on.fingerprint, on.exemplarHash).length === 0) return false;
  const answers = QUESTIONS.flatMap((question) => [
    verdict[question],
    (ANSWERS[question] as readonly string[]).indexOf(verdict[question]),
  ]);
  const key = [on.fingerprint, on.promptHash, verdict.judge, on.exemplarHash];
  tables.put('verdicts', ...key, ...answers, verdict.reason, JSON.stringify(on.sessions), time, durationMs);
  // Whoever names a removed judge for a run wants its answers.
  tables.run('DELETE FROM judges WHERE judge = ? AND is_removed', verdict.judge);
  return true;
}

/** Its verdicts no longer count. They are kept, since they were paid for and it may be listed again. */
export const retireJudge = (tables: Tables, judge: string): void => tables.put('judges', judge, 1);

/** Takes in the settings' judges, and so notices one that was removed from the file by hand. */
export function noteJudges(tables: Tables, listed: readonly string[]): void {
  const known = tables
    .all<{ judge: string }>('SELECT judge FROM judges WHERE NOT is_removed')
    .map(({ judge }) => judge);
  for (const judge of known) if (!listed.includes(judge)) retireJudge(tables, judge);
  for (const judge of listed) if (!known.includes(judge)) tables.put('judges', judge, 0);
}

/** By fingerprint, as the views have them. */
export function judgementsIn(tables: Tables): Map<string, Judgement> {
  type Keyed<Row> = Row & { fingerprint: string };
  const verdicts = groupBy(
    tables.all<Keyed<JudgeVerdict>>(
      'SELECT fingerprint, judge, in_scope AS inScope, tier, activity, reason FROM current_verdicts ORDER BY judge',
    ),
    ({ fingerprint }) => fingerprint,
  );
  const rows = tables.all<Keyed<Omit<Consensus, 'split'> & Record<`${Question}Spread`, number>>>(
    `SELECT fingerprint, judges, in_scope AS inScope, tier, activity,
       in_scope_spread AS inScopeSpread, tier_spread AS tierSpread, activity_spread AS activitySpread FROM consensus`,
  );
  return new Map(
    rows.map((row) => {
      const { fingerprint, judges, inScope, tier, activity } = row;
      const split = QUESTIONS.filter((question) => row[`${question}Spread`] > 0);
      return [fingerprint, { judges, inScope, tier, activity, split, verdicts: verdicts.get(fingerprint)! }];
    }),
  );
}

/** How long each judge's answers have taken, on average. */
export const durationsIn = (tables: Tables): Map<string, number> =>
  new Map(
    tables
      .all<{ judge: string; ms: number }>('SELECT judge, avg(duration_ms) AS ms FROM verdicts GROUP BY judge')
      .map(({ judge, ms }) => [judge, ms]),
  );
