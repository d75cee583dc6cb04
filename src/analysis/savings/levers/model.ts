import { distinct } from '../../../model/collections';
import { isMain } from '../calls';
import type { Lever } from '../lever';
import { familyOf, generationOf, lineOf, newestOf } from '../model-lines';
import { mainStepNow, parseModel, runsOn, switching, switchingBack } from '../models';

export const model: Lever<string> = {
  name: 'model',
  label: 'Main model',
  takes: 'a model with a known price',
  parse: parseModel,
  /** The newest of each line of the vendor in use, from this generation on. Longer names are special editions. */
  choices(use) {
    const now = mainStepNow(use)?.setup.model ?? '';
    const isPeer = (id: string) =>
      familyOf(id) === familyOf(now) && generationOf(id) >= generationOf(now) && lineOf(id).split('-').length <= 2;
    // One with no price for output, such as an embedding model, can't run an agent.
    const replies = (model: string) =>
      use.prices.tariffOf({ model, provider: null, tier: null, region: null })?.steps[0]?.rates.output;
    const models = use.prices.models.filter((id) => isPeer(id) && replies(id));
    return distinct(models.map(lineOf)).map((line) => newestOf(line, models)!);
  },
  rewrite: (id, use) => switching(() => id, isMain, use),
  title: (id) => `Run main threads on ${id}`,
  givesUp: () => 'Another model may do this work worse, or need more calls for it.',
  setting: (id) => ({ name: 'model', value: id }),

  follows: (id, thread) => (isMain(thread) ? runsOn(id, thread) : null),
  previous: (_, use) => mainStepNow(use)?.setup.model ?? null,
  reverse: (id, previous, use) => switchingBack(id, previous, isMain, use),
};
