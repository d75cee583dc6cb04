import { combine, idOf } from '../../io/hash';
import { hashValue, measureText } from '../../io/measure';
import type { FactFields, FactSink, Id } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { numbered } from '../shared/ids';
import { addPrompt } from '../shared/prompts';
import { addEnding, addImage, addReply, addText } from '../shared/messages';
import { addTitle, TitleRank } from '../shared/titles';
import { contentBlocksOf, textOf, type Block } from './documents';
import type { Message, SessionManifest } from './messages';
import { addToolAnswer } from './results';
import { SumKind } from './sums';
import { addToolUse } from './tools';

export const unwrapped = (text: string): string => text.replace(/<\/?user_(?:input|command)\b[^>]*>/g, '');

function callOf(id: Id, { metrics = {}, modelInfo }: Message): FactFields<'call'> {
  const { inputTokens: prompt, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = metrics;
  return {
    id,
    model: modelInfo?.id,
    provider: modelInfo?.provider,
    input: prompt === undefined ? null : Math.max(0, prompt - (cacheRead ?? 0) - (cacheWrite ?? 0)),
    cacheRead,
    cacheWrite,
    output: metrics.outputTokens,
    loggedUsd: metrics.cost || null,
  };
}

/** Turns one thread's messages, in their order, into facts. */
export class ThreadReader {
  /** Tool calls by the provider's ids, which can repeat, also within a reply. Those are answered in order. */
  private readonly toolCalls = new Map<Id, Id>();
  private answered: Id[] = [];
  private isTitled = false;

  constructor(
    private readonly manifest: SessionManifest,
    private readonly facts: FactSink,
  ) {}

  /** The session that the current message was copied from. */
  private get origin(): string | undefined {
    const fork = this.manifest.metadata?.fork;
    return this.facts.time < Date.parse(fork?.forkedAt ?? '') ? fork?.forkedFromSessionId : undefined;
  }

  read(message: Message): void {
    const { facts } = this;
    const { role, content, metadata } = message;
    const id = message.id ? idOf(message.id) : idOf(role ?? '', facts.time, hashValue(content));
    if (metadata?.kind === 'compaction_summary') {
      facts.add('mark', { id, kind: 'compaction', amount: metadata.tokensBefore });
      addText(facts, id, 'summary', measureText(textOf(content)));
    } else if (role === 'assistant') this.readAssistant(message, id);
    else if (!metadata?.displayOnly) this.readUser(message, id);
  }

  /** An old task's messages have neither usage nor times. The last of its replies carries the task's totals. */
  readConverted(message: Message): void {
    if (!message.metrics) return;
    const id = idOf('converted', hashValue(message.metrics));
    const madeIn = this.manifest.metadata?.fork?.forkedFromSessionId;
    this.facts.add('call', { ...callOf(id, message), purpose: 'sum', surface: SumKind.Converted, madeIn });
  }

  private readAssistant(message: Message, id: Id): void {
    const { facts, origin } = this;
    const blocks = contentBlocksOf(message.content);
    // A scripted run ends with a tool of its own.
    const stop = blocks.some(({ type, name }) => type === 'tool_use' && name !== 'submit_and_exit') ? 'tool' : 'end';
    const call = message.metrics ? id : undefined;
    if (message.metrics) facts.add('call', { ...callOf(id, message), stop, madeIn: origin });
    if (message.metadata?.displayOnly) return;
    const asked: Id[] = [];
    this.answered = [];
    blocks.forEach(({ type, text, thinking, name = '', input, id: logged }, i) => {
      const part = combine(id, i);
      if (type === 'tool_use') {
        this.toolCalls.set(numbered(idOf(String(logged)), asked), part);
        addToolUse(facts, part, { name, input }, call, this.manifest.cwd ?? null);
      } else if (thinking) addText(facts, part, 'reasoning', measureText(thinking), call);
      else if (text) addReply(facts, part, text, call, stop === 'end');
    });
    if (origin === undefined) addEnding(facts, id, stop);
  }

  private readUser({ content, metadata }: Message, id: Id): void {
    const { facts } = this;
    const blocks = contentBlocksOf(content);
    const text = textOf(blocks);
    const isInjected =
      metadata?.userRunSpan === 0 ||
      metadata?.displayRole === 'system' ||
      blocks.some(({ type }) => type === 'tool_result');
    if (isInjected) addText(facts, id, 'instructions', measureText(text));
    else {
      const request = unwrapped(text);
      const origin = facts.thread !== '' ? 'task' : this.manifest.interactive === false ? 'scripted' : 'typed';
      addPrompt(facts, { id, text, origin, request });
      if (!this.isTitled) addTitle(facts, request, TitleRank.Prompt);
      this.isTitled = true;
    }
    blocks.forEach((block, i) => this.readAttached(block, combine(id, i)));
  }

  private readAttached(
    { type, tool_use_id: logged, content, is_error: isError, path: file, data }: Block,
    id: Id,
  ): void {
    const { facts } = this;
    if (type === 'tool_result') {
      const toolCall = this.toolCalls.get(numbered(idOf(String(logged)), this.answered));
      addToolAnswer(facts, toolCall ?? id, { content, isError });
    } else if (type === 'image') addImage(facts, id, data?.length);
    else if (type === 'file' && file) {
      facts.add('mark', { id, kind: 'file-given', label: resolvePath(file, this.manifest.cwd) });
      addText(facts, id, 'user', measureText(textOf(content)));
    }
  }
}
