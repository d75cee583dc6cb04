// The first read of made-up logs that are unusual in their shape.
import { input } from '../inputs/index.mjs';
import { Series } from '../measure.mjs';
import { beside, race, rivalNamed } from '../race.mjs';
import { against, atMost, size, time } from '../table.mjs';
import { turnmeterOn } from '../turnmeter.mjs';

const withMemory = (row, { memory }) => ({ ...row, measured: `${row.measured}, ${size(memory)}` });

function baselineOn(logs, { baseline, runs }) {
  const series = new Series();
  while (baseline && series.runs.length < runs && !series.hasEnough)
    series.add(turnmeterOn(logs, { dist: baseline }).run('summary'));
  return { name: 'the baseline', ms: series.ms };
}

/** Rivals read only a small part of these logs, or none, so the last release is the measure. */
export const shape = (name, work) => async (options) => {
  const logs = input(name, options.scale);
  const { own } = await race(logs, options);
  return [withMemory(against(work, own.ms, baselineOn(logs, options), { must: 1, aim: 2 }), own)];
};

export async function manySessions(options) {
  const names = ['tokscale', 'ccusage'];
  const { own, rivals } = await race(input('many-sessions', options.scale), options, { names });
  const [tokscale, ccusage] = names.map((name) => rivalNamed(rivals, name));
  const limits = { must: 1, aim: tokscale.ms / ccusage.ms };
  const more = { aim: '1× ccusage', ...beside(rivals, ({ first }) => time(first.ms)) };
  return [withMemory(against('20,000 small sessions', own.ms, tokscale, limits, more), own)];
}

export async function singleLog(options) {
  const { own } = await race(input('single-log', options.scale), options);
  const row = atMost('Peak memory, a single 2 GB log', own.memory, size, { must: 550e6, aim: 300e6 });
  return [{ ...row, measured: `${row.measured}, ${time(own.ms)}` }];
}
