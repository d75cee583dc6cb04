// What every door says of a shared folder.
import type { Problem } from '../export/share/folder';
import type { SharingPlan } from '../export/share/setup';
import { listOf, plainLine } from '../format/text';
import { formatCost, formatDuration, plural } from '../format/units';
import { MINUTE_MS } from '../model/calendar';

const MOST_NAMED = 20;

export interface Round {
  /** The months whose files were written. */
  readonly written: readonly string[];
  /** Counts of the others' sessions: new or changed, and forgotten or no longer shared. */
  readonly received: number;
  readonly removed: number;
  readonly problems: readonly Problem[];
}

const some = (names: readonly string[]) =>
  listOf(names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names);

export const sharingQuestion = ({ totals, choices }: SharingPlan): string =>
  plainLine(`Share ${plural(totals.sessions, 'session')} as ${choices.person}, and new ones from now on?`);

function projectLines({ projects, choices }: SharingPlan): string[] {
  const labels = (isShared: boolean) => projects.filter((one) => one.isShared === isShared).map(({ label }) => label);
  if (choices.projects === null)
    return [`Projects: all, and any that you start later${projects.length > 0 ? `. Now ${some(labels(true))}` : ''}.`];
  return [
    `Projects: only ${some(labels(true))}.`,
    `Left out: ${some([...labels(false), 'any that you start later'])}.`,
  ];
}

/** What will be shared and what won't, for a confirmation. */
export function sharingPreview(plan: SharingPlan): string {
  const { choices, totals, teammates, hasOwnMachines, isNewFolder, leaves } = plan;
  const { folder, person, details, reads } = choices;
  const present = [...(hasOwnMachines ? [`${person}, whose machines count as yours`] : []), ...teammates];
  const names = 'the names of projects, branches, pull requests, models, tools, commands and files inside a project';
  const soFar = `${plural(totals.sessions, 'session')}, with ${plural(totals.calls, 'call')} and ${formatCost(totals)}`;
  const lines = [
    `Anyone who can read ${folder} will see this machine's sessions, under the name ${person}. To share now: ${totals.sessions > 0 ? soFar : 'none'}.`,
    ...projectLines(plan),
    '',
    `Shared: times, tokens, costs, findings and commit hashes, and ${names}.`,
    ...(details
      ? ["Also shared, until someone else joins: titles, prompts' opening sentences and absolute paths."]
      : []),
    `Not shared: ${details ? '' : 'titles, prompts, absolute paths, '}the text of conversations, files and tool output, your plan's limits, and imported sessions.`,
    '',
    isNewFolder ? 'The folder will be created.' : `In the folder now: ${some(present) || 'nobody else'}.`,
    reads ? "The others' sessions will be added to your history." : "The others' sessions will not be read.",
    ...(leaves === null ? [] : [`Your sessions will leave ${leaves}.`]),
  ];
  return lines.map((line) => plainLine(line)).join('\n');
}

export function roundText({ written, received, removed, problems }: Round): string {
  const news = [
    written.length > 0 && `Wrote ${written.length === 1 ? written[0] : plural(written.length, 'month')}.`,
    received > 0 && `Read ${plural(received, 'new or changed session')}.`,
    removed > 0 && `Removed ${plural(removed, 'session that is', 'sessions that are')} no longer shared.`,
  ];
  return news.filter(Boolean).join(' ') || (problems.length > 0 ? 'Nothing has changed.' : 'All is up to date.');
}

/** Another machine's clock can be ahead. */
export const formatUpdate = (ageMs: number): string =>
  `updated ${ageMs < MINUTE_MS ? 'just now' : `${formatDuration(ageMs)} ago`}`;

/** `isOff` says that nothing is left to do. */
export const leftText = (folder: string, isOff: boolean): string =>
  isOff
    ? `Sharing is off. Your sessions have left ${folder}, and leave the others' histories when they next read it. What you read from there stays in your history.`
    : `Nothing more is shared, but your sessions are still in ${folder}. They leave at the next round that can write there.`;
