import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Reader } from '../reader';
import { roots } from './places';
import { settings } from './settings';

export const geminiCli: Reader = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  version: 2,
  keepsLogsDays: 30,
  capabilities: { ...EVERY_CAPABILITY, vendorCost: false },
  instructionsFile: 'GEMINI.md',
  compactCommand: '/compress',
  resumeCommand: ['gemini', '--resume'],
  settings,
  roots,
  load: async () => (await import('./parser')).parser,
};
