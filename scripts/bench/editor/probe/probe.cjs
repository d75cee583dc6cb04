// Runs beside Turnmeter in the extension host, and answers the benchmark over a socket in the scratch home.
const fs = require('node:fs');
const Module = require('node:module');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const vscode = require('vscode');

const TICK_MS = 2;

const schedule = fs.openSync('/proc/thread-self/schedstat');
/** Reading the file anew each time would make garbage, whose collection is a stall. */
const buffer = Buffer.alloc(100);

/** The time, less what this thread has spent waiting for a core, which the browser takes much of. */
function ownClock() {
  const [, waitedNs] = buffer.toString('latin1', 0, fs.readSync(schedule, buffer, 0, buffer.length, 0)).split(' ');
  return performance.now() - waitedNs / 1e6;
}

/** Resolves when Turnmeter's code has been loaded and its `activate` has returned. */
const activated = new Promise((resolve) => {
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    if (!/turnmeter\.turnmeter.*extension\.js$/.test(file)) return load.call(this, file);
    const [at, started] = [Date.now(), performance.now()];
    load.call(this, file);
    const loadMs = performance.now() - started;
    const { activate } = this.exports;
    this.exports = {
      ...this.exports,
      activate(context) {
        const called = performance.now();
        activate(context);
        resolve({ at, ms: loadMs + performance.now() - called });
      },
    };
  };
});

let ticker;
let longestStall = 0;
let release;
let profile;

const ANSWERS = {
  pid: () => process.pid,
  profile: () => profile,
  /** Turnmeter starts after all extensions like this one, so it waits for this. */
  activate() {
    release();
    return activated;
  },
  watchStalls() {
    let last = ownClock();
    longestStall = 0;
    ticker = setInterval(() => (longestStall = Math.max(longestStall, -last + (last = ownClock()) - TICK_MS)), TICK_MS);
  },
  longestStall() {
    clearInterval(ticker);
    return longestStall;
  },
  command: (...args) => void vscode.commands.executeCommand(...args),
  openEmptyPanel() {
    vscode.window.createWebviewPanel('empty', 'Empty', vscode.ViewColumn.Active).webview.html = '<main>Empty</main>';
  },
};

exports.activate = ({ globalStorageUri }) => {
  profile = path.join(globalStorageUri.fsPath, '../../..');
  const socket = net.connect(path.join(os.homedir(), 'probe.sock'));
  readline.createInterface(socket).on('line', async (line) => {
    const [name, ...args] = JSON.parse(line);
    socket.write(`${JSON.stringify((await ANSWERS[name](...args)) ?? null)}\n`);
  });
  return new Promise((resolve) => (release = resolve));
};
