import { METRIC_NAMES } from '../../analysis/metrics';
import { plainLine } from '../../format/text';
import { API_PRICES_NOTE, formatCost, formatTitle, plural } from '../../format/units';
import { RequestError } from '../../model/request-error';
import type { Diagnosis } from '../../queries/diagnose';
import type { FindingGroup } from '../../queries/waste';
import { contextMarkdown } from '../../reports/context-table';
import { keyFigures, sessionFacts } from '../../reports/diagnosis';
import { detailTables, RECEIPT_NOTE, receiptTable, type TextTable } from '../../reports/diagnosis-tables';
import { actionText, formatCause, formatTimes, leadingCauses } from '../../reports/findings';
import { METRICS, type MetricFormat } from '../../reports/metrics';
import { formatPenalty, formatUntold, outcomeReason } from '../../reports/quality';
import { answering, type Context, type Register } from '../command';
import { bold, dim, page, table, textColumn } from '../table';

const LABEL_WIDTH = 10;

function causeText(group: FindingGroup): string {
  const { message, action } = group.findings[0]!;
  const heading = [`${formatCost(group)} ${formatCause(group)}`, formatTimes(group)].filter(Boolean).join(', ');
  return `${bold(plainLine(`${heading}.`))} ${plainLine(message)}\n  ${dim(plainLine(`${action.label}: ${actionText(action)}`))}`;
}

function tableText({ title, header, textColumns, rows }: TextTable): string {
  const columns = header.map((name, i) => ({
    title: name,
    show: (row: readonly string[]) => row[i]!,
    isText: i < textColumns,
  }));
  return `${bold(title)}\n${table(columns, rows)}`;
}

/** The key figures, with the outcome's reason and the grade's penalties beside them. */
function figuresText({ session, health }: Diagnosis): string {
  const notes: Record<string, (string | null)[]> = {
    Outcome: [outcomeReason(session)],
    Grade: [...health.penalties.map(formatPenalty), formatUntold(health)],
  };
  return Object.entries(keyFigures(session))
    .flatMap(([label, value]) => [
      dim(label.padEnd(LABEL_WIDTH)) + value,
      ...(notes[label] ?? []).flatMap((note) => (note ? ' '.repeat(LABEL_WIDTH) + dim(note) : [])),
    ])
    .join('\n');
}

function diagnosisText(diagnosis: Diagnosis): string {
  const { session, headline, context } = diagnosis;
  const { leading, others } = leadingCauses(diagnosis);
  const receipt = receiptTable(diagnosis.attribution, session.cost);
  const metrics = table<MetricFormat>(
    [
      textColumn('Metric', ({ label }) => label),
      { title: 'Value', show: ({ show }) => show(session) },
      textColumn('', ({ caveat }) => caveat(session) ?? '', 100),
    ],
    METRIC_NAMES.map((name) => METRICS[name]),
  );
  return page(
    `${bold(plainLine(formatTitle(session)))}\n${dim(plainLine([...sessionFacts(session), session.id].join(' · ')))}`,
    plainLine(headline),
    figuresText(diagnosis),
    leading.map(causeText).join('\n'),
    others.length > 0 && dim(`--json lists every finding, and ${plural(others.length, 'more cause')}.`),
    receipt.rows.length > 0 && `${tableText(receipt)}\n${dim(RECEIPT_NOTE)}`,
    ...detailTables(diagnosis).map(tableText),
    contextMarkdown(context).trimEnd(),
    metrics,
    dim(API_PRICES_NOTE),
  );
}

/** The latest in the current folder, else in its project, else in the selection. */
async function latestSession({ ask, filter }: Context): Promise<string> {
  const here = await ask('latestSession', { folders: [process.cwd()], filter });
  if (here) return here;
  for (const folders of [[process.cwd()], undefined]) {
    const [latest] = (await ask('sessions', { filter: { ...filter, folders }, order: 'active', limit: 1 })).sessions;
    if (latest) return latest.key;
  }
  throw new RequestError('There is no session to diagnose. `turnmeter doctor` lists the folders searched.');
}

export const diagnoseCommand: Register = (program) =>
  program
    .command('diagnose')
    .description('what a session cost, why, and what to change')
    .argument(
      '[session]',
      "a session's id, or its first characters (default: the latest in this folder's project, else the latest of all)",
    )
    .action(
      answering(async (context, _, session) => {
        const diagnosis = await context.ask('diagnose', { session: session ?? (await latestSession(context)) });
        return { json: diagnosis, text: () => diagnosisText(diagnosis) };
      }),
    );
