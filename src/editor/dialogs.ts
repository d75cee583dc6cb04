import * as vscode from 'vscode';

interface NumberQuestion {
  readonly title: string;
  readonly prompt: string;
  readonly value?: number;
  /** Whether an empty answer is taken, as null. */
  readonly isOptional?: boolean;
  readonly accepts?: (value: number) => boolean;
  readonly example: string;
}

/** An input box that stays open while the user looks something up. Undefined if they cancel. */
export const askText = (options: vscode.InputBoxOptions) =>
  vscode.window.showInputBox({ ...options, ignoreFocusOut: true });

/** Undefined if the user cancels. */
export async function askNumber({ title, prompt, value, isOptional, accepts = () => true, example }: NumberQuestion) {
  const digitsOf = (text: string) => text.trim().replace(/^\$/, '');
  const isValid = (digits: string) =>
    digits === '' ? isOptional : /^(?:\d+\.?\d*|\.\d+)$/.test(digits) && accepts(Number(digits));
  const answer = await askText({
    title,
    prompt,
    value: value?.toString(),
    validateInput: (text) => (isValid(digitsOf(text)) ? null : `Enter a number such as ${example}.`),
  });
  return answer === undefined ? undefined : digitsOf(answer) === '' ? null : Number(digitsOf(answer));
}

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
