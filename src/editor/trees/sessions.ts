import * as vscode from 'vscode';
import type { Ask } from '../../engine/requests';
import { dotted } from '../../format/text';
import { formatCount, formatWallClock } from '../../format/units';
import { addDays, type Day } from '../../model/calendar';
import { groupBy } from '../../model/collections';
import type { SessionView } from '../../queries/sessions';
import { setContext } from '../commands';
import { tooltipOf } from '../literal';
import type { WindowStatus } from '../window-status';
import type { Row, TreeContent } from './row-tree';
import { sessionRow } from './session-row';

const PAGE = 50;
const WORKSPACE_ONLY = 'workspaceOnly';

function dayLabel(day: Day, today: Day | undefined): string {
  if (day === today) return 'Today';
  return addDays(day, 1) === today ? 'Yesterday' : day;
}

/** `Intl` would hold up the host's thread to load its data. */
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

const WHOLE_SESSIONS_NOTE =
  "A row has its whole session's cost. Usage counts each call on its own day, so the two can differ.";

const spansDays = ({ startedAtWallClock, lastDay }: SessionView) =>
  !formatWallClock(startedAtWallClock).startsWith(lastDay);

/** Sessions by the day of their last activity, a page at a time. */
export class SessionList {
  private limit = PAGE;
  /** Whether a row is live or in progress, which lapses with no change to any log. */
  showsLive = false;

  constructor(
    private readonly ask: Ask,
    private readonly status: WindowStatus,
    private readonly state: vscode.Memento,
  ) {
    setContext(WORKSPACE_ONLY, this.isWorkspaceOnly);
  }

  loadMore(): void {
    this.limit += PAGE;
  }

  async setWorkspaceOnly(isOn: boolean): Promise<void> {
    this.limit = PAGE;
    setContext(WORKSPACE_ONLY, isOn);
    await this.state.update(WORKSPACE_ONLY, isOn);
  }

  async content(): Promise<TreeContent> {
    const { ask, status, limit, isWorkspaceOnly } = this;
    const filter = isWorkspaceOnly ? { folders: await status.folders() } : {};
    const { sessions, total } = await ask('sessions', { filter, order: 'active', limit });
    this.showsLive = sessions.some(({ live, soFar }) => live || soFar);

    const rows = [...groupBy(sessions, ({ lastDay }) => lastDay)].map(([day, ofDay]): Row => ({
      id: day,
      label: dayLabel(day, status.latest?.day),
      description: dotted(WEEKDAYS[new Date(day).getUTCDay()], ofDay.some(spansDays) && 'costs include earlier days'),
      tooltip: tooltipOf(`Sessions last active on ${day}`, [], [WHOLE_SESSIONS_NOTE]),
      icon: new vscode.ThemeIcon('calendar'),
      startsOpen: true,
      children: () => ofDay.map((session) => sessionRow(ask, session, session.key === status.pinned)),
    }));
    if (total > sessions.length) {
      rows.push({
        id: `more ${limit}`,
        label: 'Load more',
        description: `${formatCount(sessions.length)} of ${formatCount(total)} shown`,
        icon: new vscode.ThemeIcon('ellipsis'),
        click: 'loadMoreSessions',
      });
    }
    return { rows, description: isWorkspaceOnly ? 'This workspace' : 'All projects' };
  }

  private get isWorkspaceOnly(): boolean {
    return this.state.get(WORKSPACE_ONLY, false);
  }
}
