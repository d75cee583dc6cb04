import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** What each folder may import. Data flows down this list, never up. */
const LAYERS = {
  model: [],
  format: ['model'],
  io: [],
  readers: ['model', 'io'],
  pricing: ['model'],
  analysis: ['model', 'format', 'pricing'],
  settings: ['model', 'readers'],
  store: ['model', 'io'],
  prompts: ['model', 'format', 'io', 'pricing', 'analysis', 'settings'],
  sample: [],
  engine: ['model', 'format', 'io', 'readers', 'pricing', 'analysis', 'settings', 'store', 'prompts'],
  cli: ['model', 'format', 'settings', 'engine', 'sample'],
  editor: ['model', 'format', 'settings', 'engine', 'sample'],
};
const WITHOUT_IO = ['model', 'format', 'analysis'];

function layerRules([layer, allowed]) {
  const others = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${others.join('|')})(/|$)`,
      // The doors may name the shape of an answer, wherever it is declared.
      allowTypeImports: ['cli', 'editor', 'format'].includes(layer),
      message: `${layer}/ may import only: ${allowed.join(', ') || 'itself'}.`,
    },
  ];
  if (layer !== 'editor') patterns.push({ regex: '^vscode$', message: 'Only editor/ knows the editor.' });
  if (WITHOUT_IO.includes(layer)) patterns.push({ regex: '^node:', message: `${layer}/ does no I/O.` });
  return { files: [`src/${layer}/**`], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } };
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
  Object.entries(LAYERS).map(layerRules),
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
