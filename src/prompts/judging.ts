// A run of the judges. It runs in the door that started it, and asks the engine only for each request and to save.
import type { Asking } from '../model/ask';
import { endpointJudge } from './judges/endpoint';
import { JudgeError, type Judge } from './judges/judge';
import { withRetries, type WaitOptions } from './judges/retries';
import { shortened, verdictIn } from './judges/reply';
import type { Transport } from './judges/transport';
import { RequestError } from '../model/request-error';
import type { JudgingPlan, PlannedJudge } from './queries/plan';
import type { requestFor, saveVerdict } from './queries/verdicts';

const KEY_VARIABLE = 'TURNMETER_JUDGE_KEY';
/** A local model may have to be loaded first. */
const DEFAULT_TIMEOUT_MS = 180_000;
/** One request can trip a server. When several in a row do, it is the server. */
const MOST_BUSY_IN_A_ROW = 2;

export interface Failure {
  readonly judge: string;
  readonly fingerprint: string;
  /** A whole sentence. */
  readonly message: string;
}

export interface Run {
  /** The verdicts that are still lacking. */
  pending: number;
  sent: number;
  saved: number;
  readonly failures: Failure[];
  cancelled: boolean;
}

export interface RunOptions extends Partial<WaitOptions> {
  /** Makes a judge of one of the editor's models. */
  readonly editorJudge?: (model: string) => Judge;
  /** A key from the editor's secret storage. It goes before the environment's. */
  readonly storedKey?: (judge: PlannedJudge) => PromiseLike<string | undefined>;
  readonly transport?: Transport;
  /** Before each call. */
  readonly onProgress?: (judge: string, run: Readonly<Run>) => void;
}

const sentenceOf = (model: string, error: unknown) =>
  `${model} ${error instanceof JudgeError ? error.message : `failed: ${shortened((error as Error).message)}`}`;

async function judgeOf(planned: PlannedJudge, plan: JudgingPlan, options: RunOptions): Promise<Judge> {
  const { model, endpoint, keyVariable } = planned;
  if (endpoint === undefined) return options.editorJudge!(model);
  const key = (await options.storedKey?.(planned)) ?? process.env[keyVariable ?? KEY_VARIABLE];
  return endpointJudge({ model, endpoint, key, trustedHosts: plan.trustedHosts, transport: options.transport });
}

function refuse(problems: readonly string[]): void {
  if (problems.length > 0) throw new RequestError(`Nothing was sent. ${problems.join(' ')}`);
}

/** Sends what a plan lists, one request at a time, and saves each answer at once. */
export async function runJudges(
  ask: Asking<{ judgeRequest: typeof requestFor; saveVerdict: typeof saveVerdict }>,
  plan: JudgingPlan,
  options: RunOptions = {},
): Promise<Run> {
  const { signal = new AbortController().signal, timeoutMs = DEFAULT_TIMEOUT_MS, onProgress } = options;
  const waiting = { signal, timeoutMs };
  const run: Run = { pending: plan.pending, sent: 0, saved: 0, failures: [], cancelled: false };
  refuse(plan.problems);
  if (plan.calls === 0) return run;

  async function askInTurn({ model, fingerprints }: PlannedJudge, judge: Judge): Promise<void> {
    let busyInARow = 0;
    for (const fingerprint of fingerprints) {
      const request = await ask('judgeRequest', { fingerprint, judge: model });
      if (signal.aborted) return;
      if (!request) {
        run.pending--;
        continue;
      }
      onProgress?.(model, run);
      run.sent++;
      const start = Date.now();
      let verdict;
      try {
        verdict = { judge: model, ...verdictIn(await withRetries((end) => judge.ask(request.text, end), waiting)) };
        busyInARow = 0;
      } catch (error) {
        if (signal.aborted) return;
        const trouble = error instanceof JudgeError ? error.trouble : 'stop';
        busyInARow = trouble === 'busy' ? busyInARow + 1 : 0;
        const stops = trouble === 'stop' || busyInARow === MOST_BUSY_IN_A_ROW;
        const message = sentenceOf(model, error) + (stops ? ' It was asked nothing more.' : '');
        run.failures.push({ judge: model, fingerprint, message });
        if (stops) return;
        continue;
      }
      const { isSaved } = await ask('saveVerdict', {
        subject: request.subject,
        verdict,
        durationMs: Date.now() - start,
      });
      if (!isSaved) continue;
      run.saved++;
      run.pending--;
    }
  }

  const judges = await Promise.all(plan.judges.map((planned) => judgeOf(planned, plan, options)));
  const unknown: string[] = [];
  for (const [i, judge] of judges.entries())
    await withRetries((end) => judge.check(end), waiting).catch((error) =>
      unknown.push(sentenceOf(plan.judges[i]!.model, error)),
    );
  if (!signal.aborted) refuse(unknown);
  for (const [i, judge] of judges.entries()) if (!signal.aborted) await askInTurn(plan.judges[i]!, judge);
  return { ...run, cancelled: signal.aborted };
}
