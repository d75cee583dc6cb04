import assert from 'node:assert/strict';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const PATIENCE_MS = 60_000;

export const home = os.homedir();
assert.match(home, /turnmeter-test-/, 'These tests write logs, so they run only in a scratch home.');

export const workspace = vscode.workspace.workspaceFolders[0].uri.fsPath;

export const run = (name, argument) => vscode.commands.executeCommand(`turnmeter.${name}`, argument);

/** For `describe` or `it`: the oldest editor lacks some functions of `vscode.lm`. */
export const needing = (name, test) => (name in vscode.lm ? test : test.skip);

/** Repeats a check until it passes. */
export async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Puts a stand-in in place of a function of `vscode.window` while `steps` run. Returns the arguments of its calls. */
export async function intercept(name, standIn, steps) {
  const original = vscode.window[name];
  const calls = [];
  vscode.window[name] = (...args) => (calls.push(args), standIn(...args));
  try {
    await steps(calls);
  } finally {
    vscode.window[name] = original;
  }
  return calls;
}

/** The messages shown while `steps` run, each answered with `button`. */
export async function messagesOf(steps, { kind = 'Information', button } = {}) {
  return (await intercept(`show${kind}Message`, () => Promise.resolve(button), steps)).map(([message]) => message);
}

/** The entries that a command offers, after choosing the one with this label, if any. */
export async function choicesOf(command, label) {
  const choose = (items) => Promise.resolve(items.find((item) => item.label === label));
  return (await intercept('showQuickPick', choose, () => run(command)))[0]?.[0] ?? [];
}

/** A session as a row of the Sessions view hands it to a command, once its log has been read. */
export const rowOf = (id) =>
  eventually(async () => {
    const row = (await choicesOf('diagnoseSession')).find(({ session }) => session.id === id);
    return row ?? assert.fail(`There is no session ${id}.`);
  });

export async function currentAsMarkdown() {
  await run('copySession');
  return vscode.env.clipboard.readText();
}
