import type { ForgetPlan } from '../engine/queries/forget';
import { plainLine, truncate } from './text';
import { formatCost, formatProject, formatTitle, plural } from './units';

const MOST_LISTED = 10;

export const forgetQuestion = ({ totals }: ForgetPlan): string =>
  `Forget ${plural(totals.sessions, 'session')}, with ${plural(totals.calls, 'call')} and ${formatCost(totals)}?`;

/** What goes, for a confirmation. */
export function forgetDetail({ sessions, reachingBeyond }: ForgetPlan): string {
  const listed = sessions
    .slice(0, MOST_LISTED)
    .map((session) =>
      plainLine(`${session.lastDay}  ${formatProject(session.project)}: ${truncate(formatTitle(session), 60)}`),
    );
  return [
    ...listed,
    ...(sessions.length > MOST_LISTED ? [`and ${sessions.length - MOST_LISTED} more`] : []),
    '',
    ...(reachingBeyond > 0
      ? [`Sessions go whole, and ${reachingBeyond} of these also had calls outside the selection.`]
      : []),
    "They leave history and its backup for good, as do any damaged files that were set aside. The agents' logs stay, and are not counted again.",
  ].join('\n');
}
