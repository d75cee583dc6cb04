import path from 'node:path';
import { EVERY_CAPABILITY } from '../../model/capabilities';
import type { Home, Reader, Root } from '../reader';
import { overrides, walCompanions } from '../shared/places';
import { modelOption, slashCommand, yamlModel, type Definition, type Recipes } from '../shared/recipes';
import { kiloSettings, settings } from './settings';

/** A session's file stands for its messages too: OpenCode touches it after each step. */
const sessionFiles = (folder: string): Root => ({
  path: path.join(folder, 'storage/session'),
  enters: (names) => names.length === 1,
  formatOf: (names) => (names.length === 2 && names[1]!.endsWith('.json') ? 'files' : undefined),
  companions: (file) => [path.join(file, '../../../message', path.basename(file, '.json'))],
  rare: true,
});

const databases = (place: string, isDatabase: (name?: string) => boolean): Root => ({
  path: place,
  enters: () => false,
  formatOf: ([name]) => (isDatabase(name) ? 'database' : undefined),
  companions: walCompanions,
});

/** The same on every platform. `program` names the folder, the database and the variables. */
function rootsOf(program: string, home: Home): Root[] {
  const variable = program.toUpperCase();
  const usual = path.join(home.path, '.local/share', program);
  const current = home.env.XDG_DATA_HOME ? path.join(home.env.XDG_DATA_HOME, program) : usual;
  const folders = new Set([...overrides(home, `${variable}_DATA_DIR`), current, usual]);
  const named = home.env[`${variable}_DB`];
  // Release channels each have their own: `opencode-beta.db`.
  const databaseName = new RegExp(`^${program}(?:-.+)?\\.db$`);
  return [
    ...(named && named !== ':memory:' ? [databases(path.resolve(current, named), (name) => name === undefined)] : []),
    ...[...folders].flatMap((folder) => [
      databases(folder, (name = '') => databaseName.test(name)),
      sessionFiles(folder),
    ]),
  ];
}

const readerOf = (id: string, name: string, program: string): Reader => ({
  id,
  name,
  version: 3,
  capabilities: EVERY_CAPABILITY,
  instructionsFile: 'AGENTS.md',
  compactCommand: '/compact',
  questionTools: ['question', 'plan_exit'],
  resumeCommand: [program, '--session'],
  divisibleFormat: 'database',
  folderVariables: ['XDG_DATA_HOME', `${program.toUpperCase()}_DATA_DIR`, `${program.toUpperCase()}_DB`],
  roots: (home) => rootsOf(program, home),
  load: async () => (await import('./parser')).parser,
});

const definitionsOf = (kind: string): Definition => ({
  files: ['.opencode', '.config/opencode'].flatMap((folder) => [`${folder}/${kind}s/*.md`, `${folder}/${kind}/*.md`]),
  line: (model, vendor) => yamlModel(`${vendor}/${model}`),
});

const recipes: Recipes = {
  command: definitionsOf('command'),
  subagent: definitionsOf('agent'),
  option: (model, vendor) => modelOption(`${vendor}/${model}`),
  reusable: slashCommand('.opencode/commands/*.md'),
};

/** Kilo Code has been built on OpenCode since April 2026. */
export const opencode: Reader[] = [
  { ...readerOf('opencode', 'OpenCode', 'opencode'), settings, recipes, mcpFiles: ['opencode.{json,jsonc}'] },
  { ...readerOf('kilo-cli', 'Kilo CLI', 'kilo'), settings: kiloSettings },
];
