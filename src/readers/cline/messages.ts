// The files of the sessions layout, as far as they are read.

export interface Message {
  id?: string;
  role?: string;
  ts?: number;
  content?: unknown;
  modelInfo?: { id?: string; provider?: string };
  /** `inputTokens` includes the cache here. */
  metrics?: Partial<Record<'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'cacheWriteTokens' | 'cost', number>>;
  /** `userRunSpan` is how many prompts a message stands for: none if it is Cline's own reminder. */
  metadata?: {
    kind?: string;
    displayRole?: string;
    displayOnly?: boolean;
    userRunSpan?: number;
    tokensBefore?: number;
  };
}

export interface Messages {
  agent?: string;
  system_prompt?: string;
  messages?: Message[];
}

export interface SessionManifest {
  started_at?: string;
  cwd?: string;
  workspace_root?: string;
  interactive?: boolean;
  metadata?: {
    title?: string;
    fork?: { forkedFromSessionId?: string; forkedAt?: string };
    /** On a session that began in another agent. */
    importedFrom?: { importedAt?: string };
    legacyTask?: unknown;
    migratedFromLegacyTask?: unknown;
  };
}

export interface Compaction {
  /** How many of the thread's messages it stands for. */
  source_message_count?: number;
  messages?: Message[];
}
