// A real VS Code with the packaged extension and the probe, on a scratch home.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import { startCodeServer } from '../../../test/editor/code-server.mjs';
import { scratchHome } from '../../../test/editor/scratch-home.mjs';
import { installCodeServer } from '../../editors.mjs';
import { givenLogs, linkedHome, warm } from '../homes.mjs';
import { longSession, newCall } from '../inputs/claude-code.mjs';
import { appendLines } from '../inputs/files.mjs';
import { vsixFile } from '../parts/vsix.mjs';
import { turnmeterOn } from '../turnmeter.mjs';
import { STATUS_BAR, timeOnScreen } from './screen.mjs';

/** For the editor's own start to be over. */
const START_MS = 2500;
const PATIENCE_MS = 60_000;

/** A remote editor's search for open ports would be most of its host's idle time. */
const SETTINGS = { 'remote.autoForwardPortsSource': 'output' };

export const todayText = (usd) => `${usd.toLocaleString('en', { style: 'currency', currency: 'USD' })} today`;

export const residentBytesOf = (pid) =>
  1024 * /^VmRSS:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1];

/** The given logs, a session of 5,000 calls, and a short one in the workspace that has just made a call. */
function furnish({ home, workspace, env }, options) {
  const logs = givenLogs(options.home);
  warm(logs);
  // The scratch home's own logs lie beside a link to the given ones.
  linkedHome(logs, home);
  const projects = path.join(home, '.claude/projects');
  fs.rmSync(projects);
  fs.mkdirSync(projects);
  for (const name of fs.readdirSync(path.join(logs.home, '.claude/projects')))
    fs.symlinkSync(path.join(logs.home, '.claude/projects', name), path.join(projects, name));
  const long = longSession(home, { calls: 5000 * options.scale, seed: 2 });
  const { log, sessionId } = longSession(home, { calls: 1, seed: 3, root: workspace });
  appendLines(path.join(home, log), [newCall(sessionId, workspace)]);
  const { totals } = turnmeterOn({ home }).run(
    'summary',
    '--since',
    '1d',
    '--until',
    '1d',
    '--timezone',
    env.TZ,
  ).answer;
  return { longSession: `claude-code:${long.sessionId}`, todayUsd: totals.costUsd };
}

/** One question at a time. */
function probeOn(socket) {
  const lines = readline.createInterface(socket).on('error', () => {});
  return async (...question) => {
    socket.write(`${JSON.stringify(question)}\n`);
    return JSON.parse((await once(lines, 'line', { signal: AbortSignal.timeout(PATIENCE_MS) }))[0]) ?? undefined;
  };
}

async function openEditor(options) {
  await installCodeServer();
  const scratch = scratchHome();
  const { home, workspace, env } = scratch;
  const known = furnish(scratch, options);
  const probes = net.createServer().listen(path.join(home, 'probe.sock'));
  const extensions = [path.join(import.meta.dirname, 'probe')];
  const { address, page, stop } = await startCodeServer({ env, vsix: vsixFile(), extensions, settings: SETTINGS });
  const browser = await page.context().newCDPSession(page);
  let host;

  /** Loads the window anew, with a new extension host, and starts Turnmeter once the editor is at rest. */
  async function start({ withStore }) {
    if (withStore && !host) await start({ withStore: false });
    if (host) process.kill(host, 'SIGKILL');
    await page.goto('about:blank');
    // A view that the window remembers would start Turnmeter early.
    await browser.send('Storage.clearDataForOrigin', { origin: `http://${address}`, storageTypes: 'indexeddb' });
    if (!withStore) fs.rmSync(path.join(home, '.local/share/turnmeter'), { recursive: true, force: true });
    const [[socket]] = await Promise.all([
      once(probes, 'connection', { signal: AbortSignal.timeout(PATIENCE_MS) }),
      page.goto(`http://${address}/?${new URLSearchParams({ folder: workspace })}`),
    ]);
    const probe = probeOn(socket);
    host = await probe('pid');
    await page.waitForTimeout(START_MS);
    const memoryBefore = residentBytesOf(host);
    let activation;
    async function activate() {
      activation = await probe('activate');
      await probe('watchStalls');
      return activation.at;
    }
    const { shown } = await timeOnScreen(page, STATUS_BAR, activate, { wanted: todayText(editor.todayUsd) });
    return { probe, host, memoryBefore, activationMs: activation.ms, todayMs: shown };
  }

  async function close() {
    await stop();
    probes.close();
    scratch.remove();
  }

  const editor = { ...known, home, workspace, page, start, close };
  return editor;
}

let opened;

/** All parts share one, which stays until `closeEditor`. */
export const editorFor = (options) => (opened ??= openEditor(options));

export const closeEditor = () => opened?.then((editor) => editor.close());
