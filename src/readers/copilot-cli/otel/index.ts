// The OpenTelemetry file exporter's lines. Many processes append to one file, and it can cover part of a session.
import { idOf } from '../../../io/hash';
import { lineFormat } from '../../shared/formats';
import { threadOn } from '../surfaces';
import { quote } from './content';
import { millisecondsOf, record, scopeOf } from './record';
import { readAgent, readCall, readSpanEvents, readTool, spanIdOf } from './spans';

const LOGS = new Map<unknown, 'inference log' | 'agent-turn log'>([
  ['gen_ai.client.inference.operation.details', 'inference log'],
  ['copilot_chat.agent.turn', 'agent-turn log'],
]);

export const otel = lineFormat({
  shape: record,
  start: () => null,
  read(line, _, facts) {
    const { type, attributes } = line;
    if (type !== undefined && !['span', 'log', 'metric'].includes(type)) return type;
    // Metrics are totals of the spans. Copilot Chat can be told to write to the same file, and has its own reader.
    if (type === 'metric' || !attributes || line.resource?.attributes?.['service.name'] === 'copilot-chat') return;
    const log = type === 'span' ? undefined : LOGS.get(attributes['event.name']);
    const operation = log || attributes['event.name'] ? undefined : attributes['gen_ai.operation.name'];
    const isAgent = operation === 'invoke_agent';
    if (!log && !isAgent && operation !== 'chat' && operation !== 'execute_tool') return;

    const trace = line.traceId ?? line.spanContext?.traceId ?? '';
    const span = line.spanId ?? line.spanContext?.spanId;
    const response = attributes['gen_ai.response.id'] ?? '';
    const start = millisecondsOf(line.startTime ?? line.hrTime ?? line.timestamp ?? line.endTime) ?? 0;
    const id =
      log || span === undefined
        ? idOf(
            log ?? operation!,
            trace,
            response,
            start,
            attributes['turn.index'] ?? 0,
            attributes['gen_ai.tool.call.id'] ?? '',
          )
        : spanIdOf(trace, span);
    // What names no session, as a tool's span in 1.0.48, waits under its trace's id for the span that does.
    facts.session =
      attributes['gen_ai.conversation.id'] ??
      attributes['copilot_chat.chat_session_id'] ??
      attributes['session.id'] ??
      (trace || response || 'unknown');
    facts.thread = threadOn('otel', scopeOf(trace, log || isAgent ? span : line.parentSpanId));
    facts.time = start;
    if (trace) facts.link(trace);

    const described = { ...line, id, attributes, end: millisecondsOf(line.endTime) ?? start };
    if (isAgent) readAgent(described, trace, facts);
    else if (operation === 'execute_tool') readTool(described, facts);
    else readCall(described, log ?? 'chat span', facts);
    readSpanEvents(described, facts);
  },
  quote,
});
