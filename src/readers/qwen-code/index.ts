import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader, Root } from '../reader';
import { overrides } from '../shared/places';
import { modelOption, slashCommand } from '../shared/recipes';

/** `<project>/chats/<session>.jsonl`, archived ones a folder deeper, and `<project>/subagents/<session>/agent-<id>.jsonl`. */
const projectsIn = (folder: string): Root => ({
  path: path.join(folder, 'projects'),
  enters: ([, kind, ...deeper]) =>
    kind === undefined || ((kind === 'chats' || kind === 'subagents') && deeper.length <= 1),
  formatOf: (names) => (names.length > 2 && /^[^.]+\.jsonl$/.test(names.at(-1)!) ? 'chat' : undefined),
});

export const qwenCode: Reader = {
  id: 'qwen-code',
  name: 'Qwen Code',
  version: 3,
  capabilities: { ...EVERY_CAPABILITY, vendorCost: false },
  instructionsFile: 'QWEN.md',
  compactCommand: '/compress',
  resumeCommand: ['qwen', '--resume'],
  settings: {
    hints: {
      cap: 'Set context.autoCompactThreshold, a share of the window, in ~/.qwen/settings.json.',
      model: 'Set model.name in ~/.qwen/settings.json.',
      subagentModel: 'Set agents.builtin.exploreModel in ~/.qwen/settings.json.',
      effort: 'Set model.reasoningEffort in ~/.qwen/settings.json.',
      outputCap: 'Set tools.truncateToolOutputThreshold in ~/.qwen/settings.json.',
    },
  },
  recipes: { option: modelOption, reusable: slashCommand('.qwen/commands/*.md') },
  mcpFiles: ['.qwen/settings.json'],
  folderVariables: ['QWEN_HOME', 'QWEN_RUNTIME_DIR'],
  roots: (home) =>
    [...overrides(home, 'QWEN_RUNTIME_DIR'), ...overrides(home, 'QWEN_HOME'), path.join(home.path, '.qwen')].map(
      projectsIn,
    ),
  load: async () => (await import('./parser')).parser,
};
