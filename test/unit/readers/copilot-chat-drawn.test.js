import { expect, test } from 'vitest';
import { scratchHome } from '../../support/home';
import { at, DEBUG, debugCall, debugLine, KEY, request, saveChat } from './copilot-chat-logs';

const drawn = (toolId, toolCallId, more) => ({ kind: 'toolInvocationSerialized', toolId, toolCallId, ...more });
const exiting = (exitCode) => ({
  toolSpecificData: { commandLine: { original: 'npm test' }, terminalCommandState: { exitCode } },
});

const delegating = request(1, {
  tools: [['runSubagent', { agentName: 'Explore' }, 'Found.']],
  response: [
    drawn('runSubagent', 'tool-0'),
    drawn('copilot_readFile', 'a', {
      subAgentInvocationId: 'tool-0',
      invocationMessage: { value: 'Reading', uris: { 'file:///work/a.js': {} } },
    }),
    drawn('run_in_terminal', 'a', { subAgentInvocationId: 'tool-0', ...exiting(1) }),
  ],
});

test('a subagent has the tool calls that the panel drew for it', async () => {
  const home = scratchHome();
  saveChat(home, [delegating]);
  const [main, subagent] = (await home.session(KEY)).threads;
  expect(subagent).toMatchObject({
    role: 'Explore',
    spawnedBy: main.toolCalls[0].fact.id,
    toolCalls: [{ fact: { name: 'read_file', reads: ['/work/a.js'] } }, { result: { status: 'error' } }],
  });
});

test('a subagent’s debug log takes the place of what was drawn', async () => {
  const home = scratchHome();
  saveChat(home, [delegating]);
  home.write(`${DEBUG}/main.jsonl`, [debugCall(at(1, 1), 100, 1), debugCall(at(1, 9), 200, 1)]);
  const tools = [2, 3].map((second) => debugLine('tool_call', at(1, second), { args: '{}' }, 'read_file'));
  home.write(`${DEBUG}/runSubagent-1.jsonl`, tools);
  expect((await home.totals()).toolCalls).toBe(3);
});

test('a running turn’s tool calls count as drawn, and once when it has ended', async () => {
  const home = scratchHome();
  const response = [drawn('run_in_terminal', 'tool-0', exiting(1))];
  saveChat(home, [request(1, { response, result: undefined, modelState: { value: 0 } })]);
  expect(await home.totals()).toMatchObject({ toolCalls: 1, toolErrors: 1 });
  saveChat(home, [request(1, { response, tools: [['run_in_terminal', { command: 'npm test' }, 'no']] })]);
  expect(await home.totals()).toMatchObject({ toolCalls: 1, toolErrors: 1 });
});

test('tool calls that share an id each have their own outcome', async () => {
  const home = scratchHome();
  const rounds = [1, 2].map((n) => ({
    id: `r${n}`,
    toolCalls: [{ id: `call_0__vscode-${n}`, name: 'run_in_terminal' }],
  }));
  const response = [1, 0].map((code) => drawn('run_in_terminal', 'call_0', exiting(code)));
  saveChat(home, [request(1, { response, metadata: { toolCallRounds: rounds } })]);
  expect((await home.session(KEY)).threads[0].toolCalls.map(({ result }) => result.status)).toEqual(['error', 'ok']);
});
