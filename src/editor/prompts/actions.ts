import { openSettingsFile } from '../settings-file';
import { draftCommand, proposeSwitch } from './files';
import { addJudge, removeJudge, setKey, trustHost } from './judges';
import type { PromptMessage } from './messages';
import type { PromptServices } from './preview';
import { sendToJudges } from './run';

const excluding =
  (isListed: boolean) =>
  async ({ connection }: PromptServices, entry: string) => {
    const { wasListed } = await connection.ask('changePromptList', { list: 'neverJudge', entry, isListed });
    // A broader entry, such as its project, excludes it. The user must decide whether to remove that one.
    if (!isListed && !wasListed) await openSettingsFile('neverJudge');
  };

export const ACTIONS: Record<PromptMessage['action'], (host: PromptServices, id: string) => Promise<unknown>> = {
  addJudge,
  removeJudge,
  setKey,
  trustHost,
  openSettings: () => openSettingsFile('judges'),
  preview: async ({ connection, preview, filter }) =>
    preview.show(await connection.ask('judgePlan', { filter, inEditor: true })),
  send: sendToJudges,
  exclude: excluding(true),
  include: excluding(false),
  switchModel: proposeSwitch,
  draftCommand,
};
