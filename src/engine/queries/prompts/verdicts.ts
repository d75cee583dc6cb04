// The two ends of one call to a judge. The wait between them is the door's, so that it holds up no other query.
import { distinct } from '../../../model/collections';
import { exemplarHash, exemplarOf, type Exemplar } from '../../../prompts/exemplar';
import { judgeRequest } from '../../../prompts/judges/request';
import { putVerdict, type JudgeVerdict, type Subject } from '../../../prompts/verdict-table';
import type { History } from '../../history';
import { RequestError } from '../../options';
import { analysisOf } from './analysis';
import { withTables } from './database';
import { exclusionTest, faultsIn } from './settings';

/** The text to send, or null if by now the cluster is gone or excluded, or this judge has answered on it. */
export async function requestFor(
  history: History,
  { fingerprint, judge }: { fingerprint: string; judge?: string },
): Promise<{ text: string; exemplar: Exemplar; subject: Subject } | null> {
  const [fault] = faultsIn(history, ['neverJudge']);
  if (fault) throw new RequestError(`${fault} Nothing is sent until that is mended.`);
  const { clusters, exemplars, judgements, prompt, promptHash } = await analysisOf(history);
  const cluster = clusters.find(({ identity }) => identity.fingerprint === fingerprint);
  if (!cluster || exclusionTest(history)(cluster.identity)) return null;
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

export async function saveVerdict(
  history: History,
  { subject, verdict, durationMs }: { subject: Subject; verdict: JudgeVerdict; durationMs: number },
): Promise<{ isSaved: boolean }> {
  const { result } = await withTables(history, (tables) =>
    putVerdict(tables, subject, verdict, history.now(), durationMs),
  );
  return { isSaved: result };
}
