// Wording that the status bar and the trees share.
import { dotted } from '../format/text';
import { formatBytes, formatPercent } from '../format/units';
import type { Progress } from '../ingest/options';
import type { SessionView } from '../queries/sessions';

export const SAMPLE_NOTE = 'Sample data: these sessions are made up, and stay out of your history.';

/** Sample data keeps its label wherever it is pasted. */
export const labelledMarkdown = ({ isSample }: { isSample: boolean }, markdown: string): string =>
  isSample ? `> ${SAMPLE_NOTE}\n\n${markdown}` : markdown;

export const formatOrigin = ({ agentName, projectLabel }: SessionView): string => dotted(agentName, projectLabel);

export const formatProgress = ({ bytesRead, bytesTotal }: Progress): string =>
  `Reading logs, newest first: ${formatPercent(bytesRead / Math.max(1, bytesTotal))} of ${formatBytes(bytesTotal)}. The figures are not complete yet.`;
