// The prompt analysis in words, the same in the panel and on the command line.
import type { Run } from '../prompts/judging';
import type { Caveats } from '../prompts/queries/clusters';
import type { JudgingPlan } from '../prompts/queries/plan';
import type { Identity } from '../prompts/clusters';
import type { Figures } from '../prompts/requests';
import type { Consensus, Question } from '../prompts/verdict';
import { formatDuration, plural, UNKNOWN } from '../format/units';

export const QUESTIONS: readonly (readonly [question: Question, label: string])[] = [
  ['inScope', 'In scope'],
  ['tier', 'Tier'],
  ['activity', 'Activity'],
];

export const SPLIT_NOTE = '* The judges differ. The lowest scope, the highest tier and the majority activity count.';

export const FORMER_TITLE = 'Earlier verdicts';
export const FORMER_NOTE =
  'This work has since been split by activity, or merged with that of other clones. Its verdicts count towards no saving.';

/** `high*` where the judges differ. */
export const formatAnswer = (consensus: Consensus | null, question: Question): string =>
  consensus === null ? UNKNOWN : consensus[question] + (consensus.split.includes(question) ? '*' : '');

/** The opening, with what it doesn't say of itself. That of typed work is mostly the vendor's, so its activity stands in. */
export function formatWork({ kind, name, opening }: Identity): string {
  if (kind === 'subagent' && name !== null)
    return name === opening ? `${name} subagent` : `${name} subagent: ${opening}`;
  if (kind === 'script') return `Script: ${opening}`;
  return kind === 'interactive' ? (name ?? 'Typed work') : opening;
}

/** `Debugging in shop-api` */
export const formatCluster = (cluster: Identity & { projectLabel: string }): string =>
  `${formatWork(cluster)} in ${cluster.projectLabel}`;

export const formatModels = ({ models }: Figures): string => models.map(({ model }) => model).join(', ');

export const caveatsOf = ({ retainedSince, damaged }: Caveats): string[] => [
  ...(retainedSince === null
    ? []
    : [
        `Prompts from before ${retainedSince} are too old to be analysed. To go further back, raise promptRetentionDays in the shared settings.`,
      ]),
  ...damaged.map((file) => `An unreadable database was set aside as ${file}. Its verdicts are to be asked again.`),
];

export function planSummary({ judges, clusters, pending, calls, estimatedMs, excluded }: JudgingPlan): string {
  const never = excluded > 0 ? ` ${plural(excluded, 'excluded cluster is', 'excluded clusters are')} never sent.` : '';
  if (judges.length === 0) return `There is no judge yet.${never}`;
  if (pending === 0) return `No verdict is lacking, so there is nothing to send.${never}`;
  const lacking = `${plural(clusters.length, 'cluster lacks', 'clusters lack')} ${plural(pending, 'verdict')}`;
  return `${lacking}. A run makes ${plural(calls, 'call')}, in about ${formatDuration(estimatedMs)}.${never}`;
}

export function runSummary({ sent, saved, pending, cancelled }: Run): string {
  const done = `${cancelled ? 'Cancelled. ' : ''}Sent ${plural(sent, 'request')} and saved ${plural(saved, 'verdict')}.`;
  return pending === 0 ? done : `${done} ${plural(pending, 'is', 'are')} still lacking.`;
}

export const REQUESTS_NOTE =
  "A request is one prompt to the agent or to a subagent. So there can be more requests than turns, as a turn includes its subagents' work.";
