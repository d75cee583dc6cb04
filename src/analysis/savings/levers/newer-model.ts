import { distinct, groupBy } from '../../../model/collections';
import { isMain, ratesAt } from '../calls';
import type { AgentUse, Lever } from '../lever';
import {
  byVersion,
  isSuccessor,
  lastStepOf,
  lineOf,
  mainStepNow,
  modelsOf,
  parseModel,
  runsOn,
  switching,
  switchingBack,
} from '../models';

/** Later models of the same line that cost less for something, and more for nothing. Newest first. */
function cheaperSuccessors(model: string, { prices }: AgentUse): string[] {
  const ratesOf = (id: string) => {
    const tariff = prices.tariffOf({ model: id, provider: null, tier: null, region: null });
    const rates = tariff && ratesAt(tariff, 0);
    return rates && [rates.input, rates.cacheRead, rates.output];
  };
  const own = ratesOf(model);
  const isCheaper = (other: number[] | null) =>
    own && other?.every((rate, i) => rate <= own[i]!) && other.some((rate, i) => rate < own[i]!);
  return prices.models
    .filter((other) => isSuccessor(other, model) && isCheaper(ratesOf(other)))
    .sort((a, b) => byVersion(b, a));
}

/** For each line, the model of its latest session. A model that the settings name is newer still. */
function modelsNow({ latest, files }: AgentUse): string[] {
  const used = latest.filter(isMain).flatMap((thread) => lastStepOf(thread)?.setup.model ?? []);
  const configured = files.map((file) => file('model', 'name') ?? file('model')).find((id) => typeof id === 'string');
  return [...groupBy(used, lineOf).values()].map(([model]) =>
    configured !== undefined && isSuccessor(configured, model!) ? configured : model!,
  );
}

const upgrading = (targets: readonly string[], use: AgentUse) =>
  switching(
    (model) => targets.find((target) => isSuccessor(target, model)) ?? null,
    () => true,
    use,
  );

export const newerModel: Lever<string> = {
  name: 'newer-model',
  label: 'Newer model',
  takes: 'a model with a known price',
  parse: parseModel,
  choices: (use) => distinct(distinct(use.threads.flatMap(modelsOf)).flatMap((model) => cheaperSuccessors(model, use))),
  rewrite: (model, use) =>
    distinct(use.threads.flatMap(modelsOf)).some((used) => isSuccessor(model, used)) ? upgrading([model], use) : null,
  title: (model) => `Move to ${model}`,
  givesUp: () => 'A newer model behaves differently, and may count more tokens for the same work.',
  setting: (model) => ({ name: 'model', value: model }),

  // One setting names the model, so only the line that is mostly used can move.
  proposals(use) {
    const line = lineOf(mainStepNow(use)?.setup.model ?? '');
    return modelsNow(use).flatMap((model) => (lineOf(model) === line ? cheaperSuccessors(model, use) : []));
  },
  current: (use) => ({ ...upgrading(modelsNow(use), use), isExact: true }),
  addsToCurrent: true,

  follows: (model, thread) => (isMain(thread) ? runsOn(model, thread) : null),
  previous: (_, use) => mainStepNow(use)?.setup.model ?? null,
  reverse: (model, previous, use) => switchingBack(model, previous, () => true, use),
};
