import { groupBy } from '../../../model/collections';
import { isMain } from '../calls';
import type { Lever } from '../lever';
import { byVersion, lineOf, mainStepNow, parseModel, runsOn, switching, switchingBack } from '../models';

const vendorOf = (model: string) => lineOf(model).split('-')[0];

export const model: Lever<string> = {
  name: 'model',
  label: 'Main model',
  takes: 'a model with a known price',
  parse: parseModel,
  /** The newest of each line of the vendor that is in use. */
  choices(use) {
    const vendor = vendorOf(mainStepNow(use)?.setup.model ?? '');
    const models = use.prices.models.filter((id) => vendorOf(id) === vendor).sort(byVersion);
    return [...groupBy(models, lineOf).values()].map((line) => line.at(-1)!);
  },
  rewrite: (id, use) => switching(() => id, isMain, use),
  title: (id) => `Run main threads on ${id}`,
  givesUp: () => 'Another model may do this work worse, or need more calls for it.',
  setting: (id) => ({ name: 'model', value: id }),

  follows: (id, thread) => (isMain(thread) ? runsOn(id, thread) : null),
  previous: (_, use) => mainStepNow(use)?.setup.model ?? null,
  reverse: (id, previous, use) => switchingBack(id, previous, isMain, use),
};
