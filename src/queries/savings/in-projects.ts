// Changes that were applied to one project's files. They hold there, whatever the user's own file says.
import type { ProjectChange } from '../../analysis/savings/lever';
import type { AgentSettings } from '../../model/agent-settings';
import type { Home } from '../../readers/reader';
import { cloneTest } from '../../readers/repository';
import type { History } from '../history';
import type { Selected } from '../selection';
import { openFiles } from './agent-files';
import { hasEntries, recorded } from './records';

/** Those still in their files, each with the sessions that ran in its project before it. Later ones show it themselves. */
export function changesInProjects(
  history: History,
  agent: { readonly id: string; readonly settings: AgentSettings; readonly home: Home | undefined },
  sessions: readonly Selected[],
): ProjectChange[] {
  return recorded(history).flatMap((record) => {
    const { lever, value, scope, folder, time } = record;
    if (record.agent !== agent.id || scope === 'user' || !folder) return [];
    const file = openFiles(agent.settings, agent.home, folder).find((one) => one.scope === scope);
    if (!hasEntries(file, record)) return [];
    const isInClone = cloneTest([folder]);
    const earlier = sessions.filter(
      ({ origin, columns, at }) => columns.startedAt.at(at) < time && isInClone(origin.checkout),
    );
    return { lever, value, sessions: new Set(earlier.map(({ key }) => key)) };
  });
}
