import type { ForgetRequest } from '../actions/forget';
import type { ForgetPlan } from '../actions/forget-plan';
import { formatProjectPlace } from '../format/projects';
import { groupBy } from '../model/collections';
import { plainLine, truncate } from '../format/text';
import { formatCost, formatTitle, plural } from '../format/units';

const MOST_LISTED = 10;

const shortened = (lines: readonly string[]) => [
  ...lines.slice(0, MOST_LISTED).map((line) => plainLine(line)),
  ...(lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : []),
];

export const forgetRequest = ({ sessions, importOf }: ForgetPlan): ForgetRequest =>
  importOf === null ? { sessions: sessions.map(({ key }) => key) } : { importOf };

export function forgetQuestion({ totals, importOf }: ForgetPlan): string {
  const size = `${plural(totals.sessions, 'session')}, with ${plural(totals.calls, 'call')} and ${formatCost(totals)}`;
  return importOf === null ? `Forget ${size}?` : plainLine(`Remove what was imported for ${importOf}: ${size}?`);
}

export const forgetOutcome = ({ importOf }: ForgetPlan, count: number): string =>
  `${importOf === null ? 'Forgot' : 'Removed'} ${plural(count, 'session')}.`;

/** What goes, for a confirmation. */
export function forgetDetail({ sessions, reachingBeyond, sharedByOthers, importOf }: ForgetPlan): string {
  const owners = groupBy(sessions, ({ person, checkout }) => `${person} in ${formatProjectPlace(checkout)}`);
  const beyond = `Sessions go whole, and ${reachingBeyond} of these also had calls outside the selection.`;
  const shared = `Another machine shares ${sharedByOthers} of these. ${
    importOf === null
      ? 'To take them out of the shared folder, forget them on that machine.'
      : 'They come back whenever the shared folder is read and still has them.'
  }`;
  return [
    ...shortened([...owners].map(([owner, own]) => `${plural(own.length, 'session')} of ${owner}`)),
    '',
    ...shortened(sessions.map((one) => `${one.lastDay}  ${one.projectLabel}: ${truncate(formatTitle(one), 60)}`)),
    '',
    ...(reachingBeyond > 0 ? [beyond] : []),
    ...(sharedByOthers > 0 ? [shared] : []),
    importOf === null
      ? "They leave history and its backup for good, as do the store's damaged files. The agents' logs stay, and only what is added to them later counts."
      : "They leave history and its backup, as do the store's damaged files. Importing the export again brings them back.",
  ].join('\n');
}
