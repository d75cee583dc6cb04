import { InvalidArgumentError, Option } from 'commander';
import { plainLine } from '../../../format/text';
import { plural } from '../../../format/units';
import type { Run } from '../../../prompts/judging';
import type { JudgingPlan, PlanRequest } from '../../../prompts/queries/plan';
import { planSummary, runSummary } from '../../../reports/prompts';
import { answering, type Context, type Output, type Register } from '../../command';
import { bold, COST_COLUMN, dim, page, table, textColumn } from '../../table';
import { idPrefix, namingColumns } from './columns';

const MOST = 1_000_000;
const INTERRUPTED = 130;
const NAME_A_JUDGE =
  'Name one with --judge MODEL --endpoint URL, or save one for later runs: turnmeter prompts use MODEL --endpoint URL';

interface Options extends Pick<PlanRequest, 'endpoint' | 'limit'> {
  readonly judge?: string[];
  readonly send?: boolean;
  readonly request?: boolean;
  readonly timeout?: number;
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > MOST)
    throw new InvalidArgumentError('It takes a whole number from 1 to a million.');
  return Number(text);
}

/** Follows a refusal with the command that lifts it. */
function withAdvice(plan: JudgingPlan): JudgingPlan {
  const hosts = plan.judges.flatMap(({ untrustedHost }) => untrustedHost ?? []);
  const advised = (problem: string) => {
    const host = hosts.find((each) => problem.includes(` ${each},`));
    return host === undefined ? problem : `${problem} To allow it: turnmeter prompts trust ${host}`;
  };
  return { ...plan, problems: plan.problems.map(advised) };
}

async function dryRun({ ask }: Context, plan: JudgingPlan, showsRequest = false): Promise<Output> {
  const { judges, clusters, problems } = plan;
  const fingerprints = judges.flatMap((each) => each.fingerprints);
  const request = showsRequest ? (await ask('judgeSample', { fingerprints }))?.text : undefined;
  const canSend = plan.calls > 0 && problems.length === 0;
  return {
    json: { ...plan, sent: 0, saved: 0, request },
    text: () =>
      page(
        clusters.length > 0 &&
          table<JudgingPlan['clusters'][number]>(
            [...namingColumns(clusters), COST_COLUMN, textColumn('Lacks', ({ lacks }) => lacks.join(', '))],
            clusters,
          ),
        [
          bold(planSummary(plan)),
          ...judges.map(({ model, fingerprints, destination }) =>
            plainLine(`${model}: ${plural(fingerprints.length, 'call')} to ${destination}`),
          ),
        ].join('\n'),
        judges.length === 0 && NAME_A_JUDGE,
        ...problems.map((problem) => `A run would stop: ${plainLine(problem)}`),
        request && `${bold('One of the requests')}\n\n${request.replace(/\S.*/g, plainLine).trimEnd()}`,
        dim(`This was a dry run, and nothing was sent.${canSend ? ' --request shows a request; --send sends.' : ''}`),
      ),
  };
}

async function send({ ask, engine }: Context, plan: JudgingPlan, timeout: number | undefined): Promise<Output> {
  const { runJudges } = await import('../../../prompts/judging');
  const isKept = engine.history.options.store !== null;
  const stop = new AbortController();
  const cancel = () => stop.abort();
  const onProgress = (model: string, { sent }: Run) => {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[KAsking ${plainLine(model)}: ${sent + 1} of ${plan.calls}`);
  };
  process.once('SIGINT', cancel);
  const problems = plan.judges.length === 0 ? [`There is no judge. ${NAME_A_JUDGE}`] : plan.problems;
  const options = { signal: stop.signal, timeoutMs: timeout && 1000 * timeout, onProgress };
  const run = await runJudges(ask, { ...plan, problems }, options).finally(() => {
    process.off('SIGINT', cancel);
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  });

  for (const { fingerprint, message } of run.failures)
    console.error(`turnmeter: on cluster ${idPrefix(fingerprint)}, ${plainLine(message)}`);
  if (run.cancelled || run.failures.length > 0) process.exitCode = run.cancelled ? INTERRUPTED : 1;
  const next =
    run.pending > 0
      ? 'Run this again for the rest.'
      : 'Next: `turnmeter prompts verdicts` and `turnmeter prompts tiers`.';
  return {
    json: run,
    text: () => page(runSummary(run), dim(isKept ? next : 'They are not kept: that takes --store.')),
  };
}

export const judge: Register = (group) =>
  group
    .command('judge')
    .description('list what the judges would be asked; with --send, ask them')
    .option('--send', 'send the requests')
    .addOption(new Option('--request', 'show one request whole: the first that holds your prompts').conflicts('send'))
    .option('--judge <model>', 'this judge in place of the listed ones; repeatable', (model, all: string[] = []) => [
      ...all,
      model,
    ])
    .option('--endpoint <url>', 'an OpenAI-compatible endpoint, such as http://localhost:11434/v1')
    .option('--limit <n>', 'make at most this many calls to each judge', count)
    .option('--timeout <seconds>', 'how long to wait for one answer (default: 180)', count)
    .action(
      answering(async (context, options: Options) => {
        const { judge: judges, endpoint, limit } = options;
        const plan = withAdvice(await context.ask('judgePlan', { filter: context.filter, judges, endpoint, limit }));
        return options.send ? send(context, plan, options.timeout) : dryRun(context, plan, options.request);
      }),
    );
