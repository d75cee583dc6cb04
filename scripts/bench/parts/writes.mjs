// What an agent's writes to a long session cost, in processor time and in the store.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startEngine } from '../engine-thread.mjs';
import { scratchFolder } from '../homes.mjs';
import { longSession, newCall } from '../inputs/claude-code.mjs';
import { appendLines, bytesUnder } from '../inputs/files.mjs';
import { against, atMost, percent } from '../table.mjs';

const WORKSPACE = '/work/live';
const POLL_MS = 50;
/** As often as the editor looks for loops, which takes the session's details. */
const LOOP_CHECK_SECONDS = 5;

/** A long session with some windows on it. Each `write` waits until all their status bars would show it. */
async function liveSession({ bytes, windows, dist }) {
  const [home, store] = [scratchFolder(), scratchFolder()];
  const { log, sessionId } = longSession(home, { bytes, seed: 4, root: WORKSPACE });
  const engines = [];
  while (engines.length < windows) engines.push(await startEngine(home, { store, dist }));
  const callsToday = async ({ ask }) => (await ask('status', { folders: [WORKSPACE] })).today.calls;
  let calls = await callsToday(engines[0]);

  async function write() {
    appendLines(path.join(home, log), [newCall(sessionId, WORKSPACE)]);
    calls++;
    await Promise.all(
      engines.map(async (engine) => {
        do await sleep(POLL_MS);
        while ((await callsToday(engine)) < calls);
      }),
    );
  }
  return { home, store, engines, write, stop: () => Promise.all(engines.map(({ stop }) => stop())) };
}

async function processorMsOfWrites(scale, dist) {
  const { engines, write, stop } = await liveSession({ bytes: 100e6 * scale, windows: 3, dist });
  const before = process.cpuUsage();
  for (let second = 0; second < 60 * scale; second++) {
    await Promise.all([write(), sleep(1000)]);
    if (second % LOOP_CHECK_SECONDS !== 0) continue;
    await Promise.all(engines.map(({ ask }) => ask('liveLoops', { folders: [WORKSPACE], since: 0 })));
  }
  const { user, system } = process.cpuUsage(before);
  await stop();
  return (user + system) / 1000;
}

export async function threeWindows({ scale, baseline }) {
  const ms = await processorMsOfWrites(scale);
  const earlier = baseline && { ms: await processorMsOfWrites(scale, baseline) };
  const work = 'Processor time of a minute of writes to a 100 MB session, in three windows';
  return [against(work, ms, { name: 'the baseline', ...earlier }, { must: 2, aim: 4 })];
}

export async function appends({ scale }) {
  const { home, store, engines, write, stop } = await liveSession({ bytes: 20e6 * scale, windows: 1 });
  for (let count = 0; count < 1000 * scale; count++) await write();
  // With its details, as the store is once the agent rests.
  await engines[0].ask('sessions', {});
  await stop();
  const share = bytesUnder(store) / bytesUnder(home);
  return [atMost('Store size after 1,000 appends to a long session', share, percent, { must: 0.03, aim: 0.01 })];
}
