// What may import what. It goes by resolved paths, so imports of types, of folders and with `import()` all count.

/** Each folder may import only from the rows above its own. */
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

const inFolders = (folders) => `^src/(${folders.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

const onlyFromAbove = (folder, row) =>
  rule(
    `${folder}-imports-only-from-above`,
    { path: inFolders([folder]) },
    { path: '^(src|webview)/', pathNot: inFolders([folder, ...LAYERS.slice(0, row).flat()]) },
  );

export default {
  forbidden: [
    ...LAYERS.flatMap((folders, row) => folders.map((folder) => onlyFromAbove(folder, row))),
    rule('every-folder-has-a-layer', { path: '^src/[^/]+/', pathNot: inFolders(LAYERS.flat()) }, {}),
    rule('no-cycles', {}, { circular: true }),
    rule('no-io', { path: inFolders(WITHOUT_IO) }, { dependencyTypes: ['core'] }),
    rule('only-editor-knows-vscode', { pathNot: '^src/(editor/|extension)' }, { path: '^vscode$|/@types/vscode/' }),
    // The page runs in a browser, and reaches the engine and the editor only by messages.
    rule(
      'webview-takes-only-types-from-its-host',
      { path: '^webview/' },
      { path: inFolders(['engine', 'editor', 'cli']), dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' }, skipAnalysisNotInRules: true },
};
