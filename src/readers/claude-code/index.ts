import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader, Root } from '../reader';
import { appDataFolders, foldersIn, overrides, xcodeAgentFolder } from '../shared/places';
import { modelOption, slashCommand, yamlModel } from '../shared/recipes';
import { settings } from './settings';
import { parseStatusLine } from './status-line';

/** In the desktop app's `Claude` folder. */
const DESKTOP_SESSIONS = ['local-agent-mode-sessions', 'claude-code-sessions'];
const MOST_DESKTOP_DEPTH = 10;

function formatOf(names: readonly string[]): string | undefined {
  const name = names.at(-1) ?? '';
  if (name.endsWith('.jsonl') || name === 'calls.jsonl.record') return 'session';
  return name.endsWith('.meta.json') && names.includes('subagents') ? 'subagent' : undefined;
}

const projectsIn = (folder: string, rare: boolean): Root => ({
  path: path.join(folder, 'projects'),
  enters: (names) => names.length <= 2 || names[2] === 'subagents',
  formatOf,
  rare,
});

/** The desktop app nests `projects` folders among others. `isOnTheWay` narrows the search down to its own folder. */
const desktopRoot = (folder: string, isOnTheWay: (names: readonly string[]) => boolean = () => true): Root => ({
  path: folder,
  enters: (names) =>
    isOnTheWay(names) &&
    names.length <= MOST_DESKTOP_DEPTH &&
    !['node_modules', '.git', 'outputs', 'uploads'].includes(names.at(-1)!),
  formatOf: (names) => (names.includes('projects') ? formatOf(names) : undefined),
  rare: true,
});

/** The steps to the desktop app's sessions inside its package from the Microsoft Store. */
const IN_STORE_PACKAGE = [['LocalCache'], ['Roaming'], ['Claude'], DESKTOP_SESSIONS];

const isInStorePackage = ([name, ...steps]: readonly string[]) =>
  name!.includes('Claude') && steps.every((step, i) => IN_STORE_PACKAGE[i]?.includes(step) ?? true);

export const claudeCode: Reader = {
  id: 'claude-code',
  name: 'Claude Code',
  version: 3,
  keepsLogsDays: 30,
  capabilities: EVERY_CAPABILITY,
  instructionsFile: 'CLAUDE.md',
  compactCommand: '/compact',
  questionTools: ['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'],
  toolLoader: 'ToolSearch',
  resumeCommand: ['claude', '--resume'],
  settings,
  recipes: {
    command: { files: ['.claude/commands/*.md', '.claude/skills/*/SKILL.md'], line: yamlModel },
    subagent: { files: ['.claude/agents/*.md'], line: yamlModel },
    option: modelOption,
    choice: (model) => `/model ${model}`,
    reusable: slashCommand('.claude/commands/*.md'),
  },
  moreInstructionFiles: ['CLAUDE.local.md', '.claude/rules/**/*.md'],
  mcpFiles: ['.mcp.{json,jsonc}', '.claude.json'],
  worktreesFolder: '.claude/worktrees',
  setupSnippets: ({ statusLine, mcpServer }) => [
    {
      label: 'Status line',
      detail: "Merge it into Claude Code's ~/.claude/settings.json.",
      text: JSON.stringify({ statusLine: { type: 'command', command: statusLine } }, null, 2),
    },
    {
      label: 'MCP server, as JSON',
      detail: "Merge it into a project's .mcp.json for Claude Code, or into another agent's MCP settings.",
      text: JSON.stringify({ mcpServers: { turnmeter: mcpServer } }, null, 2),
    },
  ],
  parseStatusLine,
  folderVariables: ['CLAUDE_CONFIG_DIR'],
  roots: (home) => [
    ...overrides(home, 'CLAUDE_CONFIG_DIR').map((folder) => projectsIn(folder, false)),
    projectsIn(path.join(home.path, '.claude'), false),
    projectsIn(path.join(home.path, '.config/claude'), true),
    // People keep a folder for each account, such as `~/.claude-work`, and set the variable only in an alias.
    ...foldersIn(home.path, '.claude')
      .filter((folder) => path.basename(folder) !== '.claude')
      .map((folder) => projectsIn(folder, true)),
    projectsIn(xcodeAgentFolder(home, 'ClaudeAgentConfig'), true),
    ...appDataFolders(home).flatMap((folder) =>
      DESKTOP_SESSIONS.map((sessions) => desktopRoot(path.join(folder, 'Claude', sessions))),
    ),
    desktopRoot(
      path.join(home.env.LOCALAPPDATA ?? path.join(home.path, 'AppData/Local'), 'Packages'),
      isInStorePackage,
    ),
  ],
  load: async () => (await import('./parser')).parser,
};
