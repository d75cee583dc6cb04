import type * as vscode from 'vscode';
import type { Filter } from '../../queries/selection';
import type { Connection } from '../connection';
import { openSettingsFile } from '../settings-file';
import type { PromptMessage } from './messages';
import { draftCommand, proposeSwitch } from './files';
import { addJudge, removeJudge, setKey, trustHost } from './judges';
import type { Preview } from './preview';
import { send } from './run';

export interface Scene {
  readonly context: vscode.ExtensionContext;
  readonly connection: Connection;
  readonly preview: Preview;
  readonly filter: Filter | undefined;
}

const excluding =
  (isListed: boolean) =>
  async ({ connection }: Scene, entry: string) => {
    const { wasListed } = await connection.ask('changePromptList', { list: 'neverJudge', entry, isListed });
    // It is excluded by an entry that covers more than it, which is the user's to weigh.
    if (!isListed && !wasListed) await openSettingsFile('neverJudge');
  };

export const ACTIONS: Record<PromptMessage['action'], (scene: Scene, id: string) => Promise<unknown>> = {
  addJudge,
  removeJudge,
  setKey,
  trustHost,
  openSettings: () => openSettingsFile('judges'),
  preview: async ({ connection, preview, filter }) =>
    preview.show(await connection.ask('judgePlan', { filter, inEditor: true })),
  send,
  exclude: excluding(true),
  include: excluding(false),
  switchModel: proposeSwitch,
  draftCommand,
};
