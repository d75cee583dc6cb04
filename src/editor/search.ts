import * as vscode from 'vscode';
import { dotted } from '../format/text';
import { formatTitle, formatWallClock } from '../format/units';
import type { Match } from '../queries/search';
import { formatFoundIn, formatSearchCount, formatSearchGaps, isFinished, searching } from '../reports/search';
import type { Connection } from './connection';
import { askText } from './dialogs';
import { literal } from './literal';
import type { Panel } from './panel';

/** The editor is given the whole list anew at each step, on the host's thread. */
const MOST_LISTED = 500;

/** The list cuts off the end of a row, so what tells two matches apart comes before the title. */
const itemOf = (match: Match) => ({
  match,
  label: literal(dotted(formatWallClock(match.wallClock), match.projectLabel, formatFoundIn(match))),
  description: literal(dotted(formatTitle(match), match.agentName)),
  detail: literal(match.excerpt),
});

/** Asks for words, and lists their matches in all history as they are found. Closing the list cancels the search. */
export async function searchSessions(connection: Connection, panel: Panel): Promise<void> {
  const text = await askText({ prompt: 'Words to find in prompts, replies and commands' });
  if (!text?.trim()) return;

  const list = vscode.window.createQuickPick<ReturnType<typeof itemOf>>();
  let isOpen = true;
  list.ignoreFocusOut = true;
  list.matchOnDescription = true;
  list.matchOnDetail = true;
  list.keepScrollPosition = true;
  list.onDidAccept(() => {
    const match = list.selectedItems[0]?.match;
    if (!match) return;
    list.hide();
    panel.showSession(match.sessionKey, { turn: match.turn ?? undefined, sought: text });
  });
  list.onDidHide(() => {
    isOpen = false;
    list.dispose();
  });
  list.busy = true;
  list.show();

  try {
    for await (const state of searching(connection.ask, { text })) {
      if (!isOpen) return;
      const isFull = state.matches.length > MOST_LISTED;
      list.title = isFull ? `The newest ${MOST_LISTED} matches. The Sessions tab has all.` : formatSearchCount(state);
      list.placeholder = formatSearchGaps(state) || 'Choose a match to open its turn';
      list.busy = !isFull && !isFinished(state);
      const added = state.matches.slice(list.items.length, MOST_LISTED).map(itemOf);
      if (added.length > 0) {
        const { activeItems } = list;
        list.items = [...list.items, ...added];
        if (activeItems.length > 0) list.activeItems = activeItems;
      }
      if (isFull) return;
    }
  } catch (error) {
    list.hide();
    throw error;
  }
}
