import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader, Root } from '../reader';
import { overrides } from '../shared/places';
import { modelOption, slashCommand } from '../shared/recipes';

const sessionsIn = (folder: string, rare = false): Root => ({
  path: folder,
  // Extensions and oh-my-pi keep subagents' sessions in folders below a project's.
  enters: (names) => names.length <= 4,
  formatOf: (names) => (names.at(-1)?.endsWith('.jsonl') ? 'session' : undefined),
  rare,
});

export const pi: Reader = {
  id: 'pi',
  name: 'pi',
  version: 3,
  capabilities: EVERY_CAPABILITY,
  instructionsFile: 'AGENTS.md',
  compactCommand: '/compact',
  resumeCommand: ['pi', '--session'],
  settings: {
    hints: {
      cap: 'It compacts at the window less compaction.reserveTokens, so raise that in ~/.pi/agent/settings.json.',
      model: 'Set defaultModel in ~/.pi/agent/settings.json.',
      effort: 'Set defaultThinkingLevel in ~/.pi/agent/settings.json.',
      cacheLife: 'The variable PI_CACHE_RETENTION=long asks for the longer life.',
    },
  },
  recipes: { option: modelOption, reusable: slashCommand('.pi/prompts/*.md') },
  folderVariables: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
  roots: (home) => [
    ...overrides(home, 'PI_CODING_AGENT_SESSION_DIR').map((folder) => sessionsIn(folder)),
    ...overrides(home, 'PI_CODING_AGENT_DIR').map((folder) => sessionsIn(path.join(folder, 'sessions'))),
    sessionsIn(path.join(home.path, '.pi/agent/sessions')),
    sessionsIn(path.join(home.path, '.omp/agent/sessions'), true),
  ],
  load: async () => ({ formats: { session: (await import('./session-log')).sessionLog } }),
};
