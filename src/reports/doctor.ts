import type { AgentReport, DoctorReport } from '../queries/doctor';
import type { Capabilities } from '../model/capabilities';
import { listOf, plainLine } from '../format/text';
import { formatBytes, formatMismatch, plural } from '../format/units';

const MOST_PROBLEMS = 10;

const ABILITIES: Record<keyof Capabilities, string> = {
  tokens: 'token counts',
  cacheSplit: 'cached tokens',
  reasoning: 'reasoning tokens',
  vendorCost: 'its own cost figures',
  toolErrors: 'tool errors',
  edits: 'edits',
  compactions: 'compactions',
  filesRead: 'files read',
  searches: 'searches',
  toolsTiedToCalls: 'which call used a tool',
  endings: 'how turns end',
};

const ELSEWHERE = [
  'Are logs missing?',
  '  If one of the variables above is set only in your terminal, run `turnmeter` there once. The editor then reads its folder too.',
  '  For logs under another home folder, run "Turnmeter: Add a home folder" in the editor, or pass --home.',
];

function firstOf(lines: readonly string[], more: string): readonly string[] {
  const rest = lines.length - MOST_PROBLEMS;
  return rest > 0 ? [...lines.slice(0, MOST_PROBLEMS), `And ${plural(rest, more)}.`] : lines;
}

const missingLines = ({ subagents, sessions }: AgentReport['missingSubagents']): string[] =>
  subagents > 0
    ? [
        `The calls of ${plural(subagents, 'subagent')} in ${plural(sessions, 'session')} are in no log, so totals may lack them.`,
      ]
    : [];

function agentLines(report: AgentReport): string[] {
  const { name, folders, folderVariables, sources, sessions, unknownRecords, capabilities, advice } = report;
  const problems = report.problems.map(({ source, message }) => `Problem: ${source}: ${message}`);
  const mismatches = report.mismatches.map((session) => `Session ${session.id}: ${formatMismatch(session)}`);
  const unknown = Object.entries(unknownRecords).map(([type, count]) => `${type} (${count})`);
  const lacking = Object.entries(ABILITIES).flatMap(([ability, label]) =>
    capabilities[ability as keyof Capabilities] ? [] : label,
  );
  const details = [
    ...folders.map(({ path, found, blocked }) => `${found ? 'Read' : blocked ? 'Blocked' : 'Not there'}: ${path}`),
    ...(folderVariables.length > 0 ? [`Also looks wherever ${folderVariables.join(' or ')} points.`] : []),
    ...firstOf(problems, 'more problem'),
    ...firstOf(mismatches, 'more such session'),
    ...missingLines(report.missingSubagents),
    ...(unknown.length > 0 ? [`Passed over records of unknown types: ${unknown.join(', ')}.`] : []),
    ...(sources > 0 && capabilities.tokens && lacking.length > 0 ? [`Its logs don't show ${listOf(lacking)}.`] : []),
    ...advice,
  ];
  const state =
    sources + sessions === 0 ? 'no logs found' : `${plural(sources, 'source')}, ${plural(sessions, 'session')}`;
  return [`${name}: ${state}`, ...details.map((line) => `  ${line}`), ''];
}

/** What was found, skipped and missed, as plain text. */
export function doctorText({ agents, blockedHomes, store, unpricedModels }: DoctorReport): string {
  const lines = [
    ...agents.toSorted((a, b) => Math.sign(b.sources) - Math.sign(a.sources)).flatMap(agentLines),
    ...blockedHomes,
    ...ELSEWHERE,
    '',
    store.folder === null
      ? 'History is not kept for these logs.'
      : `History: ${formatBytes(store.bytes)} in ${store.folder}`,
    ...store.problems.map((problem) => `  ${problem}`),
    ...unpricedModels.map(
      ({ model, calls }) => `No price is known for ${model}, so totals lack ${plural(calls, 'call')}.`,
    ),
  ];
  return `${lines.map(plainLine).join('\n')}\n`;
}
