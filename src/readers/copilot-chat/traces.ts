// agent-traces.db: a row for each span, written when the span ends.
import { idOf } from '../../io/hash';
import { inBatches, withDatabase, type Database } from '../../io/sqlite';
import { distinct } from '../../model/collections';
import type { FactSink, Id } from '../../model/facts';
import type { Format } from '../reader';
import { ReadProblems } from '../shared/formats';
import { textPassage } from '../shared/passages';
import { addPrompt } from '../shared/prompts';
import { addTitle, TitleRank } from '../shared/titles';
import { quoteToolUse } from './quote';
import { addContent } from './request';
import { isHousekeeping, purposeOf, replyIn } from './spans';
import { addToolUse, spanOutput } from './tools';
import { delegationsIn, firstTurnsIn, folderOf, lastRowIn, spanIdAt, spansIn, type SpanRow } from './trace-rows';
import { billOfNano, splitInput } from './usage';

const FAILED = 2;

/** The last row read. Row numbers are used again once old spans have expired. */
type Cursor = { readonly row: number; readonly span: string } | null;

/** Where to go on from, and what a span needs to know of the others. */
const survey = (db: Database, saved: Cursor) => ({
  from: saved && spanIdAt(db, saved.row) === saved.span ? saved : null,
  lastRow: lastRowIn(db),
  firstTurns: new Set(firstTurnsIn(db)),
  delegations: new Map(delegationsIn(db).map((call) => [call.parent_span_id ?? '', call])),
  folders: new Map<string, string | null>(),
});

type Survey = ReturnType<typeof survey>;

function addCall(facts: FactSink, id: Id, span: SpanRow): void {
  // A request that was refused used nothing.
  if (span.status_code === FAILED && span.input_tokens === null) return;
  const isAside = facts.thread === '' && span.chat_session_id !== facts.session;
  const purpose = purposeOf(span.agent_name ?? '') ?? (isAside ? 'side' : null);
  if (purpose === null) {
    for (const [part, bytes] of [['system', span.systemBytes] as const, ['tools', span.toolsBytes] as const])
      if (bytes)
        facts.add('content', { id: idOf(facts.session, facts.thread, part), kind: 'instructions', part, bytes });
  }
  facts.add('call', {
    id,
    model: span.response_model ?? span.request_model,
    ...splitInput(span.input_tokens, span.cached_tokens, span.cacheWrite),
    output: span.output_tokens,
    reasoning: span.reasoning_tokens,
    ...billOfNano(span.nanoCredits),
    window: span.window,
    purpose,
    stop: span.status_code === FAILED ? 'error' : null,
    surface: 'traces',
  });
  if (purpose === 'compaction') facts.add('mark', { id, kind: 'compaction' });
  if (purpose === null) addContent(facts, replyIn(span.reply), { id, kind: 'assistant' });
}

/** Calls that belong to no chat, such as those that write progress messages, form one session a day. */
function addBackgroundCall(facts: FactSink, id: Id, span: SpanRow): void {
  facts.session = `background-${new Date(span.start_time_ms).toISOString().slice(0, 10)}`;
  facts.add('about', { id: idOf('background'), scripted: true });
  addTitle(facts, 'Background calls', TitleRank.Agent);
  addCall(facts, id, span);
}

/** A span's session and, if it is a subagent's, that one's call. */
function placeOf(span: SpanRow, { delegations }: Survey) {
  const agentSpan = span.operation_name === 'invoke_agent' ? span.span_id : span.parent_span_id;
  const delegation = agentSpan === null ? undefined : delegations.get(agentSpan);
  const owner = delegation ?? span;
  return { delegation, session: owner.parentSession || owner.chat_session_id };
}

function addSpan(facts: FactSink, span: SpanRow, known: Survey) {
  const { operation_name: operation, prompt, args, end_time_ms: endedAt } = span;
  const { delegation, session } = placeOf(span, known);
  const id = idOf('traces', span.span_id, span.start_time_ms);
  facts.thread = delegation?.parent_span_id ?? '';
  facts.time = span.start_time_ms;
  facts.position = span.row;
  if (!session) return void (operation === 'chat' && addBackgroundCall(facts, id, span));
  facts.session = session;
  const cwd = known.folders.get(session) ?? null;
  if (operation === 'chat') addCall(facts, id, span);
  else if (operation === 'execute_hook')
    facts.add('mark', { id, kind: 'hook', label: span.hook, amount: endedAt - span.start_time_ms });
  else if (operation === 'execute_tool' && !isHousekeeping(args)) {
    const failed = span.status_code === FAILED;
    addToolUse(facts, {
      id,
      name: span.tool_name ?? 'unknown',
      args,
      cwd,
      output: spanOutput(span.result),
      failed,
      endedAt,
    });
  } else if (operation === 'invoke_agent') {
    // Its token counts only repeat those of its calls.
    addPrompt(facts, { id, text: prompt ?? '', origin: delegation ? 'task' : 'typed' });
    if (known.firstTurns.has(span.row)) addTitle(facts, prompt, TitleRank.Prompt);
    facts.add('about', { id: idOf('place', 'traces'), cwd, branch: span.branch });
    facts.time = endedAt;
    facts.add('mark', { id, kind: span.status_code === FAILED ? 'api-error' : 'turn-end' });
  }
}

export const traces: Format = {
  async read(path, saved, facts) {
    const known = await withDatabase(path, (db) => survey(db, saved as Cursor));
    let cursor = known.from;
    const problems = new ReadProblems();
    await inBatches(path, {
      gather(db) {
        const spans = spansIn(db, (cursor?.row ?? 0) + 1, known.lastRow);
        const sessions = distinct(spans.flatMap((span) => placeOf(span, known).session || []));
        const unplaced = sessions.filter((id) => !known.folders.has(id));
        return { spans, folders: unplaced.map((id) => [id, folderOf(db, id)] as const) };
      },
      take({ spans, folders }) {
        for (const [session, folder] of folders) known.folders.set(session, folder);
        for (const span of spans) {
          cursor = { row: span.row, span: span.span_id };
          problems.attempt(() => addSpan(facts, span, known));
        }
        return spans.length > 0;
      },
    });
    return { cursor, fromStart: known.from === null, skipped: problems.skipped, unknown: {} };
  },
  async quote(path, rows) {
    const spans = await withDatabase(path, (db) => rows.map((row) => spansIn(db, row, row)[0]));
    return spans.map((span) =>
      span?.tool_name
        ? quoteToolUse(span.tool_name, span.args, spanOutput(span.result))
        : [...textPassage('prompt', span?.prompt), ...textPassage('reply', replyIn(span?.reply))],
    );
  },
};
