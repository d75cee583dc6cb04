import * as vscode from 'vscode';
import { literal } from './literal';

const CONFIRMATION_MS = 3000;

/** Tells the user something that may quote a log. */
export const inform = (message: string): void => void vscode.window.showInformationMessage(literal(message));

export async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage('$(check) Copied', CONFIRMATION_MS);
}

/** Says why something can't be done here, and offers the text that lets the user do it elsewhere. */
export function offerCopy(message: string, button: string, text: string): void {
  void vscode.window
    .showInformationMessage(literal(message), button)
    .then((choice) => (choice ? copy(text) : undefined));
}
