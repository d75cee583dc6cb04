import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Home, Reader, Root } from '../reader';
import { editorDataFolders, walCompanions } from '../shared/places';
import { skillPrompt, slashCommand } from '../shared/recipes';
import { settings } from './settings';

function formatOf(names: readonly string[]): string | undefined {
  const name = names.at(-1) ?? '';
  if (names.length === 1) return name === 'session-store.db' ? 'store' : undefined;
  if (names[0] === 'otel') return name.endsWith('.jsonl') ? 'otel' : undefined;
  // The first releases kept `<session>.jsonl` in place of a folder.
  if (names.length === 2 ? name.endsWith('.jsonl') : name === 'events.jsonl') return 'events';
  return name === 'workspace.yaml' ? 'workspace' : undefined;
}

const companions = (file: string) => (file.endsWith('.db') ? walCompanions(file) : []);

const copilotHome = (folder: string): Root => ({
  path: folder,
  enters: (names) => names[0] === 'otel' || (names[0] === 'session-state' && names.length <= 2),
  formatOf,
  companions,
});

const exporterFile = (file: string): Root => ({
  path: file,
  enters: () => false,
  formatOf: (names) => (names.length === 0 ? 'otel' : undefined),
});

/** VS Code's Agent Host runs its chats as Copilot CLI sessions, and keeps a database for each. */
const agentHost = (dataFolder: string): Root => ({
  path: path.join(dataFolder, 'agentSessionData'),
  enters: (names) => names.length === 1,
  formatOf: (names) => (names[1] === 'session.db' ? 'host' : undefined),
  companions,
  rare: true,
});

/** Each of these variables names one path, which may hold a comma. */
const named = ({ env }: Home, variable: string) => (env[variable] ? [env[variable]] : []);

export const copilotCli: Reader = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  version: 3,
  billsCredits: true,
  capabilities: EVERY_CAPABILITY,
  instructionsFile: '.github/copilot-instructions.md',
  compactCommand: '/compact',
  questionTools: ['ask_user'],
  resumeCommand: ['copilot', '--resume'],
  settings,
  recipes: { reusable: slashCommand('.github/skills/*/SKILL.md', skillPrompt) },
  mcpFiles: ['mcp-config.{json,jsonc}'],
  folderVariables: ['COPILOT_HOME', 'COPILOT_OTEL_FILE_EXPORTER_PATH'],
  roots: (home) => [
    ...[...named(home, 'COPILOT_HOME'), path.join(home.path, '.copilot')].map(copilotHome),
    ...named(home, 'COPILOT_OTEL_FILE_EXPORTER_PATH').map(exporterFile),
    ...editorDataFolders(home).map(agentHost),
  ],
  load: async () => (await import('./parser')).parser,
};
