import * as vscode from 'vscode';
import type { Connection } from './connection';
import { notify, showFailure } from './notices';

type Handlers = Record<string, (argument: never) => unknown>;

/** Registers each handler as `turnmeter.<name>`. A failure is shown to the user. */
export function registerCommands(handlers: Handlers): vscode.Disposable {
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

/** For commands that need the user's own history or settings. With sample data, they say so before they ask anything. */
export function registerOwnDataCommands(connection: Connection, handlers: Handlers): vscode.Disposable {
  const guarded = (run: Handlers[string]) => (argument: never) => {
    if (!connection.isSample) return run(argument);
    function leaveAndRun(): unknown {
      connection.leaveSample();
      return run(argument);
    }
    return notify({
      message: 'This needs your own history, and you are looking at sample data.',
      buttons: { 'Leave Sample Data and Continue': leaveAndRun },
    });
  };
  return registerCommands(Object.fromEntries(Object.entries(handlers).map(([name, run]) => [name, guarded(run)])));
}

export const runCommand = (name: string, argument?: object) =>
  vscode.commands.executeCommand<void>(`turnmeter.${name}`, argument);

/** Sets `turnmeter.<name>` for the `when` clauses in package.json. */
export const setContext = (name: string, value: string | boolean): void =>
  void vscode.commands.executeCommand('setContext', `turnmeter.${name}`, value);
