import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader, Root } from '../reader';
import { appDataFolders, overrides } from '../shared/places';

const DESKTOP_SESSIONS = 'Claude/local-agent-mode-sessions';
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

const IN_STORE_PACKAGE = `LocalCache/Roaming/${DESKTOP_SESSIONS}`.split('/');

export const claudeCode: Reader = {
  id: 'claude-code',
  name: 'Claude Code',
  version: 1,
  keepsLogsDays: 30,
  capabilities: EVERY_CAPABILITY,
  instructionsFile: 'CLAUDE.md',
  compactCommand: '/compact',
  resumeCommand: ['claude', '--resume'],
  roots: (home) => [
    ...overrides(home, 'CLAUDE_CONFIG_DIR').map((folder) => projectsIn(folder, false)),
    projectsIn(path.join(home.path, '.claude'), false),
    projectsIn(path.join(home.path, '.config/claude'), true),
    ...appDataFolders(home).map((folder) => desktopRoot(path.join(folder, DESKTOP_SESSIONS))),
    desktopRoot(
      path.join(home.env.LOCALAPPDATA ?? path.join(home.path, 'AppData/Local'), 'Packages'),
      ([name, ...rest]) => name!.includes('Claude') && IN_STORE_PACKAGE.every((step, i) => (rest[i] ?? step) === step),
    ),
  ],
  load: async () => (await import('./parser')).parser,
};
