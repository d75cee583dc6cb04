import { combine } from '../../io/hash';
import { Span } from '../../io/json/span';
import { measureAll } from '../../io/measure';
import type { ArtifactKind, FactSink, Id } from '../../model/facts';
import { addPrompt } from '../shared/prompts';
import { addTitle, TitleRank } from '../shared/titles';
import { isListed, type Block, type Line, type State } from './line';
import { addToolOutput } from './tools';

/** Lines in the user's name that nobody asked the model with: built-in commands, their output, and notices. */
const NOT_PROMPTS = [
  '<local-command-',
  '<command-name>',
  '<bash-input>',
  '<bash-stdout>',
  '<bash-stderr>',
  '<task-notification>',
];

/** What an editor puts before the typed text. */
const EDITOR_CONTEXT = /^(?:\s*<(ide_\w+|system-reminder)>[^]*?<\/\1>)+\s*/;

function addImages(
  parts: readonly Pick<Block, 'type' | 'source'>[],
  id: Id,
  toolCall: Id | undefined,
  facts: FactSink,
): void {
  parts.forEach(({ type, source }, i) => {
    // Base64 holds three bytes in four characters.
    if (type === 'image')
      facts.add('content', {
        id: combine(id, i + 1),
        kind: 'image',
        bytes: Math.floor((source?.data?.bytes ?? 0) * 0.75),
        toolCall,
      });
  });
}

function addFirstTitle(text: string, state: State, facts: FactSink): void {
  if (isListed(state.titled, facts)) return;
  state.titled.push([facts.session, facts.thread]);
  addTitle(facts, text, TitleRank.Prompt);
}

const argumentsIn = (command: string) => /<command-args>([^]*?)<\/command-args>/.exec(command)?.[1] ?? '';

function addUserPrompt(text: string, line: Line, id: Id, state: State, facts: FactSink): void {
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
    addToolOutput(block, line, facts);
    if (Array.isArray(block.content)) addImages(block.content, block.tool_use_id ?? id, block.tool_use_id, facts);
  }
  if (hasResults && texts.length === 0) return;

  const [first] = texts;
  const addText = (kind: ArtifactKind, skill: string | null = null) => {
    const { bytes, hash } = measureAll(texts);
    facts.add('content', {
      id,
      kind,
      bytes,
      hash,
      part: skill === null ? null : 'skill',
      label: skill,
      toolCall: line.sourceToolUseID,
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
  else if (
    hasResults ||
    line.origin?.kind === 'task-notification' ||
    NOT_PROMPTS.some((start) => first?.startsWith(start))
  )
    addText('instructions');
  else if (content) addUserPrompt(texts.map((text) => text.text()).join('\n'), line, id, state, facts);
  // It is built in, and so no prompt, yet a whole session can follow from it.
  if (first?.startsWith('<command-name>/goal<')) addFirstTitle(`/goal ${argumentsIn(first.text())}`, state, facts);
  addImages(blocks, id, undefined, facts);
}
