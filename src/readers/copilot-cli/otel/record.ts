import { either, list, number, object, span, string, time, type Picked } from '../../../io/json/shape';

const attributes = object({
  'event.name': string,
  'error.type': string,
  'session.id': string,
  'turn.index': number,
  'process.exit.code': number,
  'copilot_chat.chat_session_id': string,
  'gen_ai.operation.name': string,
  'gen_ai.conversation.id': string,
  'gen_ai.agent.name': string,
  'gen_ai.request.model': string,
  'gen_ai.request.reasoning.level': string,
  'gen_ai.response.model': string,
  'gen_ai.response.id': string,
  'gen_ai.response.finish_reasons': list(string),
  'gen_ai.usage.input_tokens': number,
  'gen_ai.usage.output_tokens': number,
  'gen_ai.usage.cache_read.input_tokens': number,
  'gen_ai.usage.cache_write.input_tokens': number,
  'gen_ai.usage.cache_creation.input_tokens': number,
  'gen_ai.usage.reasoning.output_tokens': number,
  'gen_ai.input.messages': span,
  'gen_ai.skill.name': string,
  'gen_ai.tool.name': string,
  'gen_ai.tool.call.id': string,
  'gen_ai.tool.call.arguments': span,
  'gen_ai.tool.call.result': span,
  'github.copilot.nano_aiu': number,
  'github.copilot.initiator': string,
  'github.copilot.turn_count': number,
  'github.copilot.git.branch': string,
  'github.copilot.context.skills': span,
  'github.copilot.context.mcp_server_names': span,
  'github.copilot.tool.parameters.mcp_server_name': string,
});

/** Seconds and nanoseconds, or an ISO 8601 string. */
const instant = either(list(number), time);

const spanEvent = object({
  name: string,
  time: instant,
  attributes: object({
    'github.copilot.hook.type': string,
    'github.copilot.hook.duration': number,
    'gen_ai.skill.name': string,
    'github.copilot.skill.name': string,
    'github.copilot.pre_tokens': number,
    'github.copilot.skill.content': span,
    'github.copilot.success': span,
  }),
});

export const record = object({
  type: string,
  traceId: string,
  spanId: string,
  parentSpanId: string,
  spanContext: object({ traceId: string, spanId: string }),
  startTime: instant,
  endTime: instant,
  hrTime: instant,
  timestamp: instant,
  attributes,
  status: object({ code: number }),
  events: list(spanEvent),
  resource: object({ attributes: object({ 'service.name': string, 'service.version': string }) }),
});

export type OtelRecord = Picked<typeof record>;
export type Attributes = Picked<typeof attributes>;

export const millisecondsOf = (at: Picked<typeof instant> | undefined): number | undefined =>
  Array.isArray(at) ? (at[0] ?? 0) * 1000 + Math.floor((at[1] ?? 0) / 1e6) : at;

/** The ways that one call can be described, best first. They stand in a call's `surface`. */
export const DESCRIPTIONS = ['chat span', 'inference log', 'agent-turn log', 'agent summary'] as const;

/** A `chat` span that doesn't say who began it. Up to 1.0.80 a subagent has one such for all of its calls. */
export const UNATTRIBUTED = 'unattributed chat span';

/** A span's children are written before it, so until `refine` their thread is the trace and that span. */
export const scopeOf = (trace: string, agentSpan = ''): string => `${trace}/${agentSpan}`;

export const traceIdOf = (scope: string): string => scope.slice(0, scope.lastIndexOf('/'));
