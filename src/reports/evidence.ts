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

/** A finding and its evidence as plain text, with the line on which each excerpt begins. */
export function evidenceText(finding: Shown, excerpts: readonly Excerpt[]): { text: string; starts: number[] } {
  const lines = [`${formatFindingKind(finding.kind)}, ${formatCost(finding)}`, plainLine(finding.message)];
  const starts = excerpts.map(({ passages }, i) => {
    lines.push('', plainLine(finding.evidence[i]!.label));
    const start = lines.length - 1;
    if (passages?.length) lines.push(...passages.flatMap(passageLines));
    else lines.push(passages ? '  This line holds no readable text.' : '  This part of the log is gone.');
    return start;
  });
  return { text: `${lines.join('\n')}\n`, starts };
}
