import * as vscode from 'vscode';
import { parseNumber, parseSum } from '../format/units';

interface NumberQuestion {
  readonly title: string;
  readonly prompt: string;
  readonly value?: number;
  /** Whether an empty answer is taken, as null. */
  readonly isOptional?: boolean;
  /** Whether it is a budget or the like: see `parseSum`. */
  readonly isSum?: boolean;
  readonly accepts?: (value: number) => boolean;
  readonly example: string;
}

/** An input box that stays open while the user looks something up. Undefined if they cancel. */
export const askText = (options: vscode.InputBoxOptions) =>
  vscode.window.showInputBox({ ...options, ignoreFocusOut: true });

/**
 * A list that stays open until it is answered or cancelled. When the palette closes over the report, the report takes
 * the focus back a moment later, which would close an ordinary list unanswered.
 */
export const pickOne = <Item extends vscode.QuickPickItem>(items: readonly Item[], options: vscode.QuickPickOptions) =>
  vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true });

/** The same, with a tick box for each item. */
export const pickMany = <Item extends vscode.QuickPickItem>(items: readonly Item[], options: vscode.QuickPickOptions) =>
  vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true, canPickMany: true });

/** Undefined if the user cancels. */
export async function askNumber({ title, prompt, value, isOptional, isSum, accepts, example }: NumberQuestion) {
  const numberIn = isSum ? parseSum : parseNumber;
  function isValid(text: string): boolean {
    if (text.trim() === '') return isOptional ?? false;
    const number = numberIn(text);
    return number !== null && (accepts?.(number) ?? true);
  }
  const answer = await askText({
    title,
    prompt,
    value: value?.toString(),
    validateInput: (text) => (isValid(text) ? null : `Enter a number such as ${example}.`),
  });
  return answer === undefined ? undefined : numberIn(answer);
}

/** Shows a notification while `work` runs. */
export const whileBusy = <T>(title: string, work: () => Promise<T>) =>
  vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, work);

/** Shows a notification while `work` runs. Its Cancel button aborts `stop`. */
export function withCancellableProgress<T>(
  title: string,
  stop: AbortController,
  work: (progress: vscode.Progress<{ message?: string; increment?: number }>) => Promise<T>,
): Thenable<T> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    token.onCancellationRequested(() => stop.abort());
    return work(progress);
  });
}
