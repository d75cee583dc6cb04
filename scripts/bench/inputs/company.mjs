// The Parquet files of a company's shared folder. Logs of this size would take hours to write and read, so made-up rows
// go straight to the product's writer. They fill the columns that the team queries read, and there are no tool calls.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../programs.mjs';
import { wasmForEsbuild } from '../../wasm.mjs';
import { Random } from './stories.mjs';

const MONTHS = ['2026-07', '2026-08', '2026-09', '2026-10', '2026-11', '2026-12'];
/** One person in so many has a second machine, which holds a copy of the last month's sessions. */
const TWO_MACHINES_IN = 10;
const PEOPLE_IN_PROJECT = 8;

/** Dollars for a million tokens of input. */
const MODELS = Object.entries({ 'claude-opus-4-8': 5, 'claude-sonnet-4-6': 3, 'claude-haiku-4-5': 1 });
const OUTCOMES = ['completed', 'completed', 'completed', 'abandoned', 'errored', 'unknown'];
const KINDS = ['retry-loop', 'failure-run', 'revert', 'cache-rebuild'];
const LEVERS = {
  'compact-at': '200000',
  'cache-life': '1h',
  'subagent-model': 'claude-haiku-4-5',
  'output-cap': '4000',
};

const { outputFiles } = await build({
  stdin: {
    contents: ['parquet-file', 'tables', 'share/layout']
      .map((name) => `export * from './src/export/${name}';`)
      .join(''),
    resolveDir: ROOT,
  },
  bundle: true,
  platform: 'node',
  format: 'esm',
  plugins: [wasmForEsbuild],
  write: false,
});
const { ParquetFile, parquetColumns, parquetFile, PARQUET_TABLE_NAMES } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

/** Ids look like real ones, which are hashes, but never collide: an odd factor permutes the 32-bit numbers. */
function idMaker(random) {
  let count = 0;
  const scrambled = () => (Math.imul(++count, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
  return () => `claude-code:${random.between(1 << 16, 1 << 21).toString(16)}${scrambled()}`;
}

/** The rows of one session, by table. `shared` has the columns that are the same in all of them. */
function session(random, nextId, { person, project }, month) {
  const [model, price] = random.pick(MODELS);
  const day = `${month}-${String(random.between(1, 28)).padStart(2, '0')}`;
  const startedAt = Date.parse(day) + random.between(0, 20 * 3_600_000);
  let context = 20_000;
  const calls = random.some(10, 200, (index) => {
    const [cacheReadTokens, cacheWriteTokens, outputTokens] = [
      context,
      random.between(50, 3000),
      random.between(20, 900),
    ];
    context += cacheWriteTokens;
    return {
      id: nextId(),
      time: new Date(startedAt + index * 15_000).toISOString(),
      calls: 1,
      unpricedCalls: 0,
      inputTokens: 3,
      cacheReadTokens,
      cacheWriteTokens,
      outputTokens,
      totalTokens: 3 + context + outputTokens,
      costUsd: (price * (3 + 0.1 * cacheReadTokens + 1.25 * cacheWriteTokens + 5 * outputTokens)) / 1e6,
    };
  });
  const [totalTokens, costUsd] = ['totalTokens', 'costUsd'].map((name) => sum(calls, name));
  const findings = random.some(0, 8, () => ({
    id: nextId(),
    kind: random.pick(KINDS),
    category: 'waste',
    wasteUsd: (costUsd * random.next()) / 40,
  }));
  const savings = Object.entries(LEVERS).map(([lever, value]) => {
    const usualUsd = (costUsd * (random.next() - 0.2)) / 5;
    return { lever, value, lowUsd: usualUsd - costUsd / 50, usualUsd, highUsd: usualUsd + costUsd / 50 };
  });
  const sessionId = random.uuid();
  const sessionKey = `claude-code:${sessionId}`;
  const pr = random.next() < 0.6 ? `company/${project}#${random.between(1, 400)}` : null;
  const turns = { editTurns: 6, oneShotTurns: random.between(2, 6) };
  const whole = { key: sessionKey, id: sessionId, totalTokens, costUsd, wasteUsd: sum(findings, 'wasteUsd'), ...turns };
  return {
    shared: {
      agent: 'claude-code',
      person,
      project,
      sessionKey,
      sessionId,
      model,
      day,
      pr,
      sessionTokens: totalTokens,
    },
    tables: { sessions: [{ outcome: random.pick(OUTCOMES), ...whole }], calls, tool_calls: [], findings, savings },
  };
}

const sum = (rows, name) => rows.reduce((total, row) => total + row[name], 0);

/** Gives each person at least `callsEach` calls. Returns what was written, with each copied session counted once. */
export function company(folder, people, callsEach) {
  const random = new Random(1);
  const nextId = idMaker(random);
  const written = { people, sessions: 0, calls: 0, totalTokens: 0, costUsd: 0, files: 0, bytes: 0 };

  function writeMonth(sessions, place) {
    for (const table of PARQUET_TABLE_NAMES) {
      const target = path.join(folder, parquetFile(table, place));
      fs.mkdirSync(path.dirname(target), { recursive: true });
      const names = parquetColumns(table).map(([name]) => name);
      const file = new ParquetFile(target, table);
      for (const { shared, tables } of sessions) {
        const blank = names.map((name) => shared[name] ?? null);
        const own = Object.keys(tables[table][0] ?? {}).map((name) => [name, names.indexOf(name)]);
        for (const row of tables[table]) {
          const cells = [...blank];
          for (const [name, index] of own) cells[index] = row[name];
          file.add(cells);
        }
      }
      file.close();
      written.files++;
      written.bytes += fs.statSync(target).size;
    }
  }

  for (let i = 0; i < people; i++) {
    const whose = { person: `person-${i + 1}`, project: `project-${Math.floor(i / PEOPLE_IN_PROJECT) + 1}` };
    const machine = random.hex(16);
    for (const month of MONTHS) {
      const sessions = [];
      for (let calls = 0; calls < callsEach / MONTHS.length; calls += sessions.at(-1).tables.calls.length)
        sessions.push(session(random, nextId, whose, month));
      writeMonth(sessions, { machine, month });
      if (i % TWO_MACHINES_IN === 0 && month === MONTHS.at(-1))
        writeMonth(sessions, { machine: random.hex(16), month });
      const calls = sessions.flatMap(({ tables }) => tables.calls);
      written.sessions += sessions.length;
      for (const name of ['calls', 'totalTokens', 'costUsd']) written[name] += sum(calls, name);
    }
  }
  return written;
}
