import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { doctorText } from '../../../src/reports/doctor';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';
import { withLimits } from '../limits/support.js';

const sessionsIn = async (engine) => (await engine.ask('sessions', {})).sessions;

test.each([
  ['CLAUDE_CONFIG_DIR', '.claude', (home, id) => new ClaudeLog(id).prompt().call().saveIn(home)],
  ['CODEX_HOME', '.codex', (home, id) => withLimits(home, [[`10:0${id}`]], `019a0000-0000-7000-8000-00000000000${id}`)],
])('a process that lacks %s goes on reading the folder that another had in it', async (variable, folder, write) => {
  const [home, other] = [scratchHome(), scratchHome()];
  const homedir = vi.spyOn(os, 'homedir').mockReturnValue(home.path);
  onTestFinished(() => homedir.mockRestore());
  const ownEngine = (env) => {
    vi.stubGlobal('process', Object.create(process, { env: { value: env } }));
    return home.engine({ ownHome: true, homes: [] }).finally(vi.unstubAllGlobals);
  };
  write(other, '1');
  await ownEngine({ [variable]: path.join(other.path, folder) });
  write(other, '2');
  expect(await sessionsIn(await ownEngine({}))).toMatchObject([{ logGone: false }, { logGone: false }]);
});

test('a log in a folder that is not searched is gone only once it has been deleted', async () => {
  const [home, other] = [scratchHome(), scratchHome()];
  const log = new ClaudeLog().prompt().call().saveIn(other);
  await home.engine({ homes: [{ path: other.path }] });
  expect(await sessionsIn(await home.engine())).toMatchObject([{ logGone: false }]);
  other.remove(log.file);
  expect(await sessionsIn(await home.engine())).toMatchObject([{ logGone: true }]);
});

test('doctor says how to have other folders read', async () => {
  expect(doctorText(await scratchHome().ask('doctor'))).toMatch(/CLAUDE_CONFIG_DIR[^]*CODEX_HOME[^]*Add a home folder/);
});

test("a folder among an agent's logs stands for the home above it, and any other for none", async () => {
  const [home, other] = [scratchHome(), scratchHome()];
  for (const each of [home, other]) new ClaudeLog().prompt().call().saveIn(each);
  fs.mkdirSync(path.join(other.path, 'Documents'));
  const homeOf = (under, folder) => home.ask('homeOf', { folder: path.join(under.path, folder) });
  for (const folder of ['', '.claude', '.claude/projects', '.claude/projects/-work-shop'])
    expect(await homeOf(other, folder)).toEqual({ home: other.path, agents: ['Claude Code'], isRead: false });
  expect(await homeOf(home, '.claude')).toEqual({ home: home.path, agents: ['Claude Code'], isRead: true });
  expect(await homeOf(other, 'Documents')).toBeNull();
});
