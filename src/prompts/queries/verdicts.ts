// The two ends of one call to a judge. The wait between them is the door's, so that it holds up no other query.
import { distinct } from '../../model/collections';
import { maskSecrets } from '../../model/secrets';
import { exemplarHash, exemplarOf } from '../exemplar';
import { judgeRequest } from '../judges/request';
import { putVerdict, retireJudge, type JudgeVerdict, type Subject } from '../verdict-table';
import type { History } from '../../queries/history';
import { RequestError } from '../../model/request-error';
import { analysisOf } from './analysis';
import { databaseStamp, withTables } from './database';
import { exclusionTest, settingFaults } from './settings';

/** The text to send, or null if by now the cluster is gone or excluded, or this judge has answered on it. */
export async function requestFor(history: History, { fingerprint, judge }: { fingerprint: string; judge?: string }) {
  const [fault] = settingFaults(history, ['neverJudge']);
  if (fault) throw new RequestError(`${fault} Nothing is sent until that is mended.`);
  const { clusters, exemplars, judgements, prompt, promptHash } = await analysisOf(history);
  const cluster = clusters.find(({ identity }) => identity.fingerprint === fingerprint);
  if (!cluster || exclusionTest(history)(cluster)) return null;
  if (judgements.get(fingerprint)?.verdicts.some((verdict) => verdict.judge === judge)) return null;
  const parts = exemplars.get(fingerprint) ?? [];
  const sessions = distinct(parts.map(({ session }) => session));
  const exemplar = exemplarOf(parts);
  return {
    text: judgeRequest(prompt, cluster, exemplar),
    exemplar,
    subject: { fingerprint, promptHash, exemplarHash: exemplarHash(parts), sessions },
  };
}

/**
 * Of the requests about these clusters, the first among those that tell the most. It is what a user should see.
 * `quotes` are what it has from logs: an exemplar's instructions and prompts or, as of an imported cluster, at most an
 * opening.
 */
export async function judgeSample(history: History, { fingerprints }: { fingerprints: readonly string[] }) {
  const { clusters, exemplars } = await analysisOf(history);
  const openings = new Map(clusters.map(({ identity }) => [identity.fingerprint, identity.opening]));
  const fingerprint =
    fingerprints.find((each) => exemplars.get(each)?.length) ??
    fingerprints.find((each) => openings.get(each)) ??
    fingerprints[0];
  const request = fingerprint === undefined ? null : await requestFor(history, { fingerprint });
  if (!request) return null;
  const { instructions, prompts } = request.exemplar;
  const texts = instructions === null ? prompts : [instructions, ...prompts];
  if (texts.length > 0) return { text: request.text, quotes: texts, hasExemplar: true };
  const opening = openings.get(request.subject.fingerprint);
  return { text: request.text, quotes: opening ? [maskSecrets(opening)] : [], hasExemplar: false };
}

export async function saveVerdict(
  history: History,
  { subject, verdict, durationMs }: { subject: Subject; verdict: JudgeVerdict; durationMs: number },
): Promise<{ isSaved: boolean }> {
  const { result } = await withTables(history, (tables) =>
    putVerdict(tables, subject, verdict, history.now(), durationMs),
  );
  return { isSaved: result };
}

/** For a judge that the user has removed, whether or not an analysis has ever seen it listed. */
export async function setVerdictsAside(history: History, judge: string): Promise<void> {
  if (databaseStamp(history) !== undefined) await withTables(history, (tables) => retireJudge(tables, judge));
}
