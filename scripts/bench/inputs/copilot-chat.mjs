// One Copilot Chat session, as the log of operations that VS Code writes.
import path from 'node:path';
import { appendLines } from './files.mjs';
import { inputOf, outputOf, pastTime, Random, stretches, toolCall, Totals, turnsOf } from './stories.mjs';

export const USER_FOLDER = '.config/Code/User';
export const CHAT_MODEL = 'claude-sonnet-4.6';
export const CHAT_TOOLS = {
  read: ['read_file', 'filePath'],
  search: ['grep_search', 'query'],
  run: ['run_in_terminal', 'command'],
  edit: ['replace_string_in_file', 'filePath', 'oldString', 'newString'],
};

/** A result is a tree of prompt elements, with a leaf for each paragraph. */
function treeOf(text) {
  const children = text.split(/(?<=\n\n)/).map((part) => ({ type: 2, priority: 900, text: part }));
  return { content: [{ $mid: 23, value: { node: { type: 1, ctor: 2, children, props: {}, references: [] } } }] };
}

function operationsOf(random, { project, startedAt }, { prompt, calls }, index) {
  const toolCallResults = {};
  const drawn = [];
  const toolCallRounds = calls.map(({ step: { text, tool }, at }) => {
    const round = { id: random.uuid(), timestamp: startedAt + at, response: text, toolInputRetry: 0, toolCalls: [] };
    drawn.push({ value: text, supportThemeIcons: false });
    if (!tool) return round;
    const id = `toolu_${random.hex(24)}`;
    const [name, args] = toolCall(tool, project.root, CHAT_TOOLS);
    const toolSpecificData = tool.type === 'run' ? { terminalCommandState: { exitCode: tool.exitCode } } : undefined;
    drawn.push({ kind: 'toolInvocationSerialized', toolCallId: id, toolId: name, isComplete: true, toolSpecificData });
    toolCallResults[id] = treeOf(outputOf(tool));
    return { ...round, toolCalls: [{ id, name, arguments: JSON.stringify(args) }] };
  });
  const request = {
    requestId: `request_${random.uuid()}`,
    timestamp: startedAt + prompt.at,
    agent: { id: 'github.copilot.editsAgent' },
    modelId: `copilot/${CHAT_MODEL}`,
    message: { text: prompt.step.text },
    response: [],
  };
  const outcome = {
    result: { metadata: { toolCallRounds, toolCallResults, resolvedModel: CHAT_MODEL } },
    promptTokens: inputOf(calls.at(-1).usage),
    completionTokens: calls.reduce((sum, { usage }) => sum + usage.output, 0),
    modelState: { value: 1, completedAt: startedAt + calls.at(-1).until },
  };
  return [
    { kind: 2, k: ['requests'], v: [request] },
    { kind: 2, k: ['requests', index, 'response'], v: drawn },
    ...Object.entries(outcome).map(([key, v]) => ({ kind: 1, k: ['requests', index, key], v })),
  ];
}

/** Such a log has the input of each turn's last call alone, so that is what its total holds. */
export function copilotChat(home, bytes) {
  const random = new Random(1);
  const totals = new Totals();
  const [sessionId, creationDate] = [random.uuid(), pastTime(0.5)];
  const file = path.join(home, USER_FOLDER, `workspaceStorage/${random.hex(32)}/chatSessions/${sessionId}.jsonl`);
  appendLines(file, [{ kind: 0, v: { version: 3, sessionId, creationDate, requests: [] } }]);
  let [index, input] = [0, 0];
  for (const stretch of stretches(random, creationDate)) {
    for (const turn of turnsOf(stretch.beats)) {
      totals.add(turn.calls);
      input += inputOf(turn.calls.at(-1).usage);
      if (appendLines(file, operationsOf(random, stretch, turn, index++)) >= bytes) return { ...totals, input };
    }
  }
}
