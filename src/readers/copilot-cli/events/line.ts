import { boolean, entries, id, list, number, object, span, string, time, type Picked } from '../../../io/json/shape';
import type { Hash, Id, ToolRole } from '../../../model/facts';
import type { RecentTools } from '../../shared/ids';

const counts = {
  inputTokens: number,
  outputTokens: number,
  cacheReadTokens: number,
  cacheWriteTokens: number,
  reasoningTokens: number,
};

const usage = object({
  ...counts,
  model: string,
  apiCallId: id,
  maxPromptTokens: number,
  reasoningEffort: string,
  copilotUsage: object({ totalNanoAiu: number }),
});

const modelMetrics = object({ requests: object({ count: number }), usage: object(counts), totalNanoAiu: number });
const place = { cwd: string, gitRoot: string, branch: string, repository: string, repositoryHost: string };

const data = object({
  ...place,
  context: object(place),
  sessionId: string,
  copilotVersion: string,
  producer: string,
  selectedModel: string,
  newModel: string,
  model: string,
  reasoningEffort: string,
  title: string,
  infoType: string,
  errorType: string,
  statusCode: number,
  message: span,
  content: span,
  transformedContent: span,
  source: string,
  isAutopilotContinuation: boolean,
  reasoningText: span,
  toolRequests: list(object({})),
  apiCallId: id,
  outputTokens: number,
  usage,
  toolCallId: string,
  parentToolCallId: string,
  toolName: string,
  mcpServerName: string,
  arguments: span,
  success: boolean,
  result: object({ content: span, kind: string }),
  error: object({ message: span, code: string }),
  shellExecution: object({ exitCode: number }),
  toolTelemetry: object({ metrics: object({ exit_code: number }) }),
  agentName: string,
  agentDisplayName: string,
  name: string,
  hookInvocationId: id,
  hookType: string,
  trigger: string,
  preCompactionTokens: number,
  summaryContent: span,
  compactionTokensUsed: usage,
  modelMetrics: entries(modelMetrics),
  totalNanoAiu: number,
});

export const line = object({ type: string, data, id, timestamp: time, agentId: string });

export type Data = Picked<typeof data>;
export type Usage = Picked<typeof usage>;
export type ModelMetrics = Picked<typeof modelMetrics>;

interface ThreadState {
  model?: string;
  effort?: string;
  systemPrompt?: Hash;
  /** The latest call, and what has been logged of it. */
  call?: { id: Id; response?: Id; recorded: boolean; answered: boolean; usesTools: boolean; isOver?: boolean };
  /** Some versions log a skill's text a second time, as a user's message. */
  skillGiven?: string;
  compaction?: { id: Id; trigger?: string };
}

export interface State {
  session: string;
  time: number;
  cwd: string | null;
  branch?: string;
  version?: string;
  hasTitle: boolean;
  /** Within the history of a chat that was moved here. */
  isMoved?: boolean;
  threads: Record<string, ThreadState>;
  recentTools: RecentTools;
  /** Tool calls that await their results, and when the hooks that are running began. */
  tools: Record<Id, { role: ToolRole; refused?: boolean }>;
  hooks: Record<Id, number>;
  /** When this process began, and its calls. */
  process: { since: number; calls: number };
  /** The last shutdown, and the calls since. */
  shutdown: { time: number; callsSince: number; models: [string, ModelMetrics][]; nanoAiu: number };
}

/** One line, with all that reading it needs. */
export interface Event {
  readonly id: Id;
  readonly data: Data;
  readonly state: State;
  readonly thread: ThreadState;
}
