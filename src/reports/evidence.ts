import { formatFindingKind, type Finding } from '../analysis/detectors';
import type { Excerpt } from '../queries/transcript';
import type { Cost } from '../model/cost';
import type { Passage } from '../model/passage';
import { plainLine, truncate } from '../format/text';
import { formatCost } from '../format/units';

const MOST_CHARACTERS = 20_000;

export const PASSAGE_KINDS: Record<Passage['kind'], string> = {
  prompt: 'Prompt',
  reply: 'Reply',
  reasoning: 'Reasoning',
  'tool-call': 'Tool call',
  'tool-result': 'Result',
  instructions: 'Instructions',
  summary: 'Summary',
};

export type Shown = Cost & Pick<Finding, 'kind' | 'message' | 'evidence'>;

/** Text from the log is set off, so that none of it can pass for a heading. */
const passageLines = ({ kind, tool, text }: Passage) => [
  `  ${plainLine(kind === 'tool-call' && tool ? tool : PASSAGE_KINDS[kind])}`,
  ...(truncate(text.trimEnd(), MOST_CHARACTERS) || '(empty)')
    .split(/\r\n|[\r\n\u2028\u2029]/)
    .map((line) => `  │ ${line}`),
];

export const NO_EVIDENCE_TEXT = 'The log has figures for this, but no text to show.';

/** Each excerpt with its label. One with no text, such as a line of token counts, shows nothing and is left out. */
export const readableEvidence = (evidence: Shown['evidence'], excerpts: readonly Excerpt[]) =>
  excerpts
    .map((excerpt, i) => ({ ...excerpt, label: evidence[i]?.label ?? '' }))
    .filter(({ passages }) => passages?.length !== 0);

/** A finding and its evidence as plain text, and each excerpt with the line on which it begins. */
export function evidenceText(finding: Shown, excerpts: readonly Excerpt[]) {
  const lines = [`${formatFindingKind(finding.kind)}, ${formatCost(finding)}`, plainLine(finding.message)];
  const shown = readableEvidence(finding.evidence, excerpts).map((excerpt) => {
    lines.push('', plainLine(excerpt.label));
    const start = lines.length - 1;
    lines.push(...(excerpt.passages?.flatMap(passageLines) ?? ['  This part of the log is gone.']));
    return { ...excerpt, start };
  });
  if (shown.length === 0) lines.push('', NO_EVIDENCE_TEXT);
  return { text: `${lines.join('\n')}\n`, shown };
}
