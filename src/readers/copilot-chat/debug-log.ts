// `debug-logs/<session>/main.jsonl`, and `<label>-<id>.jsonl` beside it for each subagent or side call.
import { basename, dirname } from 'node:path';
import { idOf } from '../../io/hash';
import { number, object, span, string, type Picked, type Raw } from '../../io/json/shape';
import type { FactSink, Id } from '../../model/facts';
import type { Passage } from '../../model/passage';
import { lineFormat } from '../shared/formats';
import { textPassage } from '../shared/passages';
import { addPrompt } from '../shared/prompts';
import { addTitle, TitleRank } from '../shared/titles';
import { quoteToolUse } from './quote';
import { addContent } from './request';
import { isHousekeeping, isSubagent, purposeOf, replyIn } from './spans';
import { addToolUse, spanOutput } from './tools';
import { billOfNano, splitInput } from './usage';
import { workspaceOf } from './workspace';

const LINE = object({
  ts: number,
  dur: number,
  type: string,
  name: string,
  spanId: string,
  status: string,
  attrs: object({
    model: string,
    debugName: string,
    inputTokens: number,
    cachedTokens: number,
    outputTokens: number,
    copilotUsageNanoAiu: number,
    content: span,
    response: span,
    args: span,
    result: span,
  }),
});

const IGNORED_TYPES = new Set([
  'session_start',
  'turn_start',
  'turn_end',
  'subagent',
  'child_session_ref',
  'discovery',
  'generic',
  'error',
]);

type Line = Picked<typeof LINE>;

interface State {
  readonly session: string;
  /** The file's name, or empty for the main one. */
  readonly child: string;
  readonly cwd: string | null;
  hasPrompt: boolean;
}

function addCall(facts: FactSink, id: Id, { attrs, status }: Line, { child, cwd }: State): void {
  facts.add('about', { id: idOf('place', 'debug'), cwd });
  facts.add('call', {
    id,
    model: attrs?.model,
    ...splitInput(attrs?.inputTokens, attrs?.cachedTokens),
    output: attrs?.outputTokens,
    ...billOfNano(attrs?.copilotUsageNanoAiu),
    purpose: purposeOf(attrs?.debugName ?? child) ?? (child === '' || isSubagent(child) ? null : 'side'),
    stop: status === 'error' ? 'error' : null,
    surface: 'debug',
  });
}

function read(line: Line, state: State, facts: FactSink): string | undefined {
  const { type = '', ts, dur = 0, name = 'unknown', attrs } = line;
  if (IGNORED_TYPES.has(type)) return;
  if (ts === undefined) throw new Error('The line has no time.');
  facts.session = state.session;
  facts.thread = isSubagent(state.child) ? state.child : '';
  facts.time = ts;
  // Without a telemetry exporter, span ids count up from 1 again in each window.
  const id = idOf('debug', state.session, type, line.spanId ?? '', ts);
  const isSide = state.child !== '' && facts.thread === '';
  if (type === 'llm_request') {
    // A request that was refused used nothing.
    if (line.status !== 'error' || attrs?.inputTokens !== undefined) addCall(facts, id, line, state);
  } else if (type === 'tool_call') {
    const args = attrs?.args?.text();
    if (isHousekeeping(args)) return;
    const output = spanOutput(attrs?.result?.text());
    addToolUse(facts, { id, name, args, cwd: state.cwd, output, failed: line.status === 'error', endedAt: ts + dur });
  } else if (type === 'user_message') {
    const text = attrs?.content?.text();
    if (isSide || !text) return;
    addPrompt(facts, { id, text, origin: facts.thread === '' ? 'typed' : 'task' });
    if (!state.hasPrompt) addTitle(facts, text, TitleRank.Prompt);
    state.hasPrompt = true;
  } else if (type === 'agent_response') {
    if (!isSide) addContent(facts, replyIn(attrs?.response?.text()), { id, kind: 'assistant' });
  } else if (type === 'hook') facts.add('mark', { id, kind: 'hook', label: name, amount: dur });
  else return type;
}

function quote({ type, name = '', attrs }: Raw<Line>): Passage[] {
  if (type === 'tool_call') return quoteToolUse(name, attrs?.args, spanOutput(attrs?.result));
  return type === 'user_message'
    ? textPassage('prompt', attrs?.content)
    : textPassage('reply', replyIn(attrs?.response));
}

export const debugLog = lineFormat<Line, State>({
  shape: LINE,
  start: (path) => ({
    session: basename(dirname(path)),
    child: basename(path) === 'main.jsonl' ? '' : basename(path, '.jsonl'),
    cwd: workspaceOf(path),
    hasPrompt: false,
  }),
  read,
  quote,
});
