// Tool calls that a saved chat has only as the panel drew them: a subagent's, and those of a turn without rounds.
import { idOf } from '../../io/hash';
import type { Fact, FactSink, Id } from '../../model/facts';
import { toolCallIdOf } from '../../model/session';
import { callIdOf, drawnTools, itemsOf, roundsOf, type ChatRequest, type Part } from './chat';
import { flagsIn, plainId } from './outcomes';
import { addToolUse } from './tools';
import { pathIn } from './workspace';

/** The panel's names for the model's tools, where they differ by more than a prefix and spelling. */
const NAMES = new Map([
  ['copilot_findTextInFiles', 'grep_search'],
  ['copilot_findFiles', 'file_search'],
  ['copilot_searchCodebase', 'semantic_search'],
  ['copilot_listDirectory', 'list_dir'],
  ['copilot_replaceString', 'replace_string_in_file'],
  ['copilot_multiReplaceString', 'multi_replace_string_in_file'],
  ['copilot_insertEdit', 'insert_edit_into_file'],
  ['copilot_fetchWebPage', 'fetch_webpage'],
]);

/** Copilot's own tools draw these as a step of their work. */
const isInner = ({ toolId }: Part) => String(toolId).endsWith('_internal');

function nameOf(toolId: string): string {
  const own = /^copilot_(.+)/.exec(toolId)?.[1];
  return NAMES.get(toolId) ?? own?.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`) ?? toolId;
}

function argumentsOf({ invocationMessage: message, toolSpecificData: data }: Part): unknown {
  const { value, uris } = typeof message === 'string' ? { value: message, uris: {} } : (message ?? {});
  const filePath = pathIn(Object.keys(uris ?? {})[0]) ?? undefined;
  return data?.rawInput ?? { shown: value, filePath, command: data?.commandLine?.original, agentName: data?.agentName };
}

/** The tool call of the rounds that started a subagent, which takes its id. */
function spawnerOf(subagent: string | undefined, turn: Id, request: ChatRequest): Id | undefined {
  for (const [i, round] of roundsOf(request).entries()) {
    const nth = itemsOf(round.toolCalls).findIndex(({ id }) => plainId(id) === subagent);
    if (nth >= 0) return idOf(callIdOf(round, turn, i), nth);
  }
  return undefined;
}

export function addDrawnTools(facts: FactSink, turn: Id, request: ChatRequest, cwd: string | null): void {
  const hasRounds = roundsOf(request).length > 0;
  const parts = drawnTools(request).filter((part) => !isInner(part) && (part.subAgentInvocationId || !hasRounds));
  const counts = new Map<string, number>();
  for (const part of parts) {
    // A provider can give the subagents of two turns one id.
    const thread = part.subAgentInvocationId ? `${part.subAgentInvocationId}-${turn.toString(36)}` : '';
    const nth = counts.get(thread) ?? 0;
    counts.set(thread, nth + 1);
    facts.thread = thread;
    if (thread !== '' && nth === 0)
      facts.add('about', { id: idOf(thread), spawnedBy: spawnerOf(part.subAgentInvocationId, turn, request) });
    const name = nameOf(String(part.toolId ?? 'unknown'));
    const id = idOf(turn, 'drawn', thread, nth);
    addToolUse(facts, { id, name, args: argumentsOf(part), cwd, output: null, ...flagsIn(part) });
    facts.thread = '';
  }
}

/** A saved turn's facts, without the drawn tool calls of the threads that are known in full from elsewhere. */
export function withoutDrawnTools(chat: readonly Fact[], isKnown: (thread: string) => boolean): Fact[] {
  const drawn = new Set(
    chat.flatMap((fact) => (fact.type === 'toolCall' && fact.call === null && isKnown(fact.thread) ? fact.id : [])),
  );
  return chat.filter((fact) => !drawn.has(toolCallIdOf(fact) ?? fact.id));
}
