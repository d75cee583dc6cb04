import { distinct, groupBy } from '../../../model/collections';
import { ratesAt } from '../../../model/session';
import { isMain } from '../calls';
import type { AgentUse, Lever, Rewrite } from '../lever';
import { isSuccessor, lineOf } from '../model-lines';
import { lastStepOf, mainStepNow, modelsOf, parseModel, runsOn, switching, switchingBack } from '../models';

function ratesOf(model: string, { prices }: AgentUse): number[] | null {
  const tariff = prices.tariffOf({ model, provider: null, tier: null, region: null });
  const rates = tariff && ratesAt(tariff, 0);
  return rates && [rates.input, rates.cacheRead, rates.output];
}

function costsNoMore(model: string, than: string, use: AgentUse): boolean {
  const [own, others] = [ratesOf(model, use), ratesOf(than, use)];
  return own !== null && others !== null && own.every((rate, i) => rate <= others[i]!);
}

/** Later models of the same line that cost less, unless a still later one costs no more than they do. */
function cheaperSuccessors(model: string, use: AgentUse): string[] {
  const cheaper = use.prices.models.filter(
    (other) => isSuccessor(other, model) && costsNoMore(other, model, use) && !costsNoMore(model, other, use),
  );
  const isOutdone = (one: string) => cheaper.some((other) => isSuccessor(other, one) && costsNoMore(other, one, use));
  return cheaper.filter((one) => !isOutdone(one));
}

const configuredModel = ({ files }: AgentUse) =>
  files.map((file) => file('model', 'name') ?? file('model')).find((id) => typeof id === 'string');

/** The setting would replace a model of another line, which may well cost less. An alias, such as `opus`, is a word of its line. */
function otherDefault(use: AgentUse): string | null {
  const [configured, used] = [configuredModel(use), mainStepNow(use)?.setup.model];
  if (configured === undefined || configured === 'default' || !used) return null;
  const [named, line] = [lineOf(configured), lineOf(used)];
  return named === line || line.split('-').includes(named)
    ? null
    : `Your settings name ${configured}, and this would replace it in every session. Choose the newer model where you now choose ${used}.`;
}

/** For each line, the model of its latest session. A model that the settings name is newer still. */
function modelsNow(use: AgentUse): string[] {
  const used = use.latest.filter(isMain).flatMap((thread) => lastStepOf(thread)?.setup.model ?? []);
  const configured = configuredModel(use);
  return [...groupBy(used, lineOf).values()].map(([model]) =>
    configured !== undefined && isSuccessor(configured, model!) ? configured : model!,
  );
}

const anyThread = () => true;

/** A move to a more expensive model is not replayed, since it would swell what every other change saves. */
function upgradesMade(use: AgentUse): Rewrite {
  const now = modelsNow(use);
  const successorOf = (model: string) =>
    now.find((later) => isSuccessor(later, model) && costsNoMore(later, model, use)) ?? null;
  return { ...switching(successorOf, anyThread, use), isExact: true };
}

export const newerModel: Lever<string> = {
  name: 'newer-model',
  label: 'Newer model',
  takes: 'a model with a known price',
  parse: parseModel,
  choices: (use) => distinct(distinct(use.threads.flatMap(modelsOf)).flatMap((model) => cheaperSuccessors(model, use))),
  rewrite: (model, use) =>
    distinct(use.threads.flatMap(modelsOf)).some((used) => isSuccessor(model, used))
      ? switching((used) => (isSuccessor(model, used) ? model : null), anyThread, use)
      : null,
  title: (model) => `Move to ${model}`,
  givesUp(model, _, use) {
    const older = modelsNow(use).find((used) => isSuccessor(model, used)) ?? 'an older model';
    return `It behaves differently from ${older}, may count more tokens for the same work, and becomes the default for all new sessions.`;
  },
  setting: (model) => ({ name: 'model', value: model }),

  // One setting names the model, so only the line that is mostly used can move.
  proposals(use) {
    const line = lineOf(mainStepNow(use)?.setup.model ?? '');
    return modelsNow(use).flatMap((model) => (lineOf(model) === line ? cheaperSuccessors(model, use) : []));
  },
  reservation: otherDefault,
  current: upgradesMade,
  addsToCurrent: true,

  follows: (model, thread) => (isMain(thread) ? runsOn(model, thread) : null),
  previous: (_, use) => mainStepNow(use)?.setup.model ?? null,
  reverse: (model, previous, use) => switchingBack(model, previous, anyThread, use),
};
