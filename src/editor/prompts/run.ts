import * as vscode from 'vscode';
import { plainLine, truncate } from '../../format/text';
import { plural } from '../../format/units';
import { distinct } from '../../model/collections';
import { runJudges, type Run } from '../../prompts/judging';
import type { JudgingPlan } from '../../prompts/queries/plan';
import { planSummary, runSummary } from '../../reports/prompts';
import { withCancellableProgress } from '../dialogs';
import { literal } from '../literal';
import { inform, notify } from '../notices';
import { editorJudge } from './editor-judge';
import { addJudge, consentName, keyName } from './judges';
import type { PromptServices } from './preview';

const SAMPLE_LENGTH = 160;
const MOST_FAILURES_TOLD = 3;
const SEND = 'Send';
const SHOW = 'Show All Requests';

let isRunning = false;

/** Before the first request to a judge, shows a sample of what would be sent and asks for consent. */
async function hasConsent(
  { context: { globalState }, connection, preview }: PromptServices,
  plan: JudgingPlan,
): Promise<boolean> {
  const first = plan.judges.filter((judge) => judge.fingerprints.length > 0 && !globalState.get(consentName(judge)));
  if (first.length === 0) return true;
  const sample = await connection.ask('judgeSample', { fingerprints: first.flatMap((judge) => judge.fingerprints) });
  const samples = (sample?.quotes ?? []).map((text) => `“${truncate(plainLine(text), SAMPLE_LENGTH)}”`);
  // Consent is remembered only if the user saw their own prompts: not sample data, and not an empty sample.
  const isLasting = sample?.hasExemplar && !connection.isSample;
  const detail = [
    ...first.map(
      ({ model, fingerprints, destination }) =>
        `${model} gets ${plural(fingerprints.length, 'request')}, at ${destination}.`,
    ),
    "Each has fixed questions, a project's name, a cluster's figures, and the start of its instructions and of up to " +
      'three prompts. Secrets are masked where they are recognised.',
    samples.length > 0
      ? `One of them has text that begins:\n${samples.join('\n')}`
      : 'This time, none has any such text.',
    ...(connection.isSample ? ['This is sample data.'] : []),
    ...(isLasting ? ['You will not be asked again for these judges.'] : []),
  ].join('\n\n');
  const choice = await vscode.window.showWarningMessage(
    'Send samples of your prompts?',
    { modal: true, detail },
    SEND,
    SHOW,
  );
  if (choice === SHOW) await preview.show(plan);
  if (choice !== SEND) return false;
  if (isLasting) for (const judge of first) await globalState.update(consentName(judge), true);
  return true;
}

function runWithProgress({ context, connection }: PromptServices, plan: JudgingPlan): Thenable<Run> {
  const stop = new AbortController();
  return withCancellableProgress('Judging prompts', stop, (progress) =>
    runJudges(connection.ask, plan, {
      signal: stop.signal,
      editorJudge,
      storedKey: (judge) => context.secrets.get(keyName(judge)),
      onProgress(model, { sent }) {
        progress.report({
          message: literal(`${sent + 1} of ${plan.calls}, ${model}`),
          increment: sent && 100 / plan.calls,
        });
        connection.announceChange();
      },
    }),
  );
}

async function planAndRun(services: PromptServices): Promise<void> {
  const plan = await services.connection.ask('judgePlan', { filter: services.filter, inEditor: true });
  if (plan.problems.length > 0) throw new Error(`Nothing was sent. ${plan.problems.join(' ')}`);
  if (plan.judges.length === 0) return (await addJudge(services)) ? planAndRun(services) : undefined;
  if (plan.calls === 0) return inform(planSummary(plan));
  if (!(await hasConsent(services, plan))) return;

  const run = await runWithProgress(services, plan);
  const failures = distinct(run.failures.map(({ message }) => message)).slice(0, MOST_FAILURES_TOLD);
  const next = run.pending > 0 ? 'Send again for the rest.' : "The report's Prompts tab shows what to change.";
  notify({ message: [runSummary(run), ...failures, next].join(' '), isWarning: failures.length > 0 });
}

export async function sendToJudges(services: PromptServices): Promise<void> {
  if (isRunning) return inform('The judges are being asked already.');
  isRunning = true;
  try {
    await planAndRun(services);
  } finally {
    isRunning = false;
  }
}
