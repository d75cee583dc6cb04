import * as vscode from 'vscode';
import type { Change } from '../../analysis/savings/plan';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { applySaving, undoSaving } from './apply';
import { UnsavedChanges } from './unsaved-changes';

export function registerSavings(connection: Connection, state: vscode.Memento): vscode.Disposable {
  const unsaved = new UnsavedChanges(connection, state);
  return vscode.Disposable.from(
    unsaved,
    registerCommands({
      applySaving: (change: Change) => applySaving(connection, unsaved, change),
      undoSaving: ({ id }: { id: string }) => undoSaving(connection, unsaved, id),
    }),
  );
}
