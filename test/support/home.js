import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { format } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { Engine } from '../../src/engine/engine';

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A folder that lasts as long as the running test. */
export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** One at a time, since it borrows this process's output and exit code. */
async function runInThisProcess(home, args) {
  const { runProgram } = await import('../../src/cli/program');
  const printed = { stdout: '', stderr: '' };
  function print(stream, text) {
    printed[stream] += text;
    return true;
  }
  const spies = [
    vi.spyOn(os, 'homedir').mockReturnValue(home),
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => print('stdout', text)),
    vi.spyOn(process.stderr, 'write').mockImplementation((text) => print('stderr', text)),
    vi.spyOn(console, 'error').mockImplementation((...parts) => print('stderr', `${format(...parts)}\n`)),
  ];
  try {
    await runProgram(args);
    return { status: process.exitCode ?? 0, ...printed };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

/** A home folder for logs, with a store beside it. */
export function scratchHome() {
  const folder = scratchFolder();
  fs.mkdirSync(path.join(folder, 'home'));
  return homeAt(path.join(folder, 'home'), path.join(folder, 'store'));
}

export function homeAt(home, store) {
  let writes = 0;

  /** `content` is a list of records, a text or bytes. Returns the file's path. */
  function put(name, content, flag) {
    const file = path.resolve(home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, Array.isArray(content) ? jsonLines(content) : content, { flag });
    // A test writes faster than some file systems' clocks tick.
    const time = Date.now() / 1000 + ++writes / 100;
    fs.utimesSync(file, time, time);
    return file;
  }

  /** An engine that has read what is new, as a new process would. */
  async function engine({ now, ...options } = {}) {
    const opened = new Engine(
      { ownHome: false, homes: [{ path: home }], store, timeZone: 'UTC', ...options },
      now === undefined ? undefined : () => now,
    );
    await opened.refresh();
    return opened;
  }

  const ask = async (name, request = {}, options) => (await engine(options)).ask(name, request);

  return {
    path: home,
    store,
    write: (name, content) => put(name, content, 'w'),
    append: (name, content) => put(name, content, 'a'),
    remove: (name) => fs.rmSync(path.resolve(home, name), { recursive: true }),
    engine,
    ask,
    totals: async (filter, options) => (await ask('summary', { filter }, options)).totals,
    /** The assembled and priced session with this key. */
    session: async (key) => (await engine()).history.session(key),
    /** Runs the command line from source on this home and store. Await it for `{ status, stdout, stderr }`. */
    cli: (...args) => runInThisProcess(home, [...args, '--home', home, '--store', store]),
  };
}
