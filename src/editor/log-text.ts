import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';
import type { LogPosition } from '../model/session';
import type { Connection } from './connection';
import { inform, offerCopy } from './notices';

/** Documents of a content provider cannot be edited, so no slip of the hand reaches an agent's file. */
const SCHEME = 'turnmeter-log';

/** Logs reach gigabytes. Of a longer one, this much is shown, from the place asked for. */
const MOST_BYTES = 16 * 1024 * 1024;

export const registerLogText = (): vscode.Disposable =>
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent({ query }) {
      const { source, start, end } = JSON.parse(query) as { source: string; start: number; end: number };
      return text(createReadStream(source, { start, end }));
    },
  });

/** Opens the raw log, read-only, at a place. With no position, at its start. */
export async function openLog(connection: Connection, { source, position }: LogPosition): Promise<void> {
  const [{ line }, file] = await Promise.all([
    connection.ask('lineNumber', { source, position: position ?? 0 }),
    fs.stat(source).catch(() => null),
  ]);
  if (!file) return inform('The agent has deleted this log. Its figures stay in your history.');
  if (line === null) return offerCopy(`That place cannot be shown as a line of ${source}.`, 'Copy Path', source);

  const isWhole = file.size <= MOST_BYTES;
  const start = isWhole ? 0 : (position ?? 0);
  const { path } = vscode.Uri.file(source);
  // The range is part of the address, so a log that has grown is read again.
  const uri = vscode.Uri.from({
    scheme: SCHEME,
    path: isWhole ? path : path.replace(/(\.\w+)?$/, ` (excerpt from line ${line})$1`),
    query: JSON.stringify({ source, start, end: Math.min(file.size, start + MOST_BYTES) }),
  });
  const cursor = new vscode.Position(isWhole ? line - 1 : 0, 0);
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(cursor, cursor) });
}
