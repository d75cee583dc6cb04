// What a reader says about its agent's own settings: where they are, which keys change the bill, and how it compacts.

/** The keys that lead to a setting, from the top of its file. */
export type KeyPath = readonly string[];

/** One change to a settings file. */
export type SettingEntry =
  /** Without a `value`, the key is removed. */
  | { readonly path: KeyPath; readonly value?: unknown }
  /** An item of the list at `path`. */
  | { readonly path: KeyPath; readonly item: unknown; readonly isListed: boolean };

/** Undefined where nothing is set. */
export type SettingLookup = (...path: string[]) => unknown;

export type Variables = Readonly<Record<string, string | undefined>>;

export interface SettingsFile {
  readonly scope: 'user' | 'project' | 'local';
  /** The names that the agent takes for it. The first that exists is the file, or else the last. */
  readonly paths: readonly string[];
  /** `json` allows no comments, and `jsonc` does. */
  readonly syntax: 'json' | 'jsonc' | 'toml';
  /** A condition on which the agent reads it, as a sentence. */
  readonly caveat?: string;
}

/** Something that every call carries, whether it is used or not. */
export interface Offer {
  readonly kind: 'tool' | 'server' | 'skill' | 'plugin';
  readonly name: string;
}

/** What each setting takes, in terms that hold for every agent. */
export interface SettingValues {
  /** The size of context at which the agent compacts. */
  cap: number;
  model: string;
  subagentModel: string;
  standardTier: null;
  cacheLife: '5m' | '1h';
  turnOff: readonly Offer[];
  /** In tokens. */
  outputCap: number;
  effort: string;
}

export type AgentSettingName = keyof SettingValues;

export interface SettingContext {
  /** The file that is to be changed. */
  readonly inFile: SettingLookup;
  /** All of the agent's files, the strongest first. */
  readonly inAnyFile: SettingLookup;
  /** What main threads now run on. */
  readonly model: string | null;
  readonly provider: string | null;
  /** The types of subagent that a subagent model is for. */
  readonly roles: readonly string[];
}

/** What one compaction leaves and costs, in tokens. */
export interface CompactionFigures {
  /** The context afterwards, above the thread's start. */
  readonly kept: number;
  /** The part of the thread's start that the next call pays for afresh. */
  readonly startRewritten: number;
  readonly summary: number;
  /** Calls that only fetch what was forgotten. */
  readonly extraCalls: number;
}

/** The three cases of a range, named after the saving that they usually give. */
export type Scenario = 'low' | 'usual' | 'high';

interface ModelInUse {
  readonly model: string | null;
  /** The agent's version. */
  readonly version: string | null;
  /** The logged context window, else the catalog's. */
  readonly window: number | null;
  /** The largest context that it was seen to reach. */
  readonly peak: number;
}

export interface CompactionRule {
  readonly figures: Readonly<Record<Scenario, CompactionFigures>>;
  /** Whether the latest reply and its results stay in the context, instead of going into the summary. */
  readonly keepsLastRound: boolean;
  /** Where it compacts with no cap set. Null if that is unknown. */
  defaultCap(inUse: ModelInUse): number | null;
  /** Where the user's settings make it compact. `files` has the strongest first. */
  configuredCap(files: readonly SettingLookup[], variables: Variables, model: string | null): number | null;
}

export interface AgentSettings {
  /** The weakest first. A project's files only with a `project`. */
  files?(home: { readonly path: string; readonly env: Variables }, project: string | null): SettingsFile[];
  /** Only settings that were tried with the real agent. No entries means that it would not take this value. */
  readonly entries?: {
    readonly [Name in AgentSettingName]?: (value: SettingValues[Name], context: SettingContext) => SettingEntry[];
  };
  /** Why a file gets another value than the one that the user chose. */
  readonly notes?: Partial<Record<AgentSettingName, string>>;
  /** Environment variables that overrule a setting in any file. */
  readonly variables?: Partial<Record<AgentSettingName, readonly string[]>>;
  /** The key under which its files can set such variables. */
  readonly variablesKey?: string;
  /** Where to look, for settings that were not tried or that no file holds. */
  readonly hints?: Partial<Record<AgentSettingName, string>>;
  /** Only where its compactions were measured. */
  readonly compaction?: CompactionRule;
  /** Types of subagent that ignore the subagent model. */
  readonly fixedRoles?: readonly string[];
}

/** Looks in several files, of which the strongest comes first. */
export const strongestOf =
  (files: readonly SettingLookup[]): SettingLookup =>
  (...path) =>
    files.map((file) => file(...path)).find((value) => value !== undefined);

/** For asking a reader which keys a setting has, whatever its value. */
export const contextOfFiles = (files: readonly SettingLookup[], roles: readonly string[] = []): SettingContext => ({
  inFile: files.at(-1) ?? (() => undefined),
  inAnyFile: strongestOf(files),
  model: '',
  provider: '',
  roles,
});
