// Changes to an agent's commands and subagents. Each is an ordinary edit, for the user to save or undo.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { copy, inform, offerCopy } from '../notices';
import { isInWorkspace, selectText } from '../workspace';
import { modelLineEdit } from './model-line';
import type { PromptServices } from './preview';

export async function proposeSwitch({ connection, filter }: PromptServices, fingerprint: string): Promise<void> {
  const { clusters } = await connection.ask('promptTiers', { filter });
  const change = clusters.find((cluster) => cluster.fingerprint === fingerprint)?.switch;
  if (!change) throw new Error('There is nothing to switch here any more.');
  if (change.file === null) return copy(change.line);
  if (!isInWorkspace(change.file))
    return offerCopy(
      `That file is outside this workspace. Put "${change.line}" ${change.where}.`,
      'Copy Line',
      change.line,
    );

  const editor = await vscode.window.showTextDocument(vscode.Uri.file(change.file), { preview: false });
  const { document } = editor;
  const { start, end, text } = modelLineEdit(document.getText(), change.line, change.file);
  const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
  if (document.getText(range) === text) inform('This file has that line already.');
  else await editor.edit((edit) => edit.replace(range, text));
  selectText(editor, document.getText().indexOf(change.line, start), change.line.length);
}

export async function draftCommand({ connection, filter }: PromptServices, id: string): Promise<void> {
  const reusable = (await connection.ask('promptRepeats', { filter, id })).repeats[0]?.reusable;
  if (!reusable) throw new Error("That prompt's logs are gone.");
  const file = vscode.Uri.file(reusable.file);
  if (fs.existsSync(reusable.file)) {
    await vscode.window.showTextDocument(file);
    return inform(`${reusable.call} is there already.`);
  }
  if (!isInWorkspace(reusable.file))
    return offerCopy(
      `That project is not open in this window. Save the command as ${reusable.file}.`,
      'Copy Command',
      reusable.text,
    );
  // Untitled, but with its path: nothing is on disk until it is saved.
  const editor = await vscode.window.showTextDocument(file.with({ scheme: 'untitled' }), { preview: false });
  if (editor.document.getText() === '')
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), reusable.text));
  inform(`Save this file, and the prompt is ${reusable.call}`);
}
