import type {
  AgentSettingName,
  AgentSettings,
  CompactionFigures,
  Scenario,
  SettingLookup,
  SettingValues,
  Variables,
} from '../../model/agent-settings';
import type { SessionKey } from '../../model/session';
import type { SizedOffer } from '../../model/trace';
import type { Prices, ReplayThread } from './calls';

/** All that levers know of how one agent is used. */
export interface AgentUse {
  readonly id: string;
  readonly settings: AgentSettings;
  /** Of the selected sessions. */
  readonly threads: readonly ReplayThread[];
  /** Of the latest sessions, whatever dates are selected: how the user works now. Newest first. */
  readonly latest: readonly ReplayThread[];
  /** The agent's settings files, the strongest first. */
  readonly files: readonly SettingLookup[];
  readonly variables: Variables;
  readonly prices: Prices;
  /** Null for an agent whose compactions were never measured. */
  readonly figures: Readonly<Record<Scenario, CompactionFigures>> | null;
  readonly unused: readonly SizedOffer[];
  bytesPerToken(model: string): number | null;
  /** It reads those projects' settings files. */
  projectChanges(): readonly ProjectChange[];
}

export type LeverValue = number | string | readonly string[] | null;

/** A change that holds in one project only, and the sessions that it would have governed. */
export interface ProjectChange {
  readonly lever: string;
  readonly value: LeverValue;
  readonly sessions: ReadonlySet<SessionKey>;
}

/** What a lever at one value does to a thread. */
export interface Rewrite {
  /** Returns the same thread where it changes nothing. */
  apply(thread: ReplayThread, scenario: Scenario): ReplayThread;
  /** It gives one figure, whatever the scenario. */
  readonly isExact?: boolean;
  /** What to do to both sides of the comparison first, so that it is fair. */
  readonly level?: Rewrite;
}

/** A setting and its value. */
export type SettingWish = { [Name in AgentSettingName]: { name: Name; value: SettingValues[Name] } }[AgentSettingName];

/** The threads of a replay, without and with a change. */
export interface Effect {
  readonly before: readonly ReplayThread[];
  readonly after: readonly ReplayThread[];
}

export interface Lever<Value extends LeverValue = LeverValue> {
  readonly name: string;
  readonly label: string;
  /** What a user may type as its value, for messages. A lever that is only on or off has neither this nor `parse`. */
  readonly takes?: string;
  /** Undefined if the text is no such value. */
  parse?(text: string, prices: Prices): Value | undefined;
  /** The values worth trying on this history. */
  choices(use: AgentUse): Value[];
  /** Null where it can't be replayed for this agent. */
  rewrite(value: Value, use: AgentUse): Rewrite | null;
  title(value: Value): string;
  /** One sentence. */
  givesUp(value: Value, effect: Effect, use: AgentUse): string;
  setting?(value: Value): SettingWish | null;

  /** The values that the plan weighs. Without it, only the user chooses this lever. */
  proposals?(use: AgentUse): Value[];
  /** Why its saving stays outside the plan's total, if it does. */
  reservation?(use: AgentUse): string | null;
  /** Brings older sessions in line with how the user works now. A change of this lever takes its place. */
  current?(use: AgentUse): Rewrite | null;
  /** A change of this lever comes on top of `current` instead. */
  readonly addsToCurrent?: boolean;

  /** Whether a thread shows that the change is in force. Null if it can't tell. */
  follows?(value: Value, thread: ReplayThread, use: AgentUse): boolean | null;
  /** What `reverse` will need to know of the time before the change. */
  previous?(value: Value, use: AgentUse): LeverValue;
  /** Replays later threads as if the change had not been made. */
  reverse?(value: Value, previous: LeverValue, use: AgentUse): Rewrite | null;
}

/** `200000`, `200,000` or `200k` */
export function parseTokens(text: string): number | undefined {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(text.toLowerCase().replace(/[,_](?=\d{3})/g, '')) ?? [];
  const tokens = Number((Number(digits) * (unit === 'm' ? 1e6 : unit === 'k' ? 1e3 : 1)).toFixed(3));
  return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : undefined;
}
