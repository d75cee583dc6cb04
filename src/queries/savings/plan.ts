// The plan, and replays of levers that the user picks.
import { effortCosts } from '../../analysis/savings/effort';
import { replayFromNow } from '../../analysis/savings/habits';
import type { Lever, LeverValue } from '../../analysis/savings/lever';
import { leverNamed, LEVERS } from '../../analysis/savings/levers';
import { CAPS, compactAt } from '../../analysis/savings/levers/compact-at';
import { mainStepNow } from '../../analysis/savings/models';
import {
  bestOption,
  optionsOf,
  planFor,
  weighed,
  type Hint,
  type Option,
  type WeighedChange,
} from '../../analysis/savings/plan';
import { ordered, Replay, sumOfRanges, type Range } from '../../analysis/savings/replay';
import type { Day } from '../../model/calendar';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import { RequestError } from '../../model/request-error';
import { select, type Selection } from '../selection';
import { totalsOf } from '../totals';
import { settingView, type SettingView } from './apply';
import { pricesOf, usesIn, type Scope, type Use } from './use';

const EFFORT_LEVELS = ['low', 'medium', 'high', 'xhigh'];

interface Shown {
  readonly agentName: string;
  readonly home?: string;
  /** Null for a habit, and where nothing is known of the agent's setting. */
  readonly setting: SettingView | null;
  readonly sessions: readonly (WeighedChange['sessions'][number] & { readonly title: string | null })[];
}

export type SuggestedChange = Omit<WeighedChange, 'sessions'> & Shown;
export type SuggestedHint = Omit<Hint, 'sessions'> & Shown;

export interface Savings {
  readonly since: Day | null;
  readonly until: Day | null;
  /** What the selection cost, as it was recorded. */
  readonly costUsd: number | null;
  /** The sum of the changes' savings. */
  readonly saving: Range;
  readonly changes: readonly SuggestedChange[];
  readonly hints: readonly SuggestedHint[];
  /** Whether the user picked the levers. */
  readonly isTrial: boolean;
  /** What the user's present settings and habits would have saved on the older sessions. It is not in `saving`. */
  readonly alreadySavedUsd: number;
  /** Calls that no lever changes, since they have no listed price or only some of their tokens. */
  readonly leftOut: { readonly calls: number; readonly costUsd: number };
  /** Settings files that can't be parsed, as sentences. */
  readonly problems: readonly string[];
}

/** A teammate's settings are not the user's to change. */
const ownScope = ({ filter = {}, folder }: Scope): Required<Pick<Scope, 'filter'>> & Scope => ({
  folder,
  filter: { ...filter, own: filter.own ?? filter.person === undefined },
});

/** The last 30 days, unless dates are given. */
function recentScope(request: Scope) {
  const { filter, folder } = ownScope(request);
  return { folder, filter: filter.until === undefined ? { ...filter, since: filter.since ?? '30d' } : filter };
}

function shown<T extends Pick<Hint, 'lever' | 'value' | 'sessions'>>(
  history: History,
  change: T,
  use: Use,
): Omit<T, 'sessions'> & Shown {
  const wish = leverNamed(change.lever)!.setting?.(change.value);
  const sessions = change.sessions.map((session) => {
    const { columns, at } = history.rollups.get(session.key)!;
    return { ...session, title: columns.row.title.at(at) };
  });
  const setting = wish ? settingView(wish, use) : null;
  return { ...change, sessions, agentName: history.agentName(use.id), home: use.home?.path, setting };
}

/** The largest first, but each agent's in their order, since each saving is on top of those before it. */
function merged(byAgent: readonly (readonly SuggestedChange[])[]): SuggestedChange[] {
  const ranked = byAgent.flatMap((changes) =>
    changes.map((change, i) => ({
      change,
      rank: Math.min(...changes.slice(0, i + 1).map(({ saving }) => saving.usual)),
    })),
  );
  return ranked.sort((a, b) => b.rank - a.rank).map(({ change }) => change);
}

function summed({ since, until, sessions }: Selection, uses: readonly Use[], changes: readonly SuggestedChange[]) {
  const threads = uses.flatMap((use) => use.threads);
  return {
    since,
    until,
    costUsd: totalsOf(sessions).costUsd,
    saving: sumOfRanges(changes.map(({ saving }) => saving)),
    changes,
    leftOut: {
      calls: sumOf(threads, ({ leftOut }) => leftOut.calls) ?? 0,
      costUsd: sumOf(threads, ({ leftOut }) => leftOut.usd) ?? 0,
    },
    problems: uses.flatMap(({ openFiles }) => openFiles.flatMap(({ problem }) => problem ?? [])),
  };
}

export type AgentEffort = ReturnType<typeof effortOf>[number];

function effortOf(history: History, use: Use) {
  const levels = effortCosts(use.threads);
  if (levels.every(({ level }) => level === null)) return [];
  // One level below that of the latest sessions. To apply it, the lever is `effort`.
  const value = EFFORT_LEVELS[EFFORT_LEVELS.indexOf(mainStepNow(use)?.setup.effort ?? '') - 1];
  const setting = value === undefined ? null : settingView({ name: 'effort', value }, use);
  return [
    {
      agent: use.id,
      agentName: history.agentName(use.id),
      home: use.home?.path,
      levels,
      lower: setting && { value: value!, setting },
    },
  ];
}

export interface SavingsPlan extends Savings {
  readonly effort: readonly AgentEffort[];
}

/** The few changes worth making, measured from how the user works now. */
export function savingsPlan(history: History, request: Scope): SavingsPlan {
  const scope = recentScope(request);
  const selection = select(history, scope.filter);
  const uses = usesIn(history, selection, scope);
  const costUsd = totalsOf(selection.sessions).costUsd ?? 0;
  const plans = uses.map((use) => ({ use, ...planFor(use, costUsd) }));
  const changes = plans.map((plan) => plan.changes.map((change) => shown(history, change, plan.use)));
  return {
    ...summed(selection, uses, merged(changes)),
    hints: plans.flatMap(({ hints, use }) => hints.map((hint) => shown(history, hint, use))),
    isTrial: false,
    alreadySavedUsd: sumOf(plans, ({ alreadySavedUsd }) => alreadySavedUsd) ?? 0,
    effort: uses.flatMap((use) => effortOf(history, use)),
  };
}

/** `compact-at=200k`, or with an agent for that agent alone. With no value, the best of the lever's choices. */
export type LeverPick = string | { readonly lever: string; readonly agent?: string; readonly value?: LeverValue };

interface Picked {
  readonly lever: Lever;
  readonly agent: string | undefined;
  readonly value: LeverValue | undefined;
}

/** Values are checked as text, whoever gives them. */
export function checkedPick(history: History, pick: LeverPick): Picked {
  const [name = '', ...rest] = typeof pick === 'string' ? pick.split('=') : [pick.lever, ...[pick.value ?? []].flat()];
  const lever = leverNamed(String(name).trim());
  if (!lever) throw new RequestError(`"${name}" is no lever. They are ${LEVERS.map((one) => one.name).join(', ')}.`);
  const text = rest.join(typeof pick === 'string' ? '=' : ',').trim();
  const value = rest.length === 0 ? undefined : lever.parse?.(text, pricesOf(history));
  if (rest.length > 0 && value === undefined)
    throw new RequestError(`${lever.name} takes ${lever.takes ?? 'no value'}, not "${text}".`);
  return { lever, value, agent: typeof pick === 'string' ? undefined : pick.agent };
}

export function pickedOptions(picks: readonly Picked[], use: Use, replay: Replay): Option[] {
  const options: Option[] = [];
  for (const { lever, value } of picks.filter(({ agent = use.id }) => agent === use.id)) {
    if (options.some((option) => option.lever === lever)) throw new RequestError(`${lever.name} is given twice.`);
    const best = bestOption(optionsOf(lever, value === undefined ? lever.choices(use) : [value], use), replay, options);
    if (best) options.push(best.option);
  }
  return options;
}

export interface TrialRequest extends Scope {
  readonly levers: readonly LeverPick[];
  /** With `now`, it measures as the plan does, and over the plan's days. By default, from what was recorded. */
  readonly from?: 'recorded' | 'now';
}

const scopeFor = (request: Omit<TrialRequest, 'levers'>) => (request.from === 'now' ? recentScope : ownScope)(request);

const replayFor = (use: Use, { from }: Omit<TrialRequest, 'levers'>) =>
  from === 'now' ? replayFromNow(use) : new Replay(use.threads);

/** Just these levers, together. A lever that can't be replayed for an agent gives no change for it. */
export function trySavings(history: History, request: TrialRequest): Savings {
  const picks = request.levers.map((pick) => checkedPick(history, pick));
  const scope = scopeFor(request);
  const selection = select(history, scope.filter);
  const uses = usesIn(history, selection, scope);
  const changes = uses.flatMap((use) => {
    const replay = replayFor(use, request);
    return weighed(pickedOptions(picks, use, replay), replay, use).map((change) => shown(history, change, use));
  });
  return { ...summed(selection, uses, changes), hints: [], isTrial: true, alreadySavedUsd: 0 };
}

export type AgentLevers = ReturnType<typeof savingsLevers>[number];

/** What the controls of the Savings tab offer, and the saving against the cap. */
export function savingsLevers(history: History, request: Omit<TrialRequest, 'levers'>) {
  const scope = scopeFor(request);
  return usesIn(history, select(history, scope.filter), scope).map((use) => {
    const replay = replayFor(use, request);
    const levers = LEVERS.map((lever) => ({
      lever: lever.name,
      label: lever.label,
      /** A switch has the one value null. */
      values: optionsOf(lever, lever.choices(use), use).map(({ value }) => value),
      /** Why the plan would keep its saving outside the total, if it would. */
      reservation: lever.reservation?.(use) ?? null,
    }));
    return {
      agent: use.id,
      agentName: history.agentName(use.id),
      /** Those that can be replayed on its sessions. */
      levers: levers.filter(({ values }) => values.length > 0),
      /** For the chart, by rising cap. Empty for an agent whose compactions were never measured. */
      byCap: optionsOf(compactAt, CAPS, use).map((option) => ({
        cap: option.value as number,
        saving: ordered(replay.savingOf([option])),
      })),
    };
  });
}
