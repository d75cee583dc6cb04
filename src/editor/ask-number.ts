import * as vscode from 'vscode';

interface Question {
  readonly title: string;
  readonly prompt: string;
  readonly value?: number;
  /** Whether an empty answer is taken, as null. */
  readonly isOptional?: boolean;
  readonly accepts?: (value: number) => boolean;
  readonly example: string;
}

/** Undefined if the user gives up. */
export async function askNumber({ title, prompt, value, isOptional, accepts = () => true, example }: Question) {
  const digitsOf = (text: string) => text.trim().replace(/^\$/, '');
  const isValid = (digits: string) =>
    digits === '' ? isOptional : /^(?:\d+\.?\d*|\.\d+)$/.test(digits) && accepts(Number(digits));
  const answer = await vscode.window.showInputBox({
    title,
    prompt,
    value: value?.toString(),
    ignoreFocusOut: true,
    validateInput: (text) => (isValid(digitsOf(text)) ? null : `Enter a number such as ${example}.`),
  });
  return answer === undefined ? undefined : digitsOf(answer) === '' ? null : Number(digitsOf(answer));
}
