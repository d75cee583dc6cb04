import { formatFindingKind } from '../analysis/detectors';
import { METRIC_NAMES } from '../analysis/metrics';
import type { Diagnosis } from '../queries/diagnose';
import type { FindingView } from '../queries/findings';
import type { SessionView } from '../queries/sessions';
import { groupBy } from '../model/collections';
import { contextMarkdown } from './context-table';
import { detailTables, RECEIPT_NOTE, receiptTable, type TextTable } from './diagnosis-tables';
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

const MOST_LEADING = 5;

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

/** Advice says so, since its dollars are no waste. */
export const formatFinding = ({ kind, category }: Pick<FindingView, 'kind' | 'category'>): string =>
  formatFindingKind(kind) + (category === 'advice' ? ' (advice)' : '');

/** Five findings lead: the most expensive of each kind before a second of any. Both lists keep their order, most expensive first. */
export function leadingFindings(findings: readonly FindingView[]): { leading: FindingView[]; others: FindingView[] } {
  const mostExpensive = [...groupBy(findings, ({ kind }) => kind).values()].map((group) => group[0]!);
  const chosen = new Set([...new Set([...mostExpensive, ...findings])].slice(0, MOST_LEADING));
  return {
    leading: findings.filter((finding) => chosen.has(finding)),
    others: findings.filter((finding) => !chosen.has(finding)),
  };
}

const table = ({ header, textColumns, rows }: Omit<TextTable, 'title'>): string =>
  [header, header.map((_, i) => (i < textColumns ? '---' : '---:')), ...rows.map((row) => row.map(markdownText))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');

/** Keeps a pull request's description short. */
const folded = (title: string, body: string) => `<details><summary>${title}</summary>\n\n${body.trim()}\n\n</details>`;

function findingItem(finding: FindingView): string {
  const { kind, category, costUsd, message, action } = finding;
  const cost = costUsd === null ? '' : `, ${markdownText(formatCost(finding))}`;
  const advice = action.type === 'add-instruction' ? `\n  ${markdownText(`For ${action.file}: "${action.line}"`)}` : '';
  return `- **${formatFinding({ kind, category })}${cost}.** ${markdownText(message)}${advice}`;
}

/** A session's diagnosis as text for a pull request or a chat. */
export function diagnosisMarkdown(diagnosis: Diagnosis): string {
  const { session, headline, findings, health, context } = diagnosis;
  const figures = keyFigures(session);
  const { leading, others } = leadingFindings(findings);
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
    leading.length > 0 ? leading.map(findingItem).join('\n') : 'None.',
    others.length > 0 && folded(plural(others.length, 'more finding'), others.map(findingItem).join('\n')),
    receipt.rows.length > 0 && `### ${receipt.title}\n\n${table(receipt)}\n\n${RECEIPT_NOTE}`,
    ...detailTables(diagnosis).map((details) => folded(details.title, table(details))),
    folded('Context', contextMarkdown(context)),
    folded('Metrics', table({ header: ['Metric', 'Value'], textColumns: 1, rows: metrics })),
    `_${API_PRICES_NOTE}_`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
