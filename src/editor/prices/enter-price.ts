import * as vscode from 'vscode';
import { isDay } from '../../model/calendar';
import type { Connection } from '../connection';
import { askNumber } from '../ask-number';
import { literal } from '../literal';
import { inform } from '../notices';

const RATES = [
  { name: 'input', what: 'uncached input', isOptional: false },
  { name: 'output', what: 'output', isOptional: false },
  { name: 'cacheRead', what: 'input read from the cache', isOptional: true },
  { name: 'cacheWrite', what: 'input written to the cache', isOptional: true },
] as const;

async function chooseModel({ ask }: Connection): Promise<string | undefined> {
  const [{ unpriced }, { rows }] = await Promise.all([ask('priceNeeds', {}), ask('summary', { by: 'model' })]);
  const choices = [...new Set([...unpriced, ...rows.map(({ key }) => key)])].map((model) => ({
    model,
    label: literal(model),
    description: unpriced.includes(model) ? 'no price' : '',
  }));
  return (await vscode.window.showQuickPick(choices, { title: 'Enter a price for…' }))?.model;
}

export async function enterPrice(connection: Connection, known?: string): Promise<void> {
  const model = known ?? (await chooseModel(connection));
  if (model === undefined) return;
  const title = (step: number) => `Price of ${literal(model)} (${step}/${RATES.length + 1})`;
  const rates = { input: 0, output: 0 };
  for (const [i, { name, what, isOptional }] of RATES.entries()) {
    const prompt = `Dollars per million tokens of ${what}.${isOptional ? ' Leave it empty for the input price.' : ''}`;
    const rate = await askNumber({ title: title(i + 1), prompt, isOptional, example: '2.5' });
    if (rate === undefined) return;
    if (rate !== null) Object.assign(rates, { [name]: rate });
  }
  const from = await vscode.window.showInputBox({
    title: title(RATES.length + 1),
    prompt: 'The first day on which it holds. Leave it empty for all history.',
    ignoreFocusOut: true,
    validateInput: (day) => (day === '' || isDay(day) ? null : 'Enter a day such as 2026-11-03.'),
  });
  if (from === undefined) return;
  await connection.ask('setPrice', { model, from: from || undefined, ...rates });
  inform(`Your price for ${model} now applies ${from ? `from ${from} on` : 'to all history'}.`);
}
