import { combine, idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import { measureAll, type Measured } from '../../io/measure';
import type { FactSink, Id } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { mcpServerOf } from '../shared/intents';
import { addInstructions, textsIn } from '../shared/messages';
import { openingOf } from '../shared/titles';
import { callOf } from './assistant';
import type { Line, State } from './line';
import { addUserPrompt, authorOf } from './user';

type Attachment = NonNullable<Line['attachment']>;

/** Versions before `rendered` log only an attachment's parts. These are the ones that reach the model. */
const SHOWN_TO_MODEL = new Set([
  'skill_listing',
  'agent_listing_delta',
  'deferred_tools_delta',
  'mcp_instructions_delta',
  'hook_additional_context',
  'queued_command',
  'edited_text_file',
  'file',
  'nested_memory',
]);

const namesIn = (list: Span | undefined) =>
  ([] as unknown[]).concat(list?.value()).filter((name) => typeof name === 'string');

function addOffers(
  kind: 'tool-offered' | 'server-offered' | 'skill-offered',
  sizes: Iterable<readonly [string | undefined, number | null]>,
  facts: FactSink,
): void {
  const totals = new Map<string, number | null>();
  for (const [name, bytes] of sizes)
    if (name) totals.set(name, bytes === null ? null : (totals.get(name) ?? 0) + bytes);
  for (const [label, amount] of totals)
    facts.add('mark', { id: idOf(facts.session, facts.thread, kind, label), kind, label, amount });
}

/** Each text counts once in a thread, although it is logged again after a compaction or a resume. */
function addOncePerThread(part: 'system' | 'tools', text: Measured, label: string | null, facts: FactSink): void {
  if (text.bytes > 0) addInstructions(facts, idOf(facts.session, facts.thread, part, text.hash), text, part, label);
}

function addSnapshot({ systemPrompt = [], tools = [] }: Attachment, facts: FactSink): void {
  addOncePerThread('system', measureAll(systemPrompt), openingOf(systemPrompt[0]?.head(600) ?? ''), facts);
  const sizes = tools.map(({ name = '', schema }) => ({ name, bytes: schema?.bytes ?? 0 }));
  const definitions = measureAll(sizes.map(({ name, bytes }) => ({ bytes, hash: idOf(name, bytes) | 0, lines: 0 })));
  addOncePerThread('tools', definitions, null, facts);
  const servers = sizes.map(({ name, bytes }) => [mcpServerOf(name), bytes] as const);
  const builtIn = sizes.map(({ name, bytes }) => [mcpServerOf(name) ? undefined : name, bytes] as const);
  addOffers('server-offered', servers, facts);
  addOffers('tool-offered', builtIn, facts);
}

function addSkillOffers({ names, content }: Attachment, facts: FactSink): void {
  const sizes = new Map(
    (content?.text() ?? '').split(/^- /m).map((entry) => [entry.slice(0, entry.indexOf(': ')), entry]),
  );
  addOffers(
    'skill-offered',
    namesIn(names).map((name) => [name, sizes.has(name) ? Buffer.byteLength(sizes.get(name)!) : null]),
    facts,
  );
}

/** A side call's request and its usage stand on two lines. */
function addModelCall({ sent, came, source }: Attachment, line: Line, id: Id, state: State, facts: FactSink): void {
  if (sent) state.sent = { model: sent.model ?? null, time: facts.time };
  if (!came?.usage) return;
  facts.time = state.sent?.time ?? facts.time;
  facts.add('call', callOf(id, state.sent?.model, came.usage, line, source === 'compact' ? 'compaction' : 'side'));
}

/** What a person types while the agent works is handed to the model with the next tool result. */
const isTypedPrompt = ({ type, commandMode = 'prompt', isMeta, origin }: Attachment, text: Span | undefined) =>
  type === 'queued_command' && commandMode === 'prompt' && !isMeta && authorOf(text, origin) === 'user';

export function readAttachment(line: Line, id: Id, state: State, facts: FactSink): void {
  const { attachment, cwd } = line;
  if (!attachment?.type) return;
  const { type, content, prompt, snippet, addedLines, addedBlocks, filename } = attachment;
  if (type === 'model_call') return addModelCall(attachment, line, id, state, facts);
  const queued = prompt instanceof Span ? [prompt] : textsIn(prompt);
  if (isTypedPrompt(attachment, queued[0])) return addUserPrompt(queued, line, id, state, facts);
  if (type === 'prompt_snapshot') return addSnapshot(attachment, facts);
  if (type === 'instructions' && attachment.files) {
    return attachment.files.forEach(({ path, content: text }, i) => {
      addInstructions(facts, combine(id, i), text, 'file', path && resolvePath(path, cwd));
    });
  }
  if (type === 'hook_success')
    facts.add('mark', { id, kind: 'hook', label: attachment.hookEvent, amount: attachment.durationMs });
  else if (type === 'skill_listing') addSkillOffers(attachment, facts);
  else if (type === 'deferred_tools_delta') {
    addOffers(
      'server-offered',
      namesIn(attachment.addedNames).map((name) => [mcpServerOf(name), name.length]),
      facts,
    );
  } else if (filename && (type === 'file' || type === 'edited_text_file')) {
    facts.add('mark', { id, kind: 'file-given', label: resolvePath(filename, cwd) });
  }

  const parts =
    line.rendered?.map((part) => part.content) ??
    (SHOWN_TO_MODEL.has(type) ? [content, ...queued, snippet, addedLines, addedBlocks] : []);
  const bytes = parts.reduce((sum, part) => sum + (part?.bytes ?? 0), 0);
  const isListing = type.endsWith('_listing') || type.endsWith('_delta');
  const file = type === 'nested_memory' ? attachment.path : filename;
  const label = isListing ? type : file && resolvePath(file, cwd);
  if (bytes > 0) addInstructions(facts, id, { bytes }, isListing ? 'listing' : null, label);
}
