import type { Sieve } from '../io/sieve';
import type { AgentProfile } from '../model/capabilities';
import type { Fact, FactSink, Id, LimitFact } from '../model/facts';
import type { Passage } from '../model/passage';
import type { Recipes } from './shared/recipes';

export interface Override {
  readonly variable: string;
  readonly folder: string;
}

/** A home folder, and what else says where agents keep their logs. */
export interface Home {
  readonly path: string;
  /** Empty for any home but the user's own, whose overrides say nothing about another. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** What such overrides were in other processes: an editor is often started without the terminal's. */
  readonly seenOverrides?: readonly Override[];
  /** The running editor's `User` folder. Only for the user's own home. */
  readonly editorUserFolder?: string;
}

/** A folder to search, or a single file. `names` are the steps from it: none for the root itself. */
export interface Root {
  readonly path: string;
  /** Whether to look inside a subfolder. */
  readonly enters: (names: readonly string[]) => boolean;
  /** The name of a file's format, if it is a source. */
  readonly formatOf: (names: readonly string[]) => string | undefined;
  /** Files whose change is a change of a source too, such as a database's `-wal`. */
  readonly companions?: (path: string) => string[];
  /** An unusual place, which lists of the folders searched leave out unless it exists. */
  readonly rare?: boolean;
}

export interface ReadOutcome {
  /** JSON with no conversation text: the next read gets it back. */
  readonly cursor: unknown;
  /** Whether the read began at the source's start. Facts that were there before and aren't now are kept. */
  readonly fromStart: boolean;
  /** In this read: malformed lines or rows, and records by their unknown types. */
  readonly skipped: number;
  readonly unknown: Readonly<Record<string, number>>;
}

/** One of several sets of a source's sessions, which together hold each once. */
export interface Share {
  readonly index: number;
  readonly count: number;
}

/** A source can't be read as it is, so there is no use in trying again before it changes. */
export class BrokenSource extends Error {}

/** One kind of file that an agent writes. */
export interface Format {
  /** Turns what is new since `cursor` (null at first) into facts. If it throws, nothing is kept and it is retried. */
  read(path: string, cursor: unknown, facts: FactSink, share?: Share): ReadOutcome | Promise<ReadOutcome>;
  /** Whether nothing has left the source since the read that gave `cursor`. Without this, that is never certain. */
  stillHolds?(path: string, cursor: unknown, isUnchanged: boolean): boolean;
  /** The readable text at each of these facts' positions. */
  quote?(path: string, positions: readonly number[]): Passage[][] | Promise<Passage[][]>;
  /** Quotes each record whose bytes pass the sieve. Without this, a search quotes all that the facts point to. */
  sift?(path: string, sieve: Sieve, visit: (position: number, passages: Passage[]) => void): void;
  lineNumber?(path: string, position: number): number;
}

/** A session's facts from all of its sources, each thing once, each source in its own order. */
export interface SessionFacts {
  readonly id: string;
  readonly home: string;
  facts: Fact[];
}

/** What `doctor` found of an agent. */
export interface FoundLogs {
  readonly homes: readonly Home[];
  readonly sources: readonly { readonly path: string; readonly format: string; readonly modifiedAt: number }[];
  readonly now: number;
}

/** How an agent's logs are parsed. A query that finds nothing new never loads it. */
export interface Parser {
  readonly formats: Readonly<Record<string, Format>>;
  /**
   * The agent's own part of assembly, before the shared one: choosing among several accounts of one fact, and
   * whatever needs a later line. It gets the sessions that share calls, prompts or a link, and may change their facts.
   * `forgotten` has the ids that they share with sessions that history has forgotten.
   */
  refine?(family: SessionFacts[], forgotten?: ReadonlySet<Id>): SessionFacts[];
  /** What is missing or off, and how to turn it on. */
  advise?(found: FoundLogs): string[];
}

/** What an agent passes to the command that draws its status line. */
export interface StatusLineInput {
  readonly session: string;
  readonly contextPercent: number | null;
  readonly readings: (Pick<LimitFact, 'time' | 'name' | 'windowMinutes' | 'usedPercent' | 'resetsAt' | 'plan'> & {
    leftUsd?: number;
  })[];
}

/** How an agent can start Turnmeter's status line and MCP server. */
export interface TurnmeterCommands {
  readonly statusLine: string;
  readonly mcpServer: { readonly command: string; readonly args: readonly string[] };
}

export interface Reader extends AgentProfile {
  /** Raise it when the facts change. Logs are then read again, and the new facts take the place of the old. */
  readonly version: number;
  /** Whether its vendor bills in credits, of which a plan includes some each month. */
  readonly billsCredits?: boolean;
  /** After how long the agent deletes its logs, by default. */
  readonly keepsLogsDays?: number;
  /** A format whose first read can be split into shares. Its cursor must be a record: each share gives some entries. */
  readonly divisibleFormat?: string;
  readonly recipes?: Recipes;
  /** Globs of the instruction files that it reads besides `instructionsFile`, and of those that list MCP servers. */
  readonly moreInstructionFiles?: readonly string[];
  readonly mcpFiles?: readonly string[];
  /** The environment variables that give its logs another folder. */
  readonly folderVariables?: readonly string[];
  /** Where in a repository it keeps worktrees. */
  readonly worktreesFolder?: string;
  /** Text for the user to copy into the agent's settings. */
  setupSnippets?(commands: TurnmeterCommands): { label: string; detail: string; text: string }[];
  /** Null if the text is not what this agent passes. */
  parseStatusLine?(text: string, now: number): StatusLineInput | null;
  roots(home: Home): Root[];
  load(): Promise<Parser>;
}
