import { idOf } from '../../io/hash';
import {
  boolean,
  either,
  entries,
  list,
  number,
  object,
  span,
  string,
  time,
  typeOtherThan,
  type Picked,
} from '../../io/json/shape';
import type { CallFact, Id } from '../../model/facts';
import type { RecentTools } from '../shared/ids';
import type { ToolCallFields } from '../shared/tools';

const usage = object({
  input_tokens: number,
  cached_input_tokens: number,
  cache_write_input_tokens: number,
  output_tokens: number,
  reasoning_output_tokens: number,
});

const limitWindow = object({
  used_percent: number,
  window_minutes: number,
  resets_at: number,
  resets_in_seconds: number,
});
const part = object({ type: string, text: span, image_url: span });
const changes = entries(object({ type: string, unified_diff: span, content: span }));

const item = object({
  type: typeOtherThan('Reasoning', 'AgentMessage'),
  id: string,
  status: string,
  content: list(part),
  command: list(string),
  cwd: string,
  exit_code: number,
  aggregated_output: span,
  changes,
  server: string,
  tool: string,
  arguments: span,
  result: object({ content: list(part) }),
  kind: string,
  agent_thread_id: string,
});

const spawn = object({ parent_thread_id: string, agent_role: string });

/** Events that repeat, for display, what a response item says. */
const ECHOES =
  'exec_command_end agent_reasoning collab_waiting_end collab_close_end collab_agent_interaction_end collab_agent_spawn_end';

const payload = object({
  type: typeOtherThan(...ECHOES.split(' ')),
  id: span,
  session_id: string,
  cwd: string,
  cli_version: string,
  originator: string,
  model_provider: string,
  forked_from_id: string,
  parent_thread_id: string,
  history_base: object({}),
  source: either(string, object({ subagent: either(string, object({ thread_spawn: spawn, other: string })) })),
  git: object({ branch: string, repository_url: string }),
  base_instructions: object({ text: span }),
  turn_id: string,
  started_at: number,
  model: string,
  effort: string,
  model_context_window: number,
  thread_settings: object({ service_tier: string }),
  response_id: string,
  compaction_response_id: string,
  usage,
  info: object({ total_token_usage: usage, last_token_usage: usage, model_context_window: number }),
  rate_limits: object({ primary: limitWindow, secondary: limitWindow, limit_id: string, plan_type: string }),
  role: string,
  phase: string,
  content: list(part),
  summary: list(part),
  tools: span,
  message: span,
  internal_chat_message_metadata_passthrough: object({ content_item_kinds: list(string) }),
  name: string,
  namespace: string,
  call_id: string,
  arguments: span,
  input: span,
  action: span,
  output: either(list(part), span),
  item,
  changes,
  success: boolean,
  event_id: string,
  kind: string,
  agent_thread_id: string,
  error: object({ codex_error_info: span }),
  num_turns: number,
});

export const line = object({
  timestamp: time,
  type: typeOtherThan('world_state', 'inter_agent_communication_metadata'),
  payload,
});

export type Line = Picked<typeof line>;
export type Payload = Picked<typeof payload>;
export type Item = Picked<typeof item>;
export type Part = Picked<typeof part>;
export type Usage = Picked<typeof usage>;

/** A script whose output is still to come. */
export interface Script {
  readonly id: Id;
  /** The tool calls that its text names. */
  readonly named: ToolCallFields[];
  /** How many tool calls of each name have had a line of their own. */
  readonly logged: Record<string, number>;
}

export class State {
  /** Of the file's own thread. Null until its first line. */
  threadId: string | null = null;
  session = '';
  thread = '';
  time = 0;
  cwd: string | null = null;
  branch: string | null = null;
  version: string | null = null;
  provider: string | null = null;
  scripted = false;
  titled = false;
  systemPrompt: number | null = null;

  createdAt = 0;
  /** The threads that the lines may be copied from. Empty from the first turn that is surely the thread's own. */
  ancestors: string[] = [];
  /** Whether the file says that it starts with a copy. */
  hasCopy = false;
  /** While the lines are surely a copy. */
  inherited = false;
  /** Older versions give turns no id. */
  hasTurnIds = false;
  /** The logged id of the last turn that was judged a copy or not. */
  judgedTurn: string | null = null;

  /** With `step`, gives ids to lines that have none. Both survive `codex migrate-rollouts`. */
  turn: Id = 0;
  step = 0;
  prompts = 0;
  model: string | null = null;
  effort: string | null = null;
  tier: CallFact['tier'] = null;
  window: number | null = null;

  turnHasRecords = false;
  /** The latest usage record: its logged id, its input, and its call. */
  lastRecord: { readonly logged: Id; readonly input: number; readonly id: Id } | null = null;
  /** Of the last `token_count`. A file that continues another starts from totals that it doesn't show. */
  runningTotal: Usage | 'unseen' | null = null;
  /** The tokens of the usage records since then. */
  recorded = 0;
  /** What happened since then that explains a total which moves by more or less than the calls. */
  excuse: 'inherited total' | 'interrupted reply' | 'record outside total' | null = null;
  /** Whether the model has written something since the last call's usage. */
  awaitsUsage = false;
  /** Version 0.46 logs a call's usage before what it wrote. */
  announcedCall: Id | null = null;
  limits: Id = 0;

  /** Whether this version follows a patch with a real diff, which makes the patch's own lines needless. */
  logsDiffs = false;
  tools: RecentTools = [];
  scripts: Script[] = [];
  /** A script's commands that were still running when it ended. */
  running: Pick<ToolCallFields, 'id' | 'args'>[] = [];

  constructor(session: string) {
    this.session = session;
    this.turn = idOf(session);
  }
}
