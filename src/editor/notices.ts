import * as vscode from 'vscode';
import type { Connection } from './connection';
import { literal } from './literal';

const CONFIRMATION_MS = 3000;

/** Tells the user something that may quote a log. */
export const inform = (message: string): void => void vscode.window.showInformationMessage(literal(message));

/** Shows a failure literally, as its message may quote a log. */
export const showFailure = (error: unknown): void =>
  void vscode.window.showErrorMessage(literal(`Turnmeter: ${(error as Error).message}`));

export async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage('$(check) Copied', CONFIRMATION_MS);
}

/** Says why something can't be done here, and offers the text that lets the user do it elsewhere. */
export const offerCopy = (message: string, button: string, text: string): void =>
  notify({ message, buttons: { [button]: () => copy(text) } });

interface Notice {
  /** Names the occasion, such as a budget in one period. */
  readonly key: string;
  readonly message: string;
  readonly isWarning?: boolean;
  /** What each button does, by its label. */
  readonly buttons?: Readonly<Record<string, () => unknown>>;
}

/** Shows a notice without waiting for the user. */
export function notify({ message, isWarning, buttons = {} }: Omit<Notice, 'key'>): void {
  const show = isWarning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  void Promise.resolve(show(literal(message), ...Object.keys(buttons)))
    .then((choice) => choice && buttons[choice]!())
    .catch(showFailure);
}

/** Shows a notice in one of all open windows, once. Sample data gives none. */
export async function notifyOnce(connection: Connection, notice: Notice): Promise<void> {
  if (!connection.isSample && (await connection.ask('claimNotice', { key: notice.key }))) notify(notice);
}
