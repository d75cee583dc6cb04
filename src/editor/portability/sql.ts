import * as vscode from 'vscode';
import { runSql } from '../../export/run-sql';
import type { SqlResult } from '../../export/sql';
import { plainLine } from '../../format/text';
import { formatCount, plural } from '../../format/units';
import { cellText } from '../../reports/export';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { askText, withCancellableProgress } from '../dialogs';
import { SAMPLE_NOTE } from '../figures';
import { ReadOnlyDocument } from '../read-only-document';

const LAST_QUERY = 'lastQuery';
const EXAMPLE = 'SELECT project, sum(costUsd) AS usd FROM sessions GROUP BY project ORDER BY usd DESC';
const MOST_SHOWN_ROWS = 2000;

function resultText({ columns, rows }: SqlResult): string {
  const shown = rows.slice(0, MOST_SHOWN_ROWS);
  const padded = columns.map((title, i) => {
    const cells = [title, ...shown.map((row) => cellText(row[i]!))].map(plainLine);
    const width = Math.max(...cells.map(({ length }) => length));
    const isText = shown.some((row) => typeof row[i] === 'string');
    return cells.map((cell) => (isText ? cell.padEnd(width) : cell.padStart(width)));
  });
  const lines = padded[0]!.map((_, row) => padded.map((cells) => cells[row]).join('  '));
  const count = plural(rows.length, 'row');
  const isCut = shown.length < rows.length;
  const note = isCut ? `The first ${formatCount(shown.length)} of ${count}. \`turnmeter sql\` prints them all.` : count;
  return `${lines.join('\n')}\n\n${note}\n`;
}

/** The selection or the whole text of a SQL file in front, else whatever the user types. */
async function askForQuery(state: vscode.Memento): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId === 'sql')
    return editor.document.getText(editor.selection.isEmpty ? undefined : editor.selection);
  const query = await askText({
    title: 'Query History',
    prompt: 'The tables are sessions, calls, tool_calls and findings. For a long query, run this on an open SQL file.',
    value: state.get(LAST_QUERY, EXAMPLE),
  });
  if (query) await state.update(LAST_QUERY, query);
  return query;
}

export function registerSql(context: vscode.ExtensionContext, connection: Connection): vscode.Disposable {
  let text = 'Run "Turnmeter: Query history with SQL" to see a result here.\n';
  const document = new ReadOnlyDocument('turnmeter-sql', 'Turnmeter Query Result', () => text);
  let running: AbortController | undefined;

  async function runQuery(): Promise<void> {
    const query = await askForQuery(context.globalState);
    if (!query) return;
    running?.abort();
    const stop = new AbortController();

    running = stop;
    const how = { distFolder: context.asAbsolutePath('dist'), signal: stop.signal };
    const result = await withCancellableProgress('Running the query', stop, () =>
      runSql(connection.ask, { query }, how).catch((error) => {
        if (!stop.signal.aborted) throw error;
      }),
    );
    if (!result) return;
    text = (connection.isSample ? `${SAMPLE_NOTE}\n\n` : '') + resultText(result);
    await document.show({ viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  return vscode.Disposable.from(document, { dispose: () => running?.abort() }, registerCommands({ runQuery }));
}
