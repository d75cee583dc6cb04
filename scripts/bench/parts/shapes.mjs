// The first read of made-up logs that are unusual in their shape.
import { input } from '../inputs/index.mjs';
import { beside, race } from '../race.mjs';
import { against, atMost, size, time } from '../table.mjs';

export const shape = (name, work) => async (options) => {
  const { own, rivals } = await race(input(name, options.scale), options);
  const [fastest = null] = rivals
    .flatMap(({ name, flaw, first }) => (flaw ? [] : { name, ms: first.ms }))
    .sort((a, b) => a.ms - b.ms);
  const row = against(
    work,
    own.ms,
    fastest,
    { must: 1, aim: 2 },
    beside(rivals, ({ first }) => time(first.ms)),
  );
  return [{ ...row, measured: `${row.measured}, ${size(own.memory)}` }];
};

export async function singleLog(options) {
  const { own, rivals } = await race(input('single-log', options.scale), options);
  const row = atMost(
    'Peak memory, a single 2 GB log',
    own.memory,
    size,
    { must: 400e6, aim: 150e6 },
    beside(rivals, ({ first }) => `${size(first.memory)}, ${time(first.ms)}`),
  );
  return [{ ...row, measured: `${row.measured}, ${time(own.ms)}` }];
}
