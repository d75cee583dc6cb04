import fs from 'node:fs';
import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader, Root } from '../reader';
import { foldersIn, overrides, xcodeAgentFolder } from '../shared/places';
import { modelOption, quoted, skillPrompt } from '../shared/recipes';
import { settings } from './settings';

const ROLLOUT = /\.jsonl(?:\.zst)?$/;

const rootAt = (folder: string, rare: boolean): Root => ({
  path: folder,
  rare,
  enters: ([first]) => first === 'sessions' || first === 'archived_sessions',
  formatOf(names) {
    if (names.length === 1) return names[0] === 'session_index.jsonl' ? 'index' : undefined;
    return ROLLOUT.test(names.at(-1) ?? '') ? 'rollout' : undefined;
  },
});

export const codex: Reader = {
  id: 'codex',
  name: 'Codex',
  version: 3,
  capabilities: { ...EVERY_CAPABILITY, vendorCost: false },
  instructionsFile: 'AGENTS.md',
  compactCommand: '/compact',
  questionTools: ['request_user_input'],
  resumeCommand: ['codex', 'resume'],
  settings,
  recipes: {
    subagent: { files: ['.codex/agents/*.toml'], line: (model) => `model = ${quoted(model)}` },
    option: modelOption,
    reusable: { file: '.agents/skills/*/SKILL.md', call: '$*', text: skillPrompt },
  },
  moreInstructionFiles: ['AGENTS.override.md'],
  mcpFiles: ['.codex/config.toml'],
  setupSnippets: ({ mcpServer: { command, args } }) => [
    {
      label: 'MCP server, as TOML',
      detail: "Add it to Codex's ~/.codex/config.toml.",
      text: `[mcp_servers.turnmeter]\ncommand = ${quoted(command)}\nargs = ${quoted(args)}\n`,
    },
  ],
  folderVariables: ['CODEX_HOME'],
  roots: (home) => [
    ...[...overrides(home, 'CODEX_HOME'), path.join(home.path, '.codex')].map((folder) => rootAt(folder, false)),
    // People keep a folder for each account, such as `~/.codex-work`, and set the variable only in an alias.
    ...foldersIn(home.path, '.codex')
      .filter((folder) => fs.existsSync(path.join(folder, 'sessions')) && path.basename(folder) !== '.codex')
      .map((folder) => rootAt(folder, true)),
    rootAt(xcodeAgentFolder(home, 'codex'), true),
  ],
  load: async () => (await import('./parser')).parser,
};
