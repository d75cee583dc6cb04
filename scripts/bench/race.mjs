// The first read of one input, by Turnmeter and each rival in turn, so that a slow spell of the machine meets all.
import { linkedHome, warm } from './homes.mjs';
import { Series } from './measure.mjs';
import { MOST_SECONDS, rivalsIn } from './rivals.mjs';
import { percent } from './table.mjs';
import { checkTotals, turnmeterOn } from './turnmeter.mjs';

/** On real logs, tools differ this much in what they take for a call. */
const TOLERANCE = 0.05;

/** What keeps a rival's answer from counting, if anything. */
function flawOf(rival, answer, known) {
  if (answer === null) return `takes over ${MOST_SECONDS} s`;
  const [input, output] = rival.totals(answer);
  if (input + output === 0) return 'finds nothing';
  const [worst] = [input / known.input - 1, output / known.output - 1].sort((a, b) => Math.abs(b) - Math.abs(a));
  return Math.abs(worst) <= TOLERANCE
    ? null
    : `counts ${percent(Math.abs(worst))} too ${worst > 0 ? 'much' : 'little'}`;
}

/**
 * `input` has a home and its true totals. Returns Turnmeter's series, and the `first` and `flaw` of each rival that
 * `names` has. With `afterwards(turnmeter)`, the rivals also run `again` on their caches.
 */
export async function race(input, { runs, sandbox }, { names = [], otherHomes = () => [], afterwards } = {}) {
  const own = new Series();
  const rivals = (await rivalsIn(sandbox, names)).map((rival) => ({
    ...rival,
    first: new Series(),
    again: new Series(),
  }));
  warm(input);
  for (let run = 0; run < runs; run++) {
    if (afterwards || !own.hasEnough) {
      const turnmeter = turnmeterOn(input, { otherHomes: otherHomes() });
      checkTotals(own.add(turnmeter.run('summary')), input);
      afterwards?.(turnmeter);
    }
    for (const rival of rivals.filter(({ first, flaw }) => !flaw && !first.hasEnough)) {
      const home = linkedHome(input);
      rival.flaw = flawOf(rival, rival.first.add(rival.run(home)), input);
      if (afterwards && !rival.flaw) rival.again.add(rival.run(home));
    }
  }
  return { own, rivals };
}

/** The table's last column: each rival's `figure`, or why it has none. */
export const beside = (rivals, figure) => ({
  rivals: rivals.map((rival) => `${rival.name} ${rival.flaw ?? figure(rival)}`).join('; '),
});

/** A rival's first run, to hold a figure against. */
export function rivalNamed(rivals, name) {
  const { flaw, first } = rivals.find((rival) => rival.name === name);
  return { name, ms: flaw ? undefined : first.ms };
}
