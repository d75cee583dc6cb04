import type { LogPosition } from './session';

export type Severity = 'high' | 'medium' | 'low';

/** What a user can do about a finding. Nothing happens until they click. */
export type Action =
  | { readonly type: 'open-file'; readonly label: string; readonly path: string }
  | { readonly type: 'copy'; readonly label: string; readonly text: string }
  /** Proposes a line for the agent's instructions file, whose `file` is relative to the project. */
  | { readonly type: 'add-instruction'; readonly label: string; readonly file: string; readonly line: string };

/** Why a finding is not shown until the user asks for it. It counts in every figure all the same. */
export type Folded = 'small' | 'no-action' | 'dismissed' | 'muted';

export const isSetAside = (folded: Folded | null): boolean => folded === 'dismissed' || folded === 'muted';

/** A place in a log that proves a finding. */
export interface Evidence extends LogPosition {
  readonly label: string;
}

/** The part of a finding that its detector writes. */
export interface Observation {
  /** What it is about: a tool, a command or a file. */
  readonly subject: string;
  /** One plain sentence. */
  readonly message: string;
  readonly tokens: number | null;
  /** The index, in its thread, of the call at which it shows. */
  readonly call: number | null;
  readonly time: number;
  readonly evidence: readonly Evidence[];
  readonly action: Action;
}

/** Queries and views take `Finding` from analysis/, where the kinds are known. */
export interface FindingOf<Kind extends string> extends Observation {
  /** The same for as long as the log says the same. */
  readonly id: string;
  readonly kind: Kind;
  /** Waste claims dollars. Advice shows what something cost, and is never called savings. */
  readonly category: 'waste' | 'advice';
  readonly sessionId: string;
  readonly agent: string;
  /** Empty for the main thread. */
  readonly thread: string;
  readonly model: string;
  readonly severity: Severity;
  /** What lists group by, after the kind. Findings with one cause have one remedy. Empty if the kind has only one. */
  readonly cause: string;
  /** Null for one that is shown. Detectors know only of `small` and `no-action`. */
  readonly folded: Folded | null;
  readonly costUsd: number | null;
  /** The part of `costUsd` that no other finding of the session has claimed, so that it can be added up. */
  readonly wasteUsd: number | null;
  /** A kind's own fields, such as a retry loop's `attempts`. */
  readonly [field: string]: unknown;
}

/** What one row of a list of findings stands for. */
export type CauseOf<Kind extends string> = Pick<FindingOf<Kind>, 'kind' | 'category' | 'cause'>;

export const causeKey = ({ kind, category, cause }: CauseOf<string>): string => `${kind} ${category} ${cause}`;

/** Whether this very line, in this instructions file, is what a finding proposes. */
export const proposes = ({ action }: Observation, { file, line }: { file: string; line: string }): boolean =>
  action.type === 'add-instruction' && action.file === file && action.line === line;
