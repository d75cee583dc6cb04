import * as vscode from 'vscode';
import { showFailure } from './notices';

/** Registers each handler as `turnmeter.<name>`. A failure is shown to the user. */
export function registerCommands(handlers: Record<string, (argument: never) => unknown>): vscode.Disposable {
  const registrations = Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`turnmeter.${name}`, async (argument: never) => {
      try {
        await handler(argument);
      } catch (error) {
        showFailure(error);
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}

export const runCommand = (name: string, argument?: object) =>
  vscode.commands.executeCommand<void>(`turnmeter.${name}`, argument);

/** Sets `turnmeter.<name>` for the `when` clauses in package.json. */
export const setContext = (name: string, value: string | boolean): void =>
  void vscode.commands.executeCommand('setContext', `turnmeter.${name}`, value);
