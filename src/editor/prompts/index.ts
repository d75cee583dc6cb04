import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import type { PromptMessage } from './messages';
import { Preview } from './preview';

/** The page names an action and its subject. All that is sent, written or opened comes from the engine. */
export function registerPrompts(context: vscode.ExtensionContext, connection: Connection): vscode.Disposable {
  const preview = new Preview(connection);

  async function act({ action, filter, id = '' }: PromptMessage): Promise<void> {
    const { ACTIONS } = await import('./actions');
    try {
      await ACTIONS[action]({ context, connection, preview, filter }, id);
    } finally {
      connection.announceChange();
    }
  }

  return vscode.Disposable.from(
    preview,
    registerCommands({
      promptAction: act,
      addJudge: () => act({ action: 'addJudge' }),
      judgePrompts: () => act({ action: 'send' }),
    }),
  );
}
