// Rounds with a shared folder of 50 people, of whom one has a new session, timed on the engine's thread.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startEngine } from '../engine-thread.mjs';
import { givenLogs, scratchFolder } from '../homes.mjs';
import { newCall } from '../inputs/claude-code.mjs';
import { appendLines, filesUnder } from '../inputs/files.mjs';
import { readSessions, writeSharedTeam } from '../inputs/team.mjs';
import { median } from '../measure.mjs';
import { atMost, time } from '../table.mjs';
import { turnmeterOn } from '../turnmeter.mjs';
import { busiestMonth } from './savings.mjs';

const PEOPLE = 50;
const CALLS_EACH = 20_000;
const PROJECT_LOGS = '.claude/projects/shop';

/** Joins the folder with a home's logs, and starts an engine on that history. The engine watches `newLogs`. */
function engineOf(person, logs, folder, newLogs = scratchFolder()) {
  const { run, store } = turnmeterOn(logs);
  run('share', folder, '--as', person, '--yes');
  return startEngine(newLogs, { store });
}

/** Resolves once the engine has read the new session's log. */
async function addSession({ ask }, home, timestamp) {
  const count = async () => (await ask('summary', { filter: { own: true } })).totals.sessions;
  const before = await count();
  const id = crypto.randomUUID();
  appendLines(path.join(home, PROJECT_LOGS, `${id}.jsonl`), [{ ...newCall(id, '/shop'), timestamp }]);
  while ((await count()) === before) await sleep(200);
}

const stampsIn = (folder) =>
  filesUnder(path.join(folder, 'machines')).map((file) => `${file} ${fs.statSync(file).mtimeMs}`);

/** Until what has arrived counts in the totals. */
async function round({ ask }) {
  const started = performance.now();
  while ((await ask('writeShared', {})).hasMore);
  const { received } = await ask('readShared', {});
  await ask('summary', { filter: { since: '1d' } });
  return { ms: performance.now() - started, received };
}

export async function share({ home, scale, runs }) {
  const logs = givenLogs(home);
  const own = turnmeterOn(logs);
  const [folder, file] = [scratchFolder(), path.join(scratchFolder(), 'export.jsonl')];
  own.run('export', file);
  writeSharedTeam(folder, readSessions(file), PEOPLE - 2, CALLS_EACH * scale);
  const timestamp = `${busiestMonth(own.run).since}T12:00:00Z`;
  const newLogs = scratchFolder();
  fs.mkdirSync(path.join(newLogs, PROJECT_LOGS), { recursive: true });
  const writer = await engineOf('writer', logs, folder, newLogs);
  const reader = await engineOf('reader', { home: scratchFolder() }, folder);

  try {
    const rounds = [];
    await round(writer);
    for (let run = 0; run < runs; run++) {
      const before = stampsIn(folder);
      await addSession(writer, newLogs, timestamp);
      const [written, read] = [await round(writer), await round(reader)];
      const rewritten = stampsIn(folder).filter((stamp) => !before.includes(stamp));
      if (rewritten.length !== 1 || read.received !== 1)
        throw new Error(`${rewritten.length} months were rewritten, and ${read.received} sessions arrived.`);
      rounds.push({ written: written.ms, read: read.ms });
    }
    const row = (work, key) => atMost(work, median(rounds.map((one) => one[key])), time, { must: 1000 });
    return [
      row('A round with 50 people in the folder, for one with a new session in their busiest month', 'written'),
      row('The same round, for a teammate who reads it', 'read'),
    ];
  } finally {
    await Promise.all([writer.stop(), reader.stop()]);
  }
}
