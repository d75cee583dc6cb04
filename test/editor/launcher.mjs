#!/usr/bin/env node
// Takes the place of the desktop's executable for `vscode-test`, and runs the same suite in code-server.
import { parseArgs } from 'node:util';
import { startCodeServer } from './code-server.mjs';

const GIVE_UP_MS = 15 * 60_000;
const WORKBENCH_CHATTER = /^(Resolving|Resolved|Creating|Ignoring|Updating|\[reconn|\[Service)/;

const options = { extensionDevelopmentPath: { type: 'string', multiple: true } };
const { values, positionals } = parseArgs({ options, strict: false });
// An address can name only one extension under development, so the others are installed.
const extensions = values.extensionDevelopmentPath.splice(1);
const { address, page, stop } = await startCodeServer({ env: process.env, extensions });

const exitCode = new Promise((resolve) => {
  const giveUp = (reason) => {
    console.error(reason);
    resolve(2);
  };
  setTimeout(giveUp, GIVE_UP_MS, 'The editor reported no result.');
  page.on('crash', () => giveUp('The browser crashed.'));

  // The workbench runs an extension's tests when its address names them, and reports through these two functions.
  const paths = ['extensionDevelopmentPath', 'extensionTestsPath'];
  const payload = JSON.stringify(paths.map((name) => [name, `vscode-remote://${address}${values[name]}`]));
  const url = `http://${address}/?${new URLSearchParams({ folder: positionals[0], payload })}`;
  Promise.all([
    page.exposeFunction('codeAutomationExit', resolve),
    page.exposeFunction('codeAutomationLog', (_, parts) => WORKBENCH_CHATTER.test(parts[0]) || console.log(...parts)),
  ])
    .then(() => page.goto(url, { timeout: 0 }))
    .catch(giveUp);
});

process.exitCode = await exitCode;
await stop();
process.exit();
