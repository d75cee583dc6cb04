// Stored history and forgotten sessions are known by their facts' ids. If one of these changes, users' stores count twice.
import { expect, test } from 'vitest';
import { combine, idOf } from '../../../src/io/hash';
import { AGENT_LOGS } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';
import { Events, KEY } from './copilot-cli/logs';

const TYPES = ['prompt', 'call', 'toolCall'];

/** By format: the ids of the first prompt, call and tool call, and a hash of the ids of them all. */
const IDS = {
  'pi lines': [1634512333062790, 6834410711681410, 8358215251571374, 2412754955785221],
  'qwen-code lines': [1037297885148602, 4405716519342356, 3993156128372011, 5030135425331701],
  'gemini-cli lines': [2667070624519529, 3244948826479857, 4782577563079507, 4742639100382515],
  'gemini-cli document': [2667070624519529, 3244948826479857, 4782577563079507, 4742639100382515],
  'cline task': [2709822302269290, 4608293696718601, 7552818812186087, 6860426811216425],
  'cline session': [2667070624519529, 3244948826479857, 4398659745820439, 3863470628488205],
  'roo-code task': [2709822302269290, 4608293696718601, 7552818812186087, 6860426811216425],
  'kilo-code task': [2709822302269290, 4608293696718601, 7552818812186087, 6860426811216425],
  'opencode files': [7823593985812827, 3261228782369253, 91000080831281, 2551283863889560],
  'opencode version 1': [6240189636782252, 8789220873892084, 3152364756479488, 1809912590412025],
  'opencode version 2': [2795317055236190, 8222247781367467, 4420009401236364, 7508279309952175],
  'kilo-cli version 1': [6240189636782252, 8789220873892084, 3152364756479488, 1809912590412025],
  'copilot-cli events': [6723264431460096, 4599250333689415, 4514563636276190, 7777731409280011],
  'copilot-cli telemetry': [47225586446259, 3136930135551401, 348715871735255, 5084973892487060],
  'copilot-cli store': [122147889155224, 2420613987696876, null, 4991488373010371],
  'copilot-cli agent host': [6723264431460096, 4599250333689415, null, 8192921765174356],
  'copilot-cli all at once': [6723264431460096, 3136930135551401, 348715871735255, 3021718618242059],
  'copilot-chat document': [7548479116642932, 7292382190396107, 2806063255155700, 1385103528220168],
  'copilot-chat journal': [7548479116642932, 7292382190396107, 2806063255155700, 1385103528220168],
  'copilot-chat debug log': [3034895257772054, 8816828303876326, 1779806323918464, 215447284993329],
  'copilot-chat traces': [4018619597239157, 4043429850014062, 2724633634903490, 7882270116760223],
  'copilot-chat all at once': [7548479116642932, 7292382190396107, 2806063255155700, 1385103528220168],
};

test.each(Object.entries(IDS))('%s keeps its ids', async (format, ids) => {
  const home = scratchHome();
  AGENT_LOGS[format](home, 'Fix the cart');
  const keys = (await home.ask('sessions')).sessions.map(({ key }) => key).sort();
  const { facts } = await home.session(keys[0]);
  const firsts = TYPES.map((type) => facts.find((fact) => fact.type === type)?.id ?? null);
  const all = idOf(
    facts
      .flatMap(({ type, id }) => (TYPES.includes(type) ? id : []))
      .sort()
      .join(),
  );
  expect([...firsts, all]).toEqual(ids);
});

test('a tool call of Copilot CLI keeps a provider’s id that can be trusted', async () => {
  const home = scratchHome();
  new Events().prompt().reply(1).tool('toolu_01A09q90qw90lq917835lq9', 'view', {}).writeTo(home);
  expect((await home.session(KEY)).threads[0].toolCalls[0].fact.id).toBe(3490772184886681);
});

test('the hash function keeps its values', () => {
  const texts = ['', 'a', 'four', 'msg_01Hq7Za4y8fVUwSR2CXUb3Nd', 'é🙂', 'long '.repeat(100)];
  expect([...texts.map((text) => idOf(text)), combine(1, 2), idOf('a', 'b', 2 ** 40)]).toEqual([
    6084633231346612, 4217301826163599, 4945527224726784, 7648625977676970, 1116049262360669, 8881996452560193,
    8839975917529701, 329971525602040,
  ]);
});

async function idsIn(log) {
  const home = scratchHome();
  log.saveIn(home);
  return (await home.session(log.key)).facts.map(({ type, id }) => `${type} ${id}`);
}

function claudeLog(message, tool) {
  const log = new ClaudeLog().prompt();
  log.call({ content: [{ type: 'tool_use', id: tool, name: 'Read', input: {} }] }).records.at(-1).message.id = message;
  log.prompt([{ type: 'tool_result', tool_use_id: tool, content: 'ok' }]);
  log.call({ input: 2000 }).records.at(-1).message.id = message;
  return log.compact();
}

function codexLog(response, tool) {
  const log = new CodexLog(100, { usageRecords: response !== null }).prompt().command('ls').event('task_complete');
  for (const { payload } of log.records) {
    if (payload.call_id) payload.call_id = tool;
    if (payload.response_id) payload.response_id = response;
  }
  return log;
}

test('Claude Code keeps its ids, with a provider’s that look unique and with those that don’t', async () => {
  const unique = claudeLog('msg_01Hq7Za4y8fVUwSR2CXUb3Nd', 'toolu_01A09q90qw90lq917835lq9');
  expect(await idsIn(unique)).toEqual([
    'about 6156616887853009',
    'prompt 6156616887853009',
    'about 513966490110617',
    'call 7648625977676970',
    'toolCall 3490772184886681',
    'toolResult 3490772184886681',
    'call 471751476226478',
    'content 6251657762042390',
    'mark 5350156756215372',
    'content 8907085594040848',
  ]);
  expect(await idsIn(claudeLog('relay', 'call_0'))).toEqual([
    'about 6156616887853009',
    'prompt 6156616887853009',
    'about 513966490110617',
    'call 3901408079871336',
    'toolCall 2520733822499884',
    'toolResult 2520733822499884',
    'call 5191081077302575',
    'content 6251657762042390',
    'mark 5350156756215372',
    'content 8907085594040848',
  ]);
});

test('Codex keeps its ids, with usage records and without', async () => {
  const tool = 'call_AbCdEfGhIjKlMnOpQrStUvWx';
  expect(await idsIn(codexLog('resp_7f3a9c21b4d5e6f708192a3b', tool))).toEqual([
    'about 6023953687004923',
    'prompt 7351497868601730',
    'about 513966490110617',
    'toolCall 5138615907251620',
    'call 4121065267576650',
    'toolResult 5138615907251620',
    'mark 6771075912463940',
  ]);
  expect(await idsIn(codexLog(null, tool))).toEqual([
    'about 6023953687004923',
    'prompt 7351497868601730',
    'about 513966490110617',
    'toolCall 5138615907251620',
    'call 388811595168820',
    'toolResult 5138615907251620',
    'mark 6771075912463940',
  ]);
  expect(await idsIn(codexLog('resp_1', 'call_0'))).toEqual([
    'about 6023953687004923',
    'prompt 7351497868601730',
    'about 513966490110617',
    'toolCall 1017013953197467',
    'call 8788441284614352',
    'toolResult 1017013953197467',
    'mark 6771075912463940',
  ]);
});
