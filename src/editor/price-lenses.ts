import * as vscode from 'vscode';
import { API_PRICES_NOTE } from '../format/units';
import { distinct } from '../model/collections';
import { baseName } from '../model/paths';
import { READERS } from '../readers';
import { fileTag, fixDetail, fixTag, sectionTag, serverTag } from '../reports/price-tags';
import type { Connection } from './connection';
import type { EditorSettings } from './settings';
import { whenSettled } from './when-settled';

/** A month's cost hardly moves with one more call. */
const REST_MS = 10_000;

const onDisk = (patterns: string[]) =>
  distinct(patterns).map((pattern) => ({ scheme: 'file', pattern: `**/${pattern}` }));

const INSTRUCTION_FILES = onDisk([
  ...READERS.flatMap(({ instructionsFile }) => (instructionsFile === null ? [] : baseName(instructionsFile))),
  ...READERS.flatMap(({ moreInstructionFiles }) => moreInstructionFiles ?? []),
]);

const MCP_CONFIGURATIONS = [
  ...onDisk(READERS.flatMap(({ mcpFiles }) => mcpFiles ?? [])),
  // The editor opens its own user-wide configuration under this scheme.
  { scheme: 'vscode-userdata', pattern: '**/mcp.json' },
];

type Folder = string | undefined;

/** A click shows the sessions behind the figure. */
function lens(line: number, title: string, tooltip: string): vscode.CodeLens {
  const command = { title, tooltip, command: 'turnmeter.showInReport', arguments: [{ filter: { since: '30d' } }] };
  return new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command);
}

async function instructionLenses({ ask }: Connection, file: string, text: string): Promise<vscode.CodeLens[]> {
  const prices = await ask('instructionPrices', { file, text });
  const estimate = prices.isEstimated
    ? " Where an agent doesn't log the file, that is an estimate from its size now."
    : '';
  const about = `What it cost to send this file with every call.${estimate} ${API_PRICES_NOTE}`;
  return [
    lens(0, fileTag(prices), about),
    ...prices.sections.map((section) =>
      lens(section.line, sectionTag(section), 'The share of this section and its subsections, by their size now.'),
    ),
    ...prices.fixes.map(({ line, effect }) => lens(line, fixTag(effect), fixDetail(effect))),
  ];
}

async function serverLenses({ ask }: Connection, file: string, text: string, folder: Folder) {
  const about = (project = folder) =>
    `What this server's tool definitions and calls cost${project ? ' in this project' : ''}. ${API_PRICES_NOTE}`;
  const servers = await ask('serverPrices', { file, text, folder });
  return servers.map((server) => lens(server.line, serverTag(server), about(server.project)));
}

export function registerPriceLenses(connection: Connection, settings: EditorSettings): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const provider = (lensesOf: typeof serverLenses): vscode.CodeLensProvider => ({
    onDidChangeCodeLenses: changed.event,
    provideCodeLenses(document) {
      // The sample's figures are not this file's, and before the first read "not in the logs" would be untrue.
      if (!settings.isOn('codeLens') || connection.isSample || !connection.isSettled) return [];
      const folder = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath;
      return lensesOf(connection, document.uri.fsPath, document.getText(), folder);
    },
  });
  return vscode.Disposable.from(
    changed,
    whenSettled(connection, REST_MS, () => Promise.resolve(changed.fire())),
    settings.onDidChange(() => changed.fire()),
    // A fix counts from when it is saved.
    vscode.workspace.onDidSaveTextDocument(
      (saved) => vscode.languages.match(INSTRUCTION_FILES, saved) && changed.fire(),
    ),
    vscode.languages.registerCodeLensProvider(INSTRUCTION_FILES, provider(instructionLenses)),
    vscode.languages.registerCodeLensProvider(MCP_CONFIGURATIONS, provider(serverLenses)),
  );
}
