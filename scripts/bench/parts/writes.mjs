// What an agent's writes to a long session cost, in processor time and in the store.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startEngine } from '../engine-thread.mjs';
import { scratchFolder } from '../homes.mjs';
import { longSession, newCall } from '../inputs/claude-code.mjs';
import { appendLines, bytesUnder } from '../inputs/files.mjs';
import { against, atMost, percent } from '../table.mjs';

const WORKSPACE = '/work/live';
/** The editor rests so long between its looks for loops, which take the session's details. */
const LOOP_REST_MS = 5000;

/** A long session with some windows on it. Each `write` waits until all their status bars would show it. */
async function liveSession({ bytes, windows, dist }) {
  const [home, store] = [scratchFolder(), scratchFolder()];
  const { log, sessionId } = longSession(home, { bytes, seed: 4, root: WORKSPACE });
  const engines = [];
  while (engines.length < windows) engines.push(await startEngine(home, { store, dist }));
  const callsToday = async ({ ask }) => (await ask('status', { folders: [WORKSPACE] })).today.calls;
  let calls = await callsToday(engines[0]);

  /** Like a status bar, it asks after each change. */
  async function untilShown(engine) {
    let change = engine.changed();
    for (;;) {
      await change;
      change = engine.changed();
      // Nobody waits for the change after the last.
      change.catch(() => {});
      if ((await callsToday(engine)) >= calls) return;
    }
  }

  async function write() {
    const shown = Promise.all(engines.map(untilShown));
    appendLines(path.join(home, log), [newCall(sessionId, WORKSPACE)]);
    calls++;
    await shown;
  }
  return { home, store, engines, write, stop: () => Promise.all(engines.map(({ stop }) => stop())) };
}

async function processorMsOfWrites(scale, dist) {
  const { engines, write, stop } = await liveSession({ bytes: 100e6 * scale, windows: 3, dist });
  const checkLoops = ({ ask }) => ask('liveLoops', { folders: [WORKSPACE], since: 0 });
  await Promise.all(engines.map(checkLoops));
  const before = process.cpuUsage();
  let isWriting = true;
  const checks = engines.map(async (engine) => {
    for (await sleep(LOOP_REST_MS); isWriting; await sleep(LOOP_REST_MS)) await checkLoops(engine);
  });
  for (let second = 0; second < 60 * scale; second++) await Promise.all([write(), sleep(1000)]);
  isWriting = false;
  await Promise.all(checks);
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
