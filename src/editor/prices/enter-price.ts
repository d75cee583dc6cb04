import { isDay } from '../../model/calendar';
import { distinct } from '../../model/collections';
import { UNKNOWN_MODEL } from '../../model/session';
import type { UserPrice } from '../../pricing/user-prices';
import { formatPriceScope, formatRates, priceSetMessage } from '../../reports/prices';
import type { Connection } from '../connection';
import { askNumber, askText, pickOne } from '../dialogs';
import { literal } from '../literal';
import { inform } from '../notices';

const RATES = [
  { name: 'input', what: 'uncached input', isOptional: false },
  { name: 'output', what: 'output', isOptional: false },
  { name: 'cacheRead', what: 'input read from the cache', isOptional: true },
  { name: 'cacheWrite', what: 'input written to the cache', isOptional: true },
] as const;

async function chooseModel({ ask }: Connection, used: readonly string[]): Promise<string | undefined> {
  const [{ unpriced }, own] = await Promise.all([ask('priceNeeds', {}), ask('ownPrices', {})]);
  const ownModels = own.map(({ model }) => model);
  const priceable = used.filter((model) => model !== UNKNOWN_MODEL);
  const choices = distinct([...unpriced, ...ownModels, ...priceable]).map((model) => ({
    model,
    label: literal(model),
    description: ownModels.includes(model) ? 'has your price' : unpriced.includes(model) ? 'no price' : '',
  }));
  return (await pickOne(choices, { title: 'Enter or remove a price for…' }))?.model;
}

/** Shows the prices that the model has from the user. Null to enter another, and undefined if the user gives up. */
async function chooseToRemove({ ask }: Connection, model: string): Promise<UserPrice | null | undefined> {
  const own = await ask('ownPrices', { model });
  if (own.length === 0) return null;
  const removals = own.map((price) => ({
    price,
    label: `$(trash) Remove the price ${formatPriceScope(price)}`,
    description: price.model === model ? '' : `set for ${literal(price.model)}`,
    detail: `${formatRates(price)}, per million tokens`,
  }));
  const choices = [{ price: null, label: '$(add) Enter a price' }, ...removals];
  return (await pickOne(choices, { title: `Your prices for ${literal(model)}` }))?.price;
}

async function askPrice(model: string): Promise<UserPrice | undefined> {
  const title = (step: number) => `Price of ${literal(model)} (${step}/${RATES.length + 1})`;
  const rates = { input: 0, output: 0 };
  for (const [i, { name, what, isOptional }] of RATES.entries()) {
    const prompt = `Dollars per million tokens of ${what}.${isOptional ? ' Leave it empty for the input price.' : ''}`;
    const rate = await askNumber({ title: title(i + 1), prompt, isOptional, example: '2.5' });
    if (rate === undefined) return;
    if (rate !== null) Object.assign(rates, { [name]: rate });
  }
  const from = await askText({
    title: title(RATES.length + 1),
    prompt: 'The first day on which it applies. Leave it empty to start with your earliest call.',
    validateInput: (day) => (day === '' || isDay(day) ? null : 'Enter a day such as 2026-11-03.'),
  });
  return from === undefined ? undefined : { model, from: from || undefined, ...rates };
}

export async function enterPrice(connection: Connection, known?: string): Promise<void> {
  const { ask } = connection;
  const { rows } = await ask('summary', { by: 'model' });
  const used = rows.map(({ key }) => key);
  const model = known ?? (await chooseModel(connection, used));
  if (model === undefined) return;
  const unwanted = await chooseToRemove(connection, model);
  if (unwanted === undefined) return;
  if (unwanted !== null) {
    await ask('removePrice', unwanted);
    return inform(`Removed your price for ${unwanted.model} ${formatPriceScope(unwanted)}: ${formatRates(unwanted)}.`);
  }
  const price = await askPrice(model);
  if (price === undefined) return;
  const hasCredits = rows.some(({ key, creditsUsd }) => key === model && creditsUsd !== null);
  inform(priceSetMessage(price, await ask('setPrice', price), hasCredits));
}
