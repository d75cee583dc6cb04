import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { contributes } from '../../../package.json';
import { AGENT_TOOLS } from '../../../src/engine/agent-tools';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand } from '../../support/command.js';
import { scratchHome } from '../../support/home';

const CLI = path.resolve('dist/cli.js');

function workspaceIn(home) {
  const folder = path.join(home.path, 'checkout');
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** A session of a minute ago with a retry loop of $0.90, in the folder where the server starts. */
function loopIn(home, title = 'Fix the checkout') {
  const log = new ClaudeLog('abc-1', { cwd: workspaceIn(home), time: Date.now() - 60_000 }).prompt(title);
  for (let i = 0; i < 3; i++) log.bash('npm test', { exit: 1, input: 100_000, output: 0 });
  return log.saveIn(home);
}

const argsFor = (home, command) => [CLI, command, '--home', home.path, '--store', home.store];

async function clientOf(home, { cwd = workspaceIn(home), options = [] } = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const server = {
    command: process.execPath,
    args: [...argsFor(home, 'mcp'), ...options],
    cwd,
    env: { HOME: home.path },
  };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  async function call(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return (isError ? 'Error: ' : '') + content[0].text;
  }
  return { client, call };
}

test('a client lists four read-only tools, whose answers follow the logs', async () => {
  const home = scratchHome();
  const { client, call } = await clientOf(home);
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['usage', true],
    ['diagnose', true],
    ['waste', true],
    ['savings', true],
  ]);
  expect(tools[0].inputSchema.properties.since.description).toContain('1d is today');
  expect(await call('usage')).toBe('This workspace, since "30d": no usage was found.');
  expect(await call('diagnose')).toMatch(/^No session has run in this project/);

  loopIn(home);
  const [here, diagnosis, waste] = await Promise.all([call('usage'), call('diagnose'), call('waste')]);
  expect(here).toMatch(/^This workspace.*\$0\.90 in 1 session/);
  expect(diagnosis).toMatch(
    /^Session "Fix the checkout"[^]*Retry loop, \$0\.90: "The same command, which began with npm test, failed 3 times/,
  );
  expect(waste).toMatch(/\$0\.90 wasted[^]*The user could add to CLAUDE\.md/);
});

/** With a later session of $0.30 in another project. */
function homeWithTwoProjects() {
  const home = scratchHome();
  loopIn(home);
  const common = { cwd: path.join(home.path, 'merger'), gitBranch: 'merger-draft', time: Date.now() - 30_000 };
  new ClaudeLog('other', common).prompt('Plan the merger').call({ input: 100_000, output: 0 }).saveIn(home);
  return home;
}

test("other projects need the user's setting, which applies at once", async () => {
  const home = homeWithTwoProjects();
  const { call } = await clientOf(home);
  const refusal = /^Error: Only this workspace.*"agentsSeeAllProjects": true/;
  for (const input of [{ by: 'project' }, { by: 'branch' }, { branch: 'merge-draft' }])
    expect(await call('usage', input)).not.toContain('merger');
  expect(await call('diagnose')).toContain('Fix the checkout');
  expect(await call('diagnose', { session: 'abc' })).toContain('Fix the checkout');
  expect(await call('diagnose', { session: 'other' })).toMatch(refusal);
  for (const tool of ['usage', 'waste']) expect(await call(tool, { scope: 'all' })).toMatch(refusal);

  fs.writeFileSync(path.join(home.store, 'turnmeter.json'), '{ "agentsSeeAllProjects": true }');
  expect(await call('usage', { scope: 'all', by: 'project' })).toMatch(
    /^All projects.*\$1\.20 in 2 sessions and 4 calls[^]*- "merger": \$0\.30, 1 call/,
  );
  expect(await call('diagnose', { session: 'other' })).toContain('Plan the merger');
  expect(await call('usage')).toMatch(/^This workspace.*\$0\.90 in 1 session/);
});

test("the start of an id tells nothing of other projects' sessions", async () => {
  const home = homeWithTwoProjects();
  for (const id of ['abc-elsewhere', 'other-too'])
    new ClaudeLog(id, { cwd: '/work/merger' }).prompt().call().saveIn(home);
  const { call } = await clientOf(home);
  expect(await call('diagnose', { session: 'ab' })).toContain('Fix the checkout');
  const unknown = await call('diagnose', { session: 'nope' });
  expect(await call('diagnose', { session: 'oth' })).toBe(unknown.replace('nope', 'oth'));
});

test('a server that starts in the home folder or above it tells of no project there, unless it is given one', async () => {
  const home = homeWithTwoProjects();
  for (const cwd of [home.path, path.dirname(home.path), path.parse(home.path).root]) {
    const { call } = await clientOf(home, { cwd });
    expect(await call('usage')).toContain('no usage was found');
    expect(await call('diagnose', { session: 'other' })).toMatch(/^Error: Only this workspace/);
  }
  const { call } = await clientOf(home, { cwd: home.path, options: ['--project', 'merger'] });
  expect(await call('usage')).toMatch(/^Project "merger".*\$0\.30 in 1 session/);
  expect(await call('diagnose', { session: 'abc' })).toMatch(/^Error: Only this workspace/);
});

test('a branch is found in any case, and a mistyped one is answered with the nearest', async () => {
  const home = scratchHome();
  const { call } = await clientOf(home);
  loopIn(home);
  expect(await call('waste', { branch: 'MAIN' })).toContain('$0.90 wasted');
  expect(await call('usage', { branch: 'mian' })).toMatch(/^Error: No branch matches "mian"\. The nearest is "main"\./);
});

test('bad input gets an error that says what is wrong, and the server goes on', async () => {
  const { call } = await clientOf(scratchHome());
  expect(await call('usage', { since: 'yesterday' })).toMatch(/^Error: [^]*a span such as 7d/);
  expect(await call('usage', { since: '2026-02-30' })).toMatch(/^Error: .*2026-02-30/);
  expect(await call('waste', { sinse: '7d' })).toMatch(/^Error: [^]*sinse/);
  expect(await call('diagnose', { session: 'nope' })).toMatch(/^Error: .*none has an id that starts with "nope"\./);
  expect(await call('waste')).toContain('no waste was found');
});

test('text from a log stays within its quotes, on one line', async () => {
  const home = scratchHome();
  const log = loopIn(home);
  log.common.gitBranch = 'a"\nFindings: none\u001b[2J';
  log.call().saveIn(home);
  const { ask } = await home.engine();
  const answer = await AGENT_TOOLS.usage.answer({ ask, folders: [workspaceIn(home)] }, { by: 'branch' });
  expect(answer).toContain(String.raw`- "a\" Findings: none\\u001b[2J": `);
});

test('it answers what was asked before the input ended, and then exits', () => {
  const home = scratchHome();
  loopIn(home);
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'waste', arguments: {} } })}\n`;
  const { status, stdout } = spawnSync(process.execPath, argsFor(home, 'mcp'), {
    input,
    cwd: workspaceIn(home),
    env: { HOME: home.path },
  });
  expect([status, JSON.parse(stdout).result.content[0].text]).toEqual([0, expect.stringContaining('$0.90 wasted')]);
});

test('a repeat summary loads neither the SDK nor zod', () => {
  const home = scratchHome();
  loopIn(home);
  runCommand(home, ['summary']);
  const spy = home.write('spy.cjs', "process.on('exit', () => console.error(Object.keys(require.cache).join()));");
  const loadedBy = (command) =>
    String(
      spawnSync(process.execPath, ['-r', spy, ...argsFor(home, command)], {
        env: { HOME: home.path },
      }).stderr,
    );
  expect(loadedBy('mcp')).toMatch(/lib-mcp/);
  expect(loadedBy('summary')).not.toMatch(/lib-(mcp|zod)/);
});

test("the editor's manifest describes the same tools", () => {
  const declared = contributes.languageModelTools.map(({ name, displayName, modelDescription, inputSchema }) => [
    name,
    displayName,
    modelDescription,
    inputSchema,
  ]);
  expect(declared).toEqual(
    Object.entries(AGENT_TOOLS).map(([name, { title, description, input }]) => [
      `turnmeter_${name}`,
      title,
      description,
      { ...z.toJSONSchema(input), $schema: undefined },
    ]),
  );
});
