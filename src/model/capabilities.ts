/** What an agent's logs can tell. Analysis and display follow this, never the agent's name. */
export interface Capabilities {
  readonly tokens: boolean;
  readonly cacheSplit: boolean;
  readonly reasoning: boolean;
  readonly vendorCost: boolean;
  readonly toolErrors: boolean;
  readonly edits: boolean;
  readonly compactions: boolean;
  readonly filesRead: boolean;
  readonly searches: boolean;
  /** Whether a tool call can be tied to the model call that issued it. */
  readonly toolsTiedToCalls: boolean;
  /** Whether the log says how a turn ended. */
  readonly endings: boolean;
}

export const EVERY_CAPABILITY: Capabilities = {
  tokens: true,
  cacheSplit: true,
  reasoning: true,
  vendorCost: true,
  toolErrors: true,
  edits: true,
  compactions: true,
  filesRead: true,
  searches: true,
  toolsTiedToCalls: true,
  endings: true,
};

/** What the rest of the product may know about an agent. */
export interface AgentProfile {
  readonly id: string;
  readonly name: string;
  readonly capabilities: Capabilities;
  /** The file of standing instructions that the agent reads, relative to a project's root. */
  readonly instructionsFile: string | null;
  /** What a user types to compact a session. */
  readonly compactCommand: string | null;
  /** The program and arguments that resume a session, before its id. */
  readonly resumeCommand: readonly string[] | null;
}
