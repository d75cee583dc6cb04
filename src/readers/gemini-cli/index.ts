import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader } from '../reader';
import { modelOption, quoted, slashCommand, yamlModel } from '../shared/recipes';
import { roots } from './places';
import { settings } from './settings';

export const geminiCli: Reader = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  version: 3,
  keepsLogsDays: 30,
  capabilities: { ...EVERY_CAPABILITY, vendorCost: false },
  instructionsFile: 'GEMINI.md',
  compactCommand: '/compress',
  resumeCommand: ['gemini', '--resume'],
  settings,
  recipes: {
    subagent: { files: ['.gemini/agents/*.md'], line: yamlModel },
    option: modelOption,
    reusable: slashCommand(
      '.gemini/commands/*.toml',
      (_, description, prompt) => `description = ${quoted(description)}\nprompt = ${quoted(prompt)}\n`,
    ),
  },
  mcpFiles: ['.gemini/settings.json'],
  folderVariables: ['GEMINI_CLI_HOME'],
  roots,
  load: async () => (await import('./parser')).parser,
};
