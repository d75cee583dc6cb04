import type { AgentSettings } from './agent-settings';

const CAPABILITIES = [
  'tokens',
  'cacheSplit',
  'reasoning',
  'vendorCost',
  'toolErrors',
  'edits',
  'compactions',
  'filesRead',
  'searches',
  // Whether a tool call can be tied to the model call that issued it.
  'toolsTiedToCalls',
  // Whether the log says how a turn ended.
  'endings',
] as const;

/** What an agent's logs can tell. Analysis and display follow this, never the agent's name. */
export type Capabilities = Readonly<Record<(typeof CAPABILITIES)[number], boolean>>;

const allSetTo = (has: boolean) => Object.fromEntries(CAPABILITIES.map((name) => [name, has])) as Capabilities;
export const EVERY_CAPABILITY = allSetTo(true);
export const NO_CAPABILITY = allSetTo(false);

/** What the rest of the product may know about an agent. */
export interface AgentProfile {
  readonly id: string;
  readonly name: string;
  readonly capabilities: Capabilities;
  /** The file of standing instructions that the agent reads, relative to a project's root. */
  readonly instructionsFile: string | null;
  /** What a user types to compact a session. */
  readonly compactCommand: string | null;
  /** The tools with which it asks its user something, and waits. */
  readonly questionTools?: readonly string[];
  /** The tool with which it loads the definitions of further tools. */
  readonly toolLoader?: string;
  /** The program and arguments that resume a session, before its id. */
  readonly resumeCommand: readonly string[] | null;
  /** The agent's own settings that change its bill. */
  readonly settings?: AgentSettings;
}
