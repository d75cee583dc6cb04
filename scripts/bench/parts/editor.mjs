// The editor's rows, in a real VS Code whose home holds the given logs.
import fs from 'node:fs';
import path from 'node:path';
import { STATUS_BAR, timeOnScreen } from '../editor/screen.mjs';
import { tour } from '../editor/views.mjs';
import { editorFor, residentBytesOf, todayText } from '../editor/window.mjs';
import { longSession, NEW_CALL_USD, newCall } from '../inputs/claude-code.mjs';
import { appendLines } from '../inputs/files.mjs';
import { median } from '../measure.mjs';
import { atMost, percent, size, time } from '../table.mjs';

/** Each start of a window takes some ten seconds. */
const MOST_STARTS = 3;
const IDLE_MS = 60_000;
const VIEW = { must: 500, aim: 200 };

async function inTurn(count, run) {
  const results = [];
  while (results.length < count) results.push(await run());
  return results;
}

const medianOf = (runs, pick) => median(runs.map(pick));
const stallRow = (during, ms) => atMost(`Longest stall of the host's thread, ${during}`, ms, time, { must: 16 });

/** The slowest of several views, with each one's time. */
function slowest(work, tours, group) {
  const all = Object.keys(tours[0][group]).map((name) => [name, medianOf(tours, (one) => one[group][name])]);
  const measured = all.map(([name, ms]) => `${name} ${time(ms)}`).join(', ');
  return atMost(work, Math.max(...all.map(([, ms]) => ms)), time, VIEW, { measured });
}

export async function firstStart(options) {
  const { start } = await editorFor(options);
  const starts = await inTurn(Math.min(options.runs, MOST_STARTS), async () => {
    const { probe, todayMs } = await start({ withStore: false });
    return { todayMs, stall: await probe('longestStall') };
  });
  const figure = (name) => medianOf(starts, (one) => one[name]);
  return [
    atMost("Activation to today's figure, without a store", figure('todayMs'), time, { must: 1000, aim: 500 }),
    stallRow('in the first read', figure('stall')),
  ];
}

export async function views(options) {
  const editor = await editorFor(options);
  const tours = await inTurn(Math.min(options.runs, MOST_STARTS), async () => {
    const { probe, ...start } = await editor.start({ withStore: true });
    return { ...start, ...(await tour(editor, probe)), stall: await probe('longestStall') };
  });
  const figure = (name) => medianOf(tours, (one) => one[name]);
  return [
    atMost("Activation, on the host's thread", figure('activationMs'), time, { must: 30, aim: 10 }),
    atMost("Activation to today's figure, with a store", figure('todayMs'), time, { must: 300, aim: 150 }),
    atMost('Open the panel', figure('open'), time, VIEW, { rivals: `an empty panel ${time(figure('empty'))}` }),
    atMost('Change its span to all time', figure('filter'), time, VIEW),
    slowest('Each other tab, over all time', tours, 'tabs'),
    atMost('Diagnose a 5,000-call session', figure('diagnose'), time, VIEW),
    slowest('Open the sidebar', tours, 'trees'),
    stallRow('in those views', figure('stall')),
  ];
}

export async function live(options) {
  const editor = await editorFor(options);
  const { home, workspace, page } = editor;
  const { probe } = await editor.start({ withStore: true });
  const { log, sessionId } = longSession(home, { bytes: 100e6 * options.scale, seed: 4, root: workspace });
  const append = () => void appendLines(path.join(home, log), [newCall(sessionId, workspace)]);
  const write = () => timeOnScreen(page, STATUS_BAR, append, { wanted: todayText((editor.todayUsd += NEW_CALL_USD)) });
  // The first also waits for the whole session to be read.
  await write();
  await probe('longestStall');
  await probe('watchStalls');
  const ms = medianOf(await inTurn(2 * options.runs + 1, write), ({ shown }) => shown);
  return [
    atMost("An agent's write to the status bar's change, in a 100 MB session", ms, time, { must: 120, aim: 50 }),
    stallRow('in those writes', await probe('longestStall')),
  ];
}

const cpuMsOf = (pid) =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .reduce((sum, thread) => sum + parseInt(fs.readFileSync(`/proc/${pid}/task/${thread}/schedstat`)) / 1e6, 0);

export async function idle(options) {
  const { start, home, page } = await editorFor(options);
  const { probe, host, memoryBefore } = await start({ withStore: false });
  await probe('longestStall');
  // The first read and its details end in this time, and V8 tidies up its heaps.
  await page.waitForTimeout(IDLE_MS);
  const gained = residentBytesOf(host) - memoryBefore;
  const [since, cpuMs] = [Date.now(), cpuMsOf(host)];
  await page.waitForTimeout(IDLE_MS);
  const share = (cpuMsOf(host) - cpuMs) / (Date.now() - since);
  // Its store, its log, and its folders among the editor's own, which the editor never stops touching.
  const written = [home, await probe('profile')].flatMap((folder) =>
    fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => /turnmeter/i.test(name) && fs.statSync(path.join(folder, name)).ctimeMs > since),
  );
  return [
    atMost('Memory that a window has gained, a minute after a first read', gained, size, { must: 100e6, aim: 40e6 }),
    atMost('Idle, the whole extension host, of a core', share, percent, { must: 0.005 }),
    atMost('Idle, files written', written.length, String, { must: 0 }),
  ];
}
