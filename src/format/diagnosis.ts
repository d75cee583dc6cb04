import type { Diagnosis } from '../engine/queries/diagnose';
import type { SessionView } from '../engine/queries/sessions';
import type { FindingView } from '../engine/queries/waste';
import { contextMarkdown } from './context-table';
import { formatFindingKind } from './findings';
import { METRICS } from './metrics';
import { markdownText } from './text';
import { API_PRICES_NOTE, formatCount, formatProject, formatTitle, formatUsd } from './units';

/** Where and with what a session ran, as short phrases. None holds a path. */
export const sessionFacts = (session: SessionView): string[] => [
  session.agentName,
  ...session.models,
  formatProject(session.project) + (session.branch === null ? '' : ` (${session.branch})`),
  METRICS.startedAt.show(session),
];

export const formatSubagent = ({ role, title }: { role: string | null; title: string | null }): string =>
  role !== null && title !== null ? `${role}: ${title}` : (title ?? role ?? 'Subagent');

/** The first column is text, and the others are figures. */
const table = (header: readonly string[], rows: readonly (readonly string[])[]): string =>
  [header, header.map((_, i) => (i === 0 ? '---' : '---:')), ...rows.map((row) => row.map(markdownText))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');

/** Keeps a pull request's description short. */
const folded = (title: string, body: string) => `<details><summary>${title}</summary>\n\n${body.trim()}\n\n</details>`;

function findingItem({ kind, costUsd, message, action }: FindingView): string {
  const cost = costUsd === null ? '' : `, ${markdownText(formatUsd(costUsd))}`;
  const advice = action.type === 'add-instruction' ? `\n  ${markdownText(`For ${action.file}: "${action.line}"`)}` : '';
  return `- **${formatFindingKind(kind)}${cost}.** ${markdownText(message)}${advice}`;
}

/** A session's diagnosis as text for a pull request or a chat. */
export function diagnosisMarkdown({ session, headline, findings, context }: Diagnosis): string {
  const figures = [METRICS.costUsd.show(session), formatUsd(session.wasteUsd), METRICS.durationMs.show(session)];
  const subagents = session.subagents.map((row) => [
    formatSubagent(row),
    formatCount(row.calls),
    formatUsd(row.costUsd),
  ]);
  const metrics = Object.values(METRICS).map(({ label, show, caveat }) => [
    label,
    [show(session), caveat(session)].filter(Boolean).join(' '),
  ]);
  const sections = [
    `## ${markdownText(formatTitle(session))}`,
    markdownText(sessionFacts(session).join(' · ')),
    markdownText(headline),
    table(['Cost', 'Waste', 'Duration'], [figures]),
    '### Findings',
    findings.length > 0 ? findings.map(findingItem).join('\n') : 'None.',
    subagents.length > 0 && folded('Subagents', table(['Subagent', 'Calls', 'Cost'], subagents)),
    folded('Context', contextMarkdown(context)),
    folded('Metrics', table(['Metric', 'Value'], metrics)),
    `_${API_PRICES_NOTE}_`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
