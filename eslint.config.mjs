import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Each folder may import only from the rows above its own, types included. */
const LAYERS = [
  ['model'],
  ['format', 'io', 'sample'],
  ['readers'],
  ['sessions'],
  ['pricing'],
  ['analysis'],
  ['settings'],
  ['store'],
  ['rollups'],
  ['ingest'],
  ['queries'],
  ['export', 'prompts'],
  ['actions'],
  ['reports'],
  ['engine'],
  ['editor', 'cli'],
];
const WITHOUT_IO = ['model', 'format', 'sessions', 'analysis'];

function folderRules(folder, row) {
  const forbidden = LAYERS.slice(row)
    .flat()
    .filter((other) => other !== folder);
  const patterns = [
    { regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: `${folder}/ may import only from the folders above it.` },
  ];
  if (folder !== 'editor') patterns.push({ regex: '^vscode$', message: 'Only editor/ knows the editor.' });
  if (WITHOUT_IO.includes(folder)) patterns.push({ regex: '^node:', message: `${folder}/ does no I/O.` });
  return {
    files: [`src/${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.editor', '.vscode-test'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  {
    files: ['test/editor/**', 'test/browser/**'],
    languageOptions: { globals: { ...globals.mocha, ...globals.browser } },
  },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  LAYERS.flatMap((folders, row) => folders.map((folder) => folderRules(folder, row))),
  {
    files: ['src/analysis/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: 'Take the time as an argument.' },
      ],
    },
  },
);
