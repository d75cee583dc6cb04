// The team queries on a Trino cluster, over a whole company's shared folder.
import path from 'node:path';
import { startTrino, TEAM_QUERIES } from '../../trino.mjs';
import { company } from '../inputs/company.mjs';
import { kept } from '../inputs/index.mjs';
import { Series } from '../measure.mjs';
import { time } from '../table.mjs';

const PEOPLE = 1000;
const CALLS_EACH = 20_000;
const HEAP_MB = 3000;

export const companyFolder = ({ scale }) =>
  kept(`company-${scale}`, (folder) => company(folder, Math.ceil(PEOPLE * scale), CALLS_EACH));

/** A quick wrong answer is worth nothing. */
async function checkSums(cluster, { people, sessions, calls, totalTokens, costUsd }) {
  const [[usd, ...counts]] = await cluster.ask(`SELECT sum(costUsd), count(DISTINCT person),
    (SELECT count(*) FROM sessions), sum(calls), sum(totalTokens) FROM calls`);
  const expected = [people, sessions, calls, totalTokens];
  if (counts.join() !== expected.join() || Math.abs(usd - costUsd) > 0.005)
    throw new Error(`Trino's sums are ${[usd, ...counts]}, and should be ${[costUsd, ...expected]}.`);
}

export async function trino({ scale, runs }) {
  const input = companyFolder({ scale });
  const { cluster, stop } = await startTrino({ heapMb: HEAP_MB });
  try {
    await cluster.run('trino/schema.sql', input.home);
    await checkSums(cluster, input);
    const rows = [];
    for (const query of TEAM_QUERIES) {
      const series = new Series();
      while (series.runs.length < runs && !series.hasEnough) {
        const started = performance.now();
        await cluster.run(query);
        series.add({ ms: performance.now() - started });
      }
      rows.push({
        work: `Trino, 1,000 people's 20 million calls: \`${path.basename(query)}\``,
        measured: time(series.ms),
      });
    }
    return rows;
  } finally {
    await stop();
  }
}
