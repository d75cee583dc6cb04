import { RequestError } from '../../engine/options';
import type { Diagnosis } from '../../engine/queries/diagnose';
import type { FindingView } from '../../engine/queries/waste';
import { contextMarkdown } from '../../format/context-table';
import { formatSubagent, sessionFacts } from '../../format/diagnosis';
import { formatFindingKind } from '../../format/findings';
import { METRICS, type MetricFormat } from '../../format/metrics';
import { plainLine } from '../../format/text';
import { API_PRICES_NOTE, formatCount, formatTitle, formatUsd } from '../../format/units';
import type { Context, Register } from '../command';
import { bold, dim, page, table } from '../table';

function findingText({ kind, costUsd, message, action }: FindingView): string {
  const step = action.type === 'add-instruction' ? action.line : action.type === 'copy' ? action.text : action.path;
  return `${bold(`${formatUsd(costUsd)} ${formatFindingKind(kind)}.`)} ${plainLine(message)}\n  ${dim(plainLine(`${action.label}: ${step}`))}`;
}

function diagnosisText({ session, headline, findings, context }: Diagnosis): string {
  const subagents = table(
    [
      { title: 'Subagent', show: formatSubagent, isText: true },
      { title: 'Calls', show: ({ calls }) => formatCount(calls) },
      { title: 'Cost', show: ({ costUsd }) => formatUsd(costUsd) },
    ],
    session.subagents,
  );
  const metrics = table<MetricFormat>(
    [
      { title: 'Metric', show: ({ label }) => label, isText: true },
      { title: 'Value', show: ({ show }) => show(session) },
      { title: '', show: ({ caveat }) => caveat(session) ?? '', isText: true, most: 100 },
    ],
    Object.values(METRICS),
  );
  return page(
    `${bold(plainLine(formatTitle(session)))}\n${dim(plainLine([...sessionFacts(session), session.id].join(' · ')))}`,
    plainLine(headline),
    findings.map(findingText).join('\n'),
    session.subagents.length > 0 && subagents,
    contextMarkdown(context).trimEnd(),
    metrics,
    dim(API_PRICES_NOTE),
  );
}

/** The latest in the current folder's project, else the latest of the selection. */
async function latestSession({ ask, filter }: Context): Promise<string> {
  for (const folders of [[process.cwd()], undefined]) {
    const [latest] = (await ask('sessions', { filter: { ...filter, folders }, order: 'active', limit: 1 })).sessions;
    if (latest) return latest.key;
  }
  throw new RequestError('There is no session to diagnose. `turnmeter doctor` lists the folders searched.');
}

export const diagnose: Register = (program, answering) =>
  program
    .command('diagnose')
    .description('what a session cost, why, and what to change')
    .argument(
      '[session]',
      "a session's id, or its start (default: the latest in this folder's project, else the latest of all)",
    )
    .action(
      answering(async (context, _, session) => {
        const diagnosis = await context.ask('diagnose', { session: session ?? (await latestSession(context)) });
        return { json: diagnosis, text: () => diagnosisText(diagnosis) };
      }),
    );
