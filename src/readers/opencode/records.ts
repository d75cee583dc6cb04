// What OpenCode stores, in the terms of version 1. It comes from `JSON.parse`, so any field can be of another type.

export interface Usage {
  tokens?: {
    total?: unknown;
    input?: unknown;
    output?: unknown;
    reasoning?: unknown;
    cache?: { read?: unknown; write?: unknown };
  };
  cost?: unknown;
}

export interface FileDiff {
  file?: string;
  filePath?: string;
  /** `add` in version 1, `added` in version 2. */
  type?: string;
  status?: string;
  patch?: string;
  diff?: string;
  before?: string;
  after?: string;
}

export interface ToolState {
  status?: string;
  input?: Record<string, unknown>;
  output?: unknown;
  error?: unknown;
  attachments?: Part[];
  time?: { end?: unknown; compacted?: unknown };
  metadata?: {
    exit?: unknown;
    status?: string;
    truncated?: boolean;
    matches?: unknown;
    count?: unknown;
    exists?: boolean;
    diff?: string;
    filediff?: FileDiff;
    files?: FileDiff[];
    sessionId?: unknown;
    sessionID?: unknown;
  };
}

export interface Part extends Usage {
  type?: string;
  text?: unknown;
  /** Injected by OpenCode. */
  synthetic?: boolean;
  /** Shown, and kept from the model. */
  ignored?: boolean;
  tool?: unknown;
  callID?: unknown;
  state?: ToolState;
  reason?: unknown;
  auto?: boolean;
  mime?: unknown;
  url?: unknown;
  source?: { path?: unknown };
  prompt?: unknown;
  command?: unknown;
}

export interface Info extends Usage {
  /** `user` or `assistant`; in version 2, any type of row. */
  role?: string;
  time?: { created?: unknown; completed?: unknown };
  modelID?: unknown;
  providerID?: unknown;
  variant?: unknown;
  finish?: unknown;
  /** True on the reply that compacts a session. */
  summary?: unknown;
  error?: { name?: unknown; data?: { message?: unknown } };
  /** How a turn ended, on an `idle` row. */
  outcome?: unknown;
  /** Version 2 always counts reasoning apart from output. */
  reasoningApart?: boolean;
}

export interface Message {
  readonly id: string;
  readonly createdAt: number;
  readonly position: number | null;
  readonly info: Info;
  readonly parts: readonly Part[];
}

/** One of OpenCode's sessions: a session's main thread or, with a `parent`, a subagent. */
export interface Conversation {
  readonly id: string;
  /** The session at the top of its chain of parents. */
  readonly root: string;
  readonly cwd: string | null;
  readonly repository: string | null;
  readonly title: string | null;
  readonly version: string | null;
  readonly createdAt: number;
  /** Messages older than this are a fork's copies. Zero in a session that is no fork. */
  readonly copiedBefore: number;
  /** When its first message was made. */
  readonly openedAt: number | null;
  readonly forkedFrom: string | null;
}

export const countOf = (value: unknown): number | undefined =>
  typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : undefined;
