import { METRIC_NAMES } from '../analysis/metrics';
import type { Diagnosis } from '../queries/diagnose';
import type { SessionView } from '../queries/sessions';
import type { FindingGroup } from '../queries/waste';
import { contextMarkdown } from './context-table';
import { detailTables, RECEIPT_NOTE, receiptTable, type TextTable } from './diagnosis-tables';
import { FOLDED_AS, formatCause, formatTimes, leadingCauses, noFindingsSentence } from './findings';
import { formatCostAndCredits, formatWaste, METRICS } from './metrics';
import {
  formatGrade,
  formatOneShot,
  formatPenalty,
  formatSessionOutcome,
  formatUntold,
  outcomeReason,
} from './quality';
import { markdownText } from '../format/text';
import { API_PRICES_NOTE, formatCost, formatTitle, plural } from '../format/units';

/** Where and with what a session ran, as short phrases. None holds a path. */
export const sessionFacts = (session: SessionView): string[] => [
  session.agentName,
  ...session.models,
  session.projectLabel + (session.branch === null ? '' : ` (${session.branch})`),
  METRICS.startedAt.show(session),
];

/** The figures that a diagnosis opens with, each under its label. */
export const keyFigures = (session: SessionView): Record<string, string> => ({
  Cost: formatCostAndCredits(session),
  Waste: formatWaste(session),
  Duration: METRICS.durationMs.show(session),
  Outcome: formatSessionOutcome(session),
  Grade: formatGrade(session),
  'One-shot': formatOneShot(session),
});

const table = ({ header, textColumns, rows }: Omit<TextTable, 'title'>): string =>
  [header, header.map((_, i) => (i < textColumns ? '---' : '---:')), ...rows.map((row) => row.map(markdownText))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');

/** Keeps a pull request's description short. */
const folded = (title: string, body: string) => `<details><summary>${title}</summary>\n\n${body.trim()}\n\n</details>`;

function causeItem(group: FindingGroup): string {
  const { message, action, folded } = group.findings[0]!;
  const heading = [formatCause(group), group.costUsd !== null && formatCost(group), formatTimes(group)];
  const line = `- **${markdownText(heading.filter(Boolean).join(', '))}.** ${markdownText(message)}`;
  if (group.listed === 0) return `${line} (${FOLDED_AS[folded!]})`;
  return action.type === 'add-instruction'
    ? `${line}\n  ${markdownText(`For ${action.file}: "${action.line}"`)}`
    : line;
}

/** A session's diagnosis as text for a pull request or a chat. */
export function diagnosisMarkdown(diagnosis: Diagnosis): string {
  const { session, headline, health, context } = diagnosis;
  const figures = keyFigures(session);
  const { leading, others } = leadingCauses(diagnosis);
  const receipt = receiptTable(diagnosis.attribution, session.cost);
  const metrics = METRIC_NAMES.map((name) => METRICS[name]).map(({ label, show, caveat }) => [
    label,
    [show(session), caveat(session)].filter(Boolean).join(' '),
  ]);
  const sections = [
    `## ${markdownText(formatTitle(session))}`,
    markdownText(sessionFacts(session).join(' · ')),
    markdownText(headline),
    table({ header: Object.keys(figures), textColumns: Infinity, rows: [Object.values(figures)] }),
    [outcomeReason(session), formatUntold(health)].filter(Boolean).join(' '),
    health.penalties.length > 0 && `Points lost: ${markdownText(health.penalties.map(formatPenalty).join(' · '))}`,
    '### Findings',
    leading.length > 0 ? leading.map(causeItem).join('\n') : noFindingsSentence(diagnosis),
    others.length > 0 && folded(plural(others.length, 'more cause'), others.map(causeItem).join('\n')),
    receipt.rows.length > 0 && `### ${receipt.title}\n\n${table(receipt)}\n\n${RECEIPT_NOTE}`,
    ...detailTables(diagnosis).map((details) => folded(details.title, table(details))),
    folded('Context', contextMarkdown(context)),
    folded('Metrics', table({ header: ['Metric', 'Value'], textColumns: 1, rows: metrics })),
    `_${API_PRICES_NOTE}_`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
