// The built command in Windows' own Node. Functions that are passed to `run` go there as text, and so use `require`.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { batchScript } from '../../src/editor/setup/launcher';
import { writeEveryAgent } from '../support/agent-logs';
import { ClaudeLog } from '../support/claude-log';
import { jsonLines, scratchHome } from '../support/home';
import { databaseIn, reply, session, store, version1Sql } from '../unit/readers/opencode-log';
import { onWindows, scratchProfile } from './profile';

const CLI = onWindows('dist/cli.js');

const rowsOf = ({ rows }) =>
  rows.map(({ key, sessions, calls, tokens, costUsd }) => ({ key, sessions, calls, tokens, costUsd }));

function withEveryAgent() {
  const profile = writeEveryAgent(scratchProfile());
  fs.mkdirSync(path.join(profile.path, 'AppData/Roaming'), { recursive: true });
  fs.renameSync(path.join(profile.path, '.config/Code'), path.join(profile.path, 'AppData/Roaming/Code'));
  return profile;
}

test("each agent's usual folder gives the figures that it gives on Linux, and history outlives the logs", async () => {
  const onLinux = rowsOf(await writeEveryAgent(scratchHome()).ask('summary', { by: 'agent' }));
  const profile = withEveryAgent();
  expect(onLinux.length).toBeGreaterThan(10);
  expect(rowsOf(await profile.turnmeter('summary', '--by', 'agent'))).toEqual(onLinux);

  const doctor = await profile.turnmeter('doctor');
  expect(doctor.store).toMatchObject({ folder: onWindows(profile.store), problems: [] });
  expect(doctor.agents.flatMap(({ problems }) => problems)).toEqual([]);

  for (const name of ['AppData/Roaming', '.claude', '.codex', '.copilot', '.local']) profile.remove(name);
  expect(rowsOf(await profile.turnmeter('summary', '--by', 'agent'))).toEqual(onLinux);
});

test('two writers at once both save what they read', async () => {
  const profile = scratchProfile();
  const others = [scratchProfile(), scratchProfile()];
  for (const round of [1, 2, 3]) {
    others.forEach((other, i) => new ClaudeLog(`s${i}-${round}`).prompt().call().saveIn(other));
    const read = (other) => profile.turnmeter('--home', onWindows(other.path), '--store', onWindows(profile.store));
    await Promise.all(others.map(read));
  }
  expect((await profile.turnmeter()).totals).toMatchObject({ sessions: 6, calls: 6 });
});

test('a log that its agent holds open is read as it grows, half a line at a time', async () => {
  const profile = scratchProfile();
  const log = new ClaudeLog().prompt().call().saveIn(profile);
  const line = jsonLines(log.call().records.slice(-1));
  const grow = (cli, file, pieces) => {
    const fs = require('node:fs');
    const open = fs.openSync(file, 'a');
    return pieces.map((piece) => {
      fs.writeSync(open, piece);
      return JSON.parse(require('node:child_process').execFileSync(process.execPath, [cli, '--json'])).totals.calls;
    });
  };
  const file = onWindows(path.join(profile.path, log.file));
  expect(await profile.run(grow, CLI, file, [line.slice(0, 50), line.slice(50)])).toEqual([1, 2]);
});

test('a database is read while its agent has it open, before and after a checkpoint', async () => {
  const profile = scratchProfile();
  const numbered = (i) => session(`ses_${i}`, [reply(`msg_${i}`, i, [])]);
  store['version 1'](profile, [numbered(0)]);
  const use = (cli, file, statements) => {
    const database = new (require('node:sqlite').DatabaseSync)(file);
    return statements.map((sql) => {
      database.exec(sql);
      return JSON.parse(require('node:child_process').execFileSync(process.execPath, [cli, '--json'])).totals.calls;
    });
  };
  const [first, second, third] = [1, 2, 3].map((i) => version1Sql(numbered(i)));
  const statements = [first, `PRAGMA wal_checkpoint; ${second}`, `BEGIN; ${third}`, 'COMMIT'];
  expect(await profile.run(use, CLI, onWindows(databaseIn(profile)), statements)).toEqual([2, 3, 3, 4]);
});

test('an export is imported whole by another user, who can query it', async () => {
  const [from, to] = [withEveryAgent(), scratchProfile()];
  const file = onWindows(path.join(from.path, 'Équipe export.jsonl'));
  await from.turnmeter('export', file);
  await to.turnmeter('import', file);
  const exported = await from.turnmeter('summary', '--by', 'agent');
  expect(rowsOf(await to.turnmeter('summary', '--by', 'agent'))).toEqual(rowsOf(exported));
  expect((await to.turnmeter('sql', 'SELECT count(*) FROM sessions')).rows).toEqual([[exported.totals.sessions]]);
});

test("turnmeter.cmd starts the editor's Node from inside the profile, with its arguments and its exit code", async () => {
  const profile = scratchProfile();
  const folder = path.join(profile.path, '.local/bin');
  const node = path.join(profile.path, 'AppData/Local/Programs/VS Code (64-bit)/Code.exe');
  const report =
    'console.log(JSON.stringify([process.execPath, process.env.ELECTRON_RUN_AS_NODE, ...process.argv.slice(2)])); process.exit(3)';
  const cli = profile.write('.vscode/extensions/turnmeter/dist/cli.js', report);
  const script = batchScript({ node: onWindows(node), cli: onWindows(cli) }, onWindows(folder));
  const launcher = profile.write('.local/bin/turnmeter.cmd', script);
  fs.mkdirSync(path.dirname(node), { recursive: true });
  const start = (launcher, node) => {
    require('node:fs').copyFileSync(process.execPath, node);
    const { status, stdout } = require('node:child_process').spawnSync(`"${launcher}" mcp "a b"`, { shell: true });
    return { status, stdout: String(stdout) };
  };
  const { status, stdout } = await profile.run(start, onWindows(launcher), onWindows(node));
  expect([status, JSON.parse(stdout)]).toEqual([3, [onWindows(node), '1', 'mcp', 'a b']]);
});

test("the editor's engine follows a first log, and lets the agent move and delete its folders", async () => {
  const profile = scratchProfile();
  const [first, second] = ['first', 'second'].map((id) => jsonLines(new ClaudeLog(id).prompt().call().records));
  const watch = async (service, home, store, first, second) => {
    const fs = require('node:fs');
    const { once } = require('node:events');
    const { setTimeout: sleep } = require('node:timers/promises');
    const { Worker } = require('node:worker_threads');
    const engine = new Worker(service, { workerData: { ownHome: true, homes: [], store } });
    const ask = async (name) => {
      engine.postMessage({ id: 1, name, request: {} });
      for (;;) {
        const [message] = await once(engine, 'message');
        if (message.id === 1) return message.answer;
      }
    };
    const seen = [];
    const write = async (folder, text) => {
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(`${folder}/${seen.length}.jsonl`, text);
      while ((await ask('summary')).totals.calls === seen.length) await sleep(100);
      seen.push((await ask('summary')).totals.calls);
    };
    await ask('summary');
    const projects = `${home}/.claude/projects`;
    await write(`${projects}/shop/session`, first);
    fs.renameSync(`${projects}/shop`, `${projects}/moved`);
    fs.rmSync(projects, { recursive: true });
    await write(`${projects}/blog`, second);
    return seen;
  };
  const places = ['dist/service.js', profile.path, profile.store].map(onWindows);
  expect(await profile.run(watch, ...places, first, second)).toEqual([1, 2]);
});
