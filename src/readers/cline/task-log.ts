// The tasks layout. `ui_messages.json` gives prompts, requests and events; the conversation beside it gives the tools.
import { combine, idOf } from '../../io/hash';
import { measureText } from '../../io/measure';
import type { CallFact, FactSink, Id } from '../../model/facts';
import type { Format } from '../reader';
import { documentFormat } from '../shared/formats';
import { addApiError, addEnding, addImage, addReply, addText } from '../shared/messages';
import { addPrompt } from '../shared/prompts';
import { addTitle, TitleRank } from '../shared/titles';
import type { Exchange } from './conversation';
import { eachRecord, parseObject } from './documents';
import { listedId, listedUse, type ListedTool } from './listed-tools';
import { quoteTask } from './quote';
import { beginningOf } from './restored';
import { addToolAnswer } from './results';
import { SumKind } from './sums';
import { isRequest, openTask, type Entry, type RequestPayload, type Task } from './task';
import { requestUsageOf, type InputRule } from './task-usage';
import { addToolUse } from './tools';

const API_ERRORS = new Set(['api_req_failed', 'error_retry', 'api_req_retry_delayed']);
const UNDONE = new Map([
  ['deleted_api_reqs', SumKind.Undone],
  ['api_req_deleted', SumKind.UndoneCalls],
]);

function stopOf({ cancelReason }: RequestPayload, exchange: Exchange | undefined): CallFact['stop'] {
  if (cancelReason) return cancelReason === 'user_cancelled' ? 'aborted' : 'error';
  return exchange?.tools.length ? 'tool' : exchange?.endsTurn ? 'end' : null;
}

class TaskReader {
  private model: ReturnType<Task['modelAt']> = {};
  private lastSpend: Id | null = null;
  private droppedUpTo = 0;
  /** The latest request if the conversation lacks its reply, and how many tool calls have been listed since. */
  private unanswered: { call: Id; listed: number } | null = null;

  constructor(
    private readonly task: Task,
    private readonly holdsCache: InputRule,
    private readonly facts: FactSink,
  ) {}

  read(entry: Entry, index: number): void {
    const { facts } = this;
    const { ts, text, contextCondense: condensed } = entry;
    const kind = entry.say ?? entry.ask ?? '';
    if (!Number.isFinite(ts)) throw new Error('An entry has no time.');
    const id = idOf(this.task.id, kind, ts);
    facts.time = ts;
    facts.position = index;
    this.noteTruncation(entry, id);
    this.addListedTool(entry);

    if (isRequest(entry)) this.addRequest(entry, id);
    else if (kind === 'task' || kind === 'user_feedback' || (index === 0 && kind === 'text'))
      this.addPrompt(entry, id, index);
    else if (kind === 'tool') this.addFastApply(entry, id);
    else if (kind === 'subagent_usage') this.addSum(parseObject(text), id, SumKind.Task);
    else if (UNDONE.has(kind)) {
      facts.add('mark', { id, kind: 'rewind', target: this.lastSpend });
      this.addSum(parseObject(text), id, UNDONE.get(kind)!);
    } else if (condensed || entry.contextTruncation) {
      this.addSum({ cost: condensed?.cost }, id, SumKind.Task);
      facts.add('mark', { id, kind: 'compaction', amount: (condensed ?? entry.contextTruncation)!.prevContextTokens });
      addText(facts, id, 'summary', measureText(condensed?.summary ?? ''));
    } else if (API_ERRORS.has(kind)) addApiError(facts, id, text);
    else if (!entry.partial && (entry.say === 'completion_result' || kind === 'plan_mode_respond'))
      addEnding(facts, id, 'end');
  }

  /** Cline drops the older half of a full context, and says on each later entry how far the gap reaches. */
  private noteTruncation({ conversationHistoryDeletedRange: range }: Entry, id: Id): void {
    if (!range || range[1] <= this.droppedUpTo) return;
    this.droppedUpTo = range[1];
    this.facts.add('mark', { id: idOf(id, 'truncation'), kind: 'compaction', label: 'auto' });
  }

  private addPrompt({ text = '', images }: Entry, id: Id, index: number): void {
    const { facts } = this;
    addPrompt(facts, { id, text, origin: index === 0 && facts.thread !== '' ? 'task' : 'typed' });
    if (index === 0) {
      addTitle(facts, text, TitleRank.Prompt);
      facts.link(beginningOf(facts.time, measureText(text).hash));
    }
    images?.forEach((image, i) => addImage(facts, combine(id, i), image.length));
  }

  private addListedTool(entry: Entry): void {
    const { unanswered } = this;
    const use = unanswered && listedUse(entry);
    if (!use) return;
    addToolUse(this.facts, listedId(unanswered.call, unanswered.listed), use, unanswered.call, this.task.cwd);
    unanswered.listed++;
  }

  /** Kilo Code can have a second model apply an edit. Which one is not logged. */
  private addFastApply({ text }: Entry, id: Id): void {
    const bill = text?.includes('"fastApplyResult"') && parseObject<ListedTool>(text)?.fastApplyResult;
    const usage = bill && requestUsageOf(bill, false);
    if (!usage) return;
    this.facts.add('call', { id, ...usage, purpose: 'side', surface: SumKind.Task });
    this.lastSpend = id;
  }

  private addSum(payload: RequestPayload | undefined, id: Id, surface: SumKind): void {
    const usage = payload && requestUsageOf(payload, this.holdsCache(payload, this.facts.time));
    if (!usage) return;
    this.facts.add('call', { id, ...this.model, ...usage, purpose: 'sum', surface });
    this.lastSpend = id;
  }

  private addRequest(entry: Entry, id: Id): void {
    const { facts, task } = this;
    const payload = task.payloads.get(entry);
    const exchange = task.exchanges.get(entry);
    this.unanswered = task.lost.has(entry) ? { call: id, listed: 0 } : null;
    if (!payload) throw new Error('A request has no payload.');
    const usage = requestUsageOf(payload, this.holdsCache(payload, entry.ts));
    const stop = stopOf(payload, exchange);
    const named = task.modelAt(entry);
    if (named.model) this.model = named;

    if (exchange) addText(facts, idOf(id, 'environment'), 'instructions', measureText(exchange.environment));
    if (usage || (exchange && stop !== 'error')) {
      facts.add('call', { id, ...this.model, ...usage, partial: !usage, stop, surface: SumKind.Task });
      this.lastSpend = id;
    }
    if (exchange) this.addExchange(exchange, id);
    if (payload.cancelReason) addEnding(facts, id, stop, payload.streamingFailedMessage);
  }

  private addExchange({ reasoning, reply, endsTurn, tools, repliedAt, answeredAt }: Exchange, call: Id): void {
    const { facts } = this;
    facts.time = repliedAt ?? facts.time;
    addText(facts, idOf(call, 'reasoning'), 'reasoning', measureText(reasoning), call);
    addReply(facts, call, reply, call, endsTurn);
    tools.forEach((tool, i) => addToolUse(facts, combine(call, i), tool, call, this.task.cwd));
    facts.time = answeredAt ?? facts.time;
    tools.forEach(({ answer }, i) => answer && addToolAnswer(facts, combine(call, i), answer));
  }
}

export const taskLog = (inputRuleOf: (task: Task) => InputRule): Format => ({
  ...documentFormat({
    read(entries: unknown, file, facts) {
      const task = openTask(file, entries);
      facts.session = task.root;
      facts.thread = facts.session === task.id ? '' : task.id;
      facts.add('about', { id: idOf('place', task.id), cwd: task.cwd, role: facts.thread === '' ? null : task.mode });
      const reader = new TaskReader(task, inputRuleOf(task), facts);
      return Number(task.isDamaged) + eachRecord<Entry>(entries, (entry, index) => reader.read(entry, index));
    },
  }),
  quote: quoteTask,
});
