import {
  boolean,
  either,
  entries,
  id,
  list,
  number,
  object,
  span,
  string,
  time,
  typeOtherThan,
  type Picked,
} from '../../io/json/shape';
import type { FactSink, Id } from '../../model/facts';
import type { RecentTools } from '../shared/ids';

const counts = {
  input_tokens: number,
  cache_read_input_tokens: number,
  cache_creation_input_tokens: number,
  cache_creation: object({ ephemeral_1h_input_tokens: number }),
  output_tokens: number,
  output_tokens_details: object({ thinking_tokens: number }),
  server_tool_use: object({ web_search_requests: number }),
};

const usage = object({
  ...counts,
  speed: string,
  inference_geo: string,
  iterations: list(object({ ...counts, type: string, model: string })),
});

const resultPart = object({ type: string, text: span, source: object({ data: span }) });

const block = object({
  type: string,
  text: span,
  thinking: span,
  source: object({ data: span }),
  id: string,
  name: string,
  input: entries(span),
  tool_use_id: string,
  content: either(list(resultPart), span),
  is_error: boolean,
});

const toolUseResult = object({
  type: string,
  filePath: string,
  originalFile: span,
  structuredPatch: list(object({ oldStart: number, newStart: number, lines: list(span) })),
  mode: string,
  numFiles: number,
  results: list(object({ content: list(span) })),
  agentId: string,
  interrupted: boolean,
  backgroundTaskId: string,
  gitOperation: object({
    commit: object({ sha: string, kind: string, branch: string }),
    push: object({ branch: string }),
    pr: object({ url: string, action: string }),
  }),
});

const origin = object({ kind: string });

const attachment = object({
  type: string,
  content: span,
  prompt: either(list(block), span),
  snippet: span,
  filename: string,
  path: string,
  commandMode: string,
  isMeta: boolean,
  origin,
  systemPrompt: list(span),
  tools: list(object({ name: string, schema: span })),
  files: list(object({ path: string, content: span })),
  names: span,
  addedNames: span,
  addedLines: span,
  addedBlocks: span,
  hookEvent: string,
  durationMs: number,
  source: string,
  sent: object({ model: string }),
  came: object({ usage }),
});

const modelTotal = object({
  inputTokens: number,
  outputTokens: number,
  thinkingTokens: number,
  cacheReadInputTokens: number,
  cacheCreationInputTokens: number,
  cacheCreationEphemeral1hInputTokens: number,
  webSearchRequests: number,
  costUSD: number,
});

/** Bookkeeping, much of which repeats messages and tool calls. */
const BOOKKEEPING = [
  'last-prompt mode permission-mode queue-operation file-history-snapshot file-history-delta call-started tools-used',
  'api-request api-request-blob api-request-shape api-request-route atis-latch agent-name agent-color agent-setting',
  'bridge-session tag worktree-state',
].flatMap((types) => types.split(' '));

const OTHER_PROGRESS = 'hook_progress bash_progress mcp_progress query_update search_results_received waiting_for_task';

const fields = {
  type: string,
  subtype: string,
  uuid: id,
  parentUuid: id,
  timestamp: time,
  sessionId: string,
  requestId: string,
  requestSessionId: string,
  agentId: string,
  isSidechain: boolean,
  cwd: string,
  gitBranch: string,
  version: string,
  entrypoint: string,
  effort: string,
  message: object({
    id: string,
    model: string,
    stop_reason: string,
    usage,
    content: either(list(block), span),
    diagnostics: object({ cache_miss_reason: object({ type: string }) }),
  }),
  isMeta: boolean,
  isCompactSummary: boolean,
  isApiErrorMessage: boolean,
  isAbortedMidStream: boolean,
  origin,
  sourceToolUseID: string,
  toolDenialKind: string,
  toolUseResult,
  attachment,
  rendered: list(object({ content: span })),
  compactMetadata: object({ trigger: string, preTokens: number }),
  modelUsage: entries(modelTotal),
  hasUnknownModelCost: boolean,
  startTime: number,
  aiTitle: string,
  customTitle: string,
  summary: string,
};

const message = object(fields);

/** Versions 2.1.12 to 2.1.84 relay a subagent's messages in its parent's `progress` records. */
export const record = object({
  ...fields,
  type: typeOtherThan(...BOOKKEEPING),
  data: object({ type: typeOtherThan(...OTHER_PROGRESS.split(' ')), agentId: string, message }),
  parentToolUseID: string,
  prUrl: string,
  prRepository: string,
  prNumber: number,
});

/** The `surface` of a call that a `progress` record told of. */
export const RELAYED = 'progress';

export type LogRecord = Picked<typeof record>;
export type Line = Picked<typeof message>;
export type Block = Picked<typeof block>;
export type Usage = Picked<typeof usage>;

type ThreadName = [session: string, thread: string];

export const isListed = (threads: readonly ThreadName[], facts: FactSink): boolean =>
  threads.findLastIndex(([session, thread]) => session === facts.session && thread === facts.thread) >= 0;

/** A thread's latest reply. */
export interface Reply {
  readonly id: Id;
  readonly thread: string;
  /** Hashes of what was logged, or of nothing. */
  readonly messageId: Id;
  readonly requestId: Id;
  context: number;
  stop: string | null;
  /** What the model was given since the reply's last line. */
  followedBy: 'prompt' | 'result' | null;
}

export class State {
  time = 0;
  /** Sessions and threads whose folder has been told, and those that have a title. */
  placed: ThreadName[] = [];
  titled: ThreadName[] = [];
  /** Version 1.0 keeps subagents in the session's file, where only the chain of parents tells them apart. */
  sidechains: [uuid: Id, thread: string][] = [];
  replies: Reply[] = [];
  tools: RecentTools = [];
  /** The last call's id and usage, which each of its lines repeats. */
  lastCall = 0;
  lastTitle = 0;
  /** A side call's model and time, whose usage follows on a later line. */
  sent: { model: string | null; time: number } | null = null;
  /** The skill whose text the next injected line holds. */
  skill: string | null = null;

  /** `session` is from the file's name, until a line says. */
  constructor(public session: string) {}
}
