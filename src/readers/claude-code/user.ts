import { combine } from '../../io/hash';
import { Span } from '../../io/json/span';
import { measureAll } from '../../io/measure';
import type { PieceKind, FactSink, Id } from '../../model/facts';
import { namedToolId, toolResultId } from '../shared/ids';
import { addPrompt } from '../shared/prompts';
import { addImage, joinTexts } from '../shared/messages';
import { addTitle, TitleRank } from '../shared/titles';
import { isListed, type Block, type Line, type State } from './line';
import { noteInput } from './replies';
import { addToolOutput } from './tools';

/** Lines in the user's name that nobody asked the model with: built-in commands, their output, and notices. */
const NOT_PROMPTS = [
  '<local-command-',
  '<command-name>',
  '<bash-input>',
  '<bash-stdout>',
  '<bash-stderr>',
  '<task-notification>',
  '<ci-monitor-event',
];

/** Messages from the other agents of a team, or from another session. */
const FROM_AGENTS = ['<teammate-message', '<cross-session-message', '<agent-message', 'Another Claude session sent'];
const AGENT_ORIGINS = ['peer', 'coordinator'];
const NOTICE_ORIGINS = ['task-notification', 'auto-continuation'];

/** Who wrote a message that is logged in the user's name. */
export function authorOf(text: Span | undefined, origin: Line['origin']): 'user' | 'agent' | 'program' {
  const kind = origin?.kind ?? '';
  if (AGENT_ORIGINS.includes(kind) || FROM_AGENTS.some((start) => text?.startsWith(start))) return 'agent';
  return NOTICE_ORIGINS.includes(kind) || NOT_PROMPTS.some((start) => text?.startsWith(start)) ? 'program' : 'user';
}

/** What an editor puts before the typed text. */
const EDITOR_CONTEXT = /^(?:\s*<(ide_\w+|system-reminder)>[^]*?<\/\1>)+\s*/;

function addImages(
  parts: readonly Pick<Block, 'type' | 'source'>[],
  id: Id,
  toolCall: Id | undefined,
  facts: FactSink,
): void {
  parts.forEach(
    ({ type, source }, i) => type === 'image' && addImage(facts, combine(id, i + 1), source?.data?.bytes, toolCall),
  );
}

function addFirstTitle(text: string, state: State, facts: FactSink): void {
  if (isListed(state.titled, facts)) return;
  state.titled.push([facts.session, facts.thread]);
  addTitle(facts, text, TitleRank.Prompt);
}

const argumentsIn = (command: string) => /<command-args>([^]*?)<\/command-args>/.exec(command)?.[1] ?? '';

/** A teammate's session begins with its lead's message. */
function addTask(texts: readonly Span[], id: Id, state: State, facts: FactSink): void {
  const text = joinTexts(texts);
  const request = text.replace(/^<[^>]*>\s*|<\/[\w-]+>$/g, '');
  addPrompt(facts, { id, text, origin: 'task', request });
  addFirstTitle(request, state, facts);
}

export function addUserPrompt(texts: readonly Span[], line: Line, id: Id, state: State, facts: FactSink): void {
  const text = joinTexts(texts);
  const isCommand = text.startsWith('<command-message>');
  const command = isCommand ? /<command-name>\s*([^<\s]{1,80})/.exec(text)?.[1] : undefined;
  const request = command ? `${command} ${argumentsIn(text)}` : text.replace(EDITOR_CONTEXT, '');
  const origin = line.isSidechain ? 'task' : line.entrypoint?.startsWith('sdk') ? 'scripted' : 'typed';
  addPrompt(facts, { id, text, origin, command, request });
  state.skill = command?.replace(/^\//, '') ?? null;
  addFirstTitle(request, state, facts);
}

export function readUser(line: Line, id: Id, state: State, facts: FactSink): void {
  const content = line.message?.content;
  const blocks = content instanceof Span ? [] : (content ?? []);
  const texts = content instanceof Span ? [content] : [];
  let hasResults = false;
  for (const block of blocks) {
    if (block.type === 'text' && block.text) texts.push(block.text);
    if (block.type !== 'tool_result') continue;
    hasResults = true;
    const toolCall = toolResultId(state.tools, block.tool_use_id, facts.thread);
    if (toolCall !== undefined) addToolOutput(toolCall, block, line, facts);
    if (Array.isArray(block.content)) addImages(block.content, toolCall ?? id, toolCall, facts);
  }
  noteInput(hasResults || line.isMeta ? 'result' : 'prompt', state, facts.thread);
  if (hasResults && texts.length === 0) return;

  const [first] = texts;
  const author = hasResults ? 'program' : authorOf(first, line.origin);
  const addText = (kind: PieceKind, skill: string | null = null) => {
    const { bytes, hash } = measureAll(texts);
    facts.add('content', {
      id,
      kind,
      bytes,
      hash,
      part: skill === null ? null : 'skill',
      label: skill,
      toolCall: line.sourceToolUseID ? namedToolId(state.tools, line.sourceToolUseID, facts.thread) : null,
    });
  };
  if (line.isCompactSummary) addText('summary');
  else if (line.isMeta) {
    const folder = first?.startsWith('Base directory for this skill: ')
      ? /: (.+)/.exec(first.head(500))?.[1]
      : undefined;
    addText('instructions', folder ?? state.skill);
    state.skill = null;
  } else if (first?.startsWith('[Request interrupted')) facts.add('mark', { id, kind: 'interrupt' });
  else if (author === 'agent' && !isListed(state.titled, facts)) addTask(texts, id, state, facts);
  else if (author !== 'user') addText('instructions');
  else if (content) addUserPrompt(texts, line, id, state, facts);
  // It is built in, and so no prompt, yet a whole session can follow from it.
  if (first?.startsWith('<command-name>/goal<')) addFirstTitle(`/goal ${argumentsIn(first.text())}`, state, facts);
  addImages(blocks, id, undefined, facts);
}
