import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader } from '../reader';
import { plainPrompt } from '../shared/recipes';
import { clineRoots, extensionRoots, movedRoots, tasksIn } from './places';

/** Roo Code is a fork of Cline, and Kilo Code one of Roo Code. */
const family = {
  version: 3,
  capabilities: { ...EVERY_CAPABILITY, reasoning: false },
  instructionsFile: 'AGENTS.md',
  resumeCommand: null,
};

const loadRoo = async () => (await import('./parser')).rooParser;

export const cline: Reader[] = [
  {
    ...family,
    id: 'cline',
    name: 'Cline',
    compactCommand: '/compact',
    recipes: { reusable: { file: '.clinerules/workflows/*.md', call: '/*.md', text: plainPrompt } },
    mcpFiles: ['cline_mcp_settings.{json,jsonc}'],
    folderVariables: ['CLINE_DIR', 'CLINE_DATA_DIR', 'CLINE_SESSION_DATA_DIR'],
    roots: (home) => [...clineRoots(home), ...extensionRoots(home, 'saoudrizwan.claude-dev')],
    load: async () => (await import('./parser')).clineParser,
  },
  {
    ...family,
    id: 'roo-code',
    name: 'Roo Code',
    settings: {
      hints: {
        cap: 'Lower autoCondenseContextPercent in its own settings.',
      },
    },
    compactCommand: null,
    roots: (home) => [
      ...extensionRoots(home, 'rooveterinaryinc.roo-cline'),
      ...extensionRoots(home, 'zoocodeorganization.zoo-code').map((root) => ({ ...root, rare: true })),
      // Its command line runs the extension in a stand-in for the editor.
      tasksIn(path.join(home.path, '.vscode-mock/global-storage'), true),
      ...movedRoots(home, 'roo-cline'),
    ],
    load: loadRoo,
  },
  {
    ...family,
    id: 'kilo-code',
    name: 'Kilo Code',
    compactCommand: '/smol',
    roots: (home) => [
      ...extensionRoots(home, 'kilocode.kilo-code'),
      tasksIn(path.join(home.path, '.kilocode/cli/global'), true),
      ...movedRoots(home, 'kilo-code'),
    ],
    load: loadRoo,
  },
];
