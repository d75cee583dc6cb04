import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader, Root } from '../reader';
import { overrides } from '../shared/places';

const ROLLOUT = /\.jsonl(?:\.zst)?$/;

const rootAt = (folder: string): Root => ({
  path: folder,
  enters: ([first]) => first === 'sessions' || first === 'archived_sessions',
  formatOf: (names) =>
    names.length === 1
      ? names[0] === 'session_index.jsonl'
        ? 'index'
        : undefined
      : ROLLOUT.test(names.at(-1) ?? '')
        ? 'rollout'
        : undefined,
});

export const codex: Reader = {
  id: 'codex',
  name: 'Codex',
  version: 1,
  capabilities: { ...EVERY_CAPABILITY, vendorCost: false },
  instructionsFile: 'AGENTS.md',
  compactCommand: '/compact',
  resumeCommand: ['codex', 'resume'],
  roots: (home) => [...overrides(home, 'CODEX_HOME'), path.join(home.path, '.codex')].map(rootAt),
  load: async () => (await import('./parser')).parser,
};
