import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { registerSql } from './sql';
import { runExport, runImport } from './transfer';

export const registerPortability = (context: vscode.ExtensionContext, connection: Connection): vscode.Disposable =>
  vscode.Disposable.from(
    registerSql(context, connection),
    registerCommands({
      exportHistory: () => runExport(connection),
      importHistory: () => runImport(connection),
    }),
  );
