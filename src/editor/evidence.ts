import * as vscode from 'vscode';
import { formatFindingKind } from '../analysis/detectors';
import { evidenceText, type Shown } from '../reports/evidence';
import { placeOf, type LogPosition } from '../model/session';
import { registerCommands } from './commands';
import type { Connection } from './connection';
import { openLog } from './log-text';
import type { Row } from './trees/row-tree';
import { costOf } from '../model/cost';

const SCHEME = 'turnmeter-evidence';

/** The address holds the finding, so the document comes back after a reload. Plain text renders nothing from a log. */
const addressOf = ({ kind, message, evidence, ...cost }: Shown) =>
  vscode.Uri.from({
    scheme: SCHEME,
    path: `/${formatFindingKind(kind)} evidence.txt`,
    query: JSON.stringify({ kind, message, evidence, ...costOf(cost) }),
  });

/** A finding's evidence as a read-only document, with a link to each raw line. */
export function registerEvidence(connection: Connection): vscode.Disposable {
  async function read({ query }: vscode.Uri) {
    const finding = JSON.parse(query) as Shown;
    const { excerpts } = await connection.ask('excerpts', { places: finding.evidence.map(placeOf) });
    return evidenceText(finding, excerpts);
  }

  async function provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const { shown } = await read(uri);
    return shown.flatMap(({ start, ...excerpt }) => {
      const command = { title: 'Raw line', command: 'turnmeter.openRawLine', arguments: [placeOf(excerpt)] };
      return excerpt.hasRawLine ? new vscode.CodeLens(new vscode.Range(start, 0, start, 0), command) : [];
    });
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: async (uri) => (await read(uri)).text,
    }),
    vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, { provideCodeLenses }),
    registerCommands({
      openEvidence: ({ finding }: Row) => finding && vscode.window.showTextDocument(addressOf(finding)),
      openRawLine: (place: LogPosition) => openLog(connection, place),
    }),
  );
}
