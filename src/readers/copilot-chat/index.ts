import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader, Root } from '../reader';
import { editorDataFolders, walCompanions } from '../shared/places';
import { slashCommand } from '../shared/recipes';

/** A step's name, or null for any. */
type Route = readonly (string | null)[];

/** The only ways down from `User`. Other extensions keep large trees there, and none of those is entered. */
const CHATS: Route[] = [
  ['workspacestorage', null, 'chatsessions'],
  ['globalstorage', 'emptywindowchatsessions'],
];
const DEBUG_LOGS: Route[] = [
  ['workspacestorage', null, 'github.copilot-chat', 'debug-logs', null],
  ['globalstorage', 'github.copilot-chat', 'debug-logs', null],
];
const TRACES: Route[] = [['globalstorage', 'github.copilot-chat']];
const ROUTES = [...CHATS, ...DEBUG_LOGS, ...TRACES];

const follows = (route: Route, names: readonly string[]) =>
  names.length <= route.length && names.every((name, i) => route[i] === null || route[i] === name.toLowerCase());

function formatOf(names: readonly string[]): string | undefined {
  const file = names.at(-1) ?? '';
  const liesIn = (routes: Route[]) =>
    routes.some((route) => route.length === names.length - 1 && follows(route, names.slice(0, -1)));
  if (file.endsWith('.json')) return liesIn(CHATS) ? 'session' : undefined;
  if (file.endsWith('.jsonl')) return liesIn(CHATS) ? 'operations' : liesIn(DEBUG_LOGS) ? 'debug' : undefined;
  return file === 'agent-traces.db' && liesIn(TRACES) ? 'traces' : undefined;
}

const rootAt = (dataFolder: string): Root => ({
  path: path.join(dataFolder, 'User'),
  enters: (names) => ROUTES.some((route) => follows(route, names)),
  formatOf,
  companions: walCompanions,
  rare: path.basename(dataFolder) !== 'Code',
});

export const copilotChat: Reader = {
  id: 'copilot-chat',
  name: 'Copilot Chat',
  version: 3,
  billsCredits: true,
  capabilities: EVERY_CAPABILITY,
  instructionsFile: '.github/copilot-instructions.md',
  compactCommand: '/compact',
  resumeCommand: null,
  settings: {
    hints: {
      cap: 'Set github.copilot.chat.summarizeAgentConversationHistoryThreshold, in tokens, in the VS Code settings.',
      subagentModel: 'Set github.copilot.chat.exploreAgent.model in the VS Code settings.',
      outputCap: 'Set github.copilot.chat.agent.largeToolResultsToDisk.thresholdBytes in the VS Code settings.',
    },
  },
  recipes: { reusable: slashCommand('.github/prompts/*.prompt.md') },
  moreInstructionFiles: ['*.instructions.md'],
  mcpFiles: ['mcp.{json,jsonc}'],
  roots: (home) => editorDataFolders(home).map(rootAt),
  load: async () => (await import('./parser')).parser,
};
