import { idOf } from '../../../io/hash';
import { measureText } from '../../../io/measure';
import type { FactSink, Id } from '../../../model/facts';
import { Arguments } from '../../shared/arguments';
import { parseIfJson } from '../../shared/json-values';
import { addInstructions } from '../../shared/messages';
import { addPrompt } from '../../shared/prompts';
import { addTitle, TitleRank } from '../../shared/titles';
import { addToolResult } from '../../shared/tools';
import { addAlias } from '../surfaces';
import { addToolRequest, shellOutput, SHELLS } from '../tools';
import { copilotUsageOf, stopOf } from '../usage';
import { listIn, messageText } from './content';
import { millisecondsOf, UNATTRIBUTED, type Attributes, type DESCRIPTIONS, type OtelRecord } from './record';

const ERROR = 2;

interface OtelSpan extends OtelRecord {
  readonly id: Id;
  readonly attributes: Attributes;
  readonly end: number;
}

export const spanIdOf = (trace: string, span: string): Id => idOf('span', trace, span);

export function readCall(record: OtelSpan, description: (typeof DESCRIPTIONS)[number], facts: FactSink): void {
  const { id, attributes } = record;
  const { 'gen_ai.usage.input_tokens': input, 'gen_ai.usage.output_tokens': output } = attributes;
  const isChat = description === 'chat span';
  if (!input && !output) {
    if (isChat && record.status?.code === ERROR) facts.add('mark', { id, kind: 'api-error' });
    return;
  }
  // A `chat` span leaves out counts of zero. The other descriptions may lack the split.
  const absent = isChat ? 0 : null;
  const cacheWrite =
    attributes['gen_ai.usage.cache_write.input_tokens'] ?? attributes['gen_ai.usage.cache_creation.input_tokens'];
  facts.add('call', {
    id,
    ...copilotUsageOf({
      input: input ?? 0,
      output: output ?? 0,
      cacheRead: attributes['gen_ai.usage.cache_read.input_tokens'] ?? absent,
      cacheWrite: cacheWrite ?? absent,
      reasoning: attributes['gen_ai.usage.reasoning.output_tokens'],
      nanoAiu: attributes['github.copilot.nano_aiu'],
    }),
    model: attributes['gen_ai.response.model'] ?? attributes['gen_ai.request.model'],
    purpose: description === 'agent summary' && (attributes['github.copilot.turn_count'] ?? 1) > 1 ? 'sum' : null,
    stop: stopOf(attributes['gen_ai.response.finish_reasons']?.[0]),
    effort: attributes['gen_ai.request.reasoning.level'],
    version: record.resource?.attributes?.['service.version'],
    surface: isChat && attributes['github.copilot.initiator'] === undefined ? UNATTRIBUTED : description,
  });
  const response = attributes['gen_ai.response.id'];
  if (response === undefined) return;
  addAlias(facts, id, idOf(response));
  facts.link(response);
}

export function readTool({ id, attributes, status, end }: OtelSpan, facts: FactSink): void {
  const { 'gen_ai.tool.name': name = 'unknown', 'gen_ai.tool.call.id': callId } = attributes;
  const { 'gen_ai.tool.call.arguments': args, 'gen_ai.tool.call.result': result } = attributes;
  addToolRequest(facts, {
    id,
    name,
    args: args ? Arguments.parsed(parseIfJson(args.value())) : null,
    cwd: null,
    server: attributes['github.copilot.tool.parameters.mcp_server_name'],
    skill: attributes['gen_ai.skill.name'],
  });
  addAlias(facts, id, callId === undefined ? undefined : idOf(callId));
  const shell = SHELLS.has(name) && result ? shellOutput(result.text()) : null;
  const exitCode = attributes['process.exit.code'] ?? shell?.exitCode;
  const failed = status?.code === ERROR || attributes['error.type'] !== undefined || Boolean(exitCode);
  facts.time = end;
  addToolResult(facts, id, shell ? measureText(shell.output) : (result ?? null), {
    status: failed ? 'error' : 'ok',
    exitCode,
    bytes: result?.bytes,
    printed: shell && !shell.running ? shell.output : undefined,
  });
}

/** One prompt, or one subagent. */
export function readAgent(record: OtelSpan, trace: string, facts: FactSink): void {
  const { id, attributes, parentSpanId } = record;
  const role = parentSpanId ? attributes['gen_ai.agent.name'] : undefined;
  const text = messageText(attributes['gen_ai.input.messages']?.value(), 'user').replace(
    /^<current_datetime>.*\s*/,
    '',
  );
  addPrompt(facts, { id, text, origin: role ? 'task' : 'typed' });
  addTitle(facts, text, TitleRank.Prompt);
  readCall(record, 'agent summary', facts);
  for (const [kind, names] of [
    ['skill-offered', attributes['github.copilot.context.skills']],
    ['server-offered', attributes['github.copilot.context.mcp_server_names']],
  ] as const) {
    for (const label of role ? [] : listIn(names?.value()))
      if (typeof label === 'string') facts.add('mark', { id: idOf(kind, label), kind, label });
  }
  facts.time = record.end;
  const spawnedBy = role ? spanIdOf(trace, parentSpanId!) : null;
  facts.add('about', { id, role, spawnedBy, branch: attributes['github.copilot.git.branch'] });
  if (attributes['gen_ai.response.finish_reasons']?.[0] === 'stop') facts.add('mark', { id, kind: 'turn-end' });
}

export function readSpanEvents({ id: span, events = [], end }: OtelSpan, facts: FactSink): void {
  events.forEach(({ name, time, attributes }, i) => {
    const id = idOf(span, i);
    facts.time = millisecondsOf(time) ?? end;
    if (name === 'github.copilot.hook.end') {
      const seconds = attributes?.['github.copilot.hook.duration'];
      const amount = seconds === undefined ? null : Math.round(seconds * 1000);
      facts.add('mark', { id, kind: 'hook', label: attributes?.['github.copilot.hook.type'], amount });
    } else if (name === 'github.copilot.skill.invoked') {
      const label = attributes?.['gen_ai.skill.name'] ?? attributes?.['github.copilot.skill.name'];
      addInstructions(facts, id, attributes?.['github.copilot.skill.content'], 'skill', label);
    } else if (name === 'github.copilot.session.compaction_complete') {
      if (attributes?.['github.copilot.success']?.value() !== false)
        facts.add('mark', { id, kind: 'compaction', amount: attributes?.['github.copilot.pre_tokens'] });
    } else if (name === 'github.copilot.session.abort') facts.add('mark', { id, kind: 'interrupt' });
  });
}
