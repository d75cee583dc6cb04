// Wording that the status bar and the trees share.
import type { Progress } from '../engine/options';
import type { SessionView } from '../engine/queries/sessions';
import { formatBytes, formatCost, formatPercent, formatProject, formatUsd } from '../format/units';
import type { Usage } from '../model/totals';

export const SAMPLE_NOTE = 'Sample data: these sessions are made up, and stay out of your history.';

/** Parts of a line, without those that are absent. */
export const dotted = (...parts: (string | null | undefined | false)[]): string => parts.filter(Boolean).join(' · ');

/** A period's cost. One with no calls is known to have cost nothing. */
export const formatSpent = (usage: Usage): string =>
  usage.calls === 0 ? formatUsd(usage.costUsd ?? 0) : formatCost(usage);

export const formatOrigin = ({ agentName, project }: SessionView): string => dotted(agentName, formatProject(project));

export const formatProgress = ({ bytesRead, bytesTotal }: Progress): string =>
  `Reading logs, newest first: ${formatPercent(bytesRead / Math.max(1, bytesTotal))} of ${formatBytes(bytesTotal)}. The figures are not complete yet.`;
