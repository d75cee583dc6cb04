// Chooses the few changes that are worth making, and says what each adds to those before it.
import type { SessionKey } from '../../model/session';
import { isMain } from './calls';
import { replayFromNow } from './habits';
import type { AgentUse, Effect, Lever, LeverValue } from './lever';
import { LEVERS } from './levers';
import { compactAt } from './levers/compact-at';
import { contextFor, entriesFor } from './settings';
import { costOf, difference, NO_SAVING, ordered, orderedParts, type Applied, type Range, type Replay } from './replay';

/** Of the selection's cost. */
const LEAST_SHARE = 0.02;
/** A change that can lose money is never proposed, but from this usual share on it is worth a hint. */
const LEAST_RISKY_SHARE = 0.1;
const HINTED_CAP = 200_000;
const MOST_SESSIONS = 20;

export interface Change {
  readonly lever: string;
  readonly agent: string;
  readonly value: LeverValue;
  /** The home folder whose settings it is for. */
  readonly home?: string;
}

export interface WeighedChange extends Change {
  readonly title: string;
  readonly givesUp: string;
  /** What it adds to the changes before it. */
  readonly saving: Range;
  /** How many sessions it changes, and those in which it usually saves most. */
  readonly sessionCount: number;
  readonly sessions: readonly { readonly key: SessionKey; readonly savingUsd: number }[];
}

/** A change that stays outside the total. */
export interface Hint extends Omit<WeighedChange, 'saving'> {
  /** On top of the plan. Null where it can't be replayed. */
  readonly saving: Range | null;
  readonly reason: string;
}

export interface AgentPlan {
  readonly changes: readonly WeighedChange[];
  readonly hints: readonly Hint[];
  /** What the sessions would have cost less, had they all been run as the latest are. It is in no saving. */
  readonly alreadySavedUsd: number;
}

export interface Option extends Applied {
  readonly value: LeverValue;
}

export function optionOf(lever: Lever, value: LeverValue, use: AgentUse): Option | null {
  const rewrite = lever.rewrite(value, use);
  return rewrite && { lever, value, rewrite };
}

/** Of a lever's values, the one with the best `low` on top of the changes made so far. */
export function bestOption(options: readonly Option[], replay: Replay, made: readonly Option[] = []) {
  const base = made.length > 0 ? replay.savingOf(made) : NO_SAVING;
  return options
    .map((option) => ({ option, saving: ordered(difference(replay.savingOf([...made, option]), base)) }))
    .sort((a, b) => b.saving.low - a.saving.low)[0];
}

/** For each lever, the best of its values that usually add this much to the changes made. The largest saving comes first. */
function largeEnough(levers: readonly Option[][], leastUsd: number, replay: Replay, made: readonly Option[]) {
  const usualUsd = (option: Option) => replay.savedIn('usual', [...made, option]) - replay.savedIn('usual', made);
  return levers
    .flatMap((options) => {
      const large = options.filter((option) => usualUsd(option) >= leastUsd);
      return bestOption(large, replay, made) ?? [];
    })
    .sort((a, b) => b.saving.usual - a.saving.usual);
}

/** Those of them that save in the bad case too. */
export const worthMaking = (
  levers: readonly Option[][],
  leastUsd: number,
  replay: Replay,
  made: readonly Option[] = [],
) => largeEnough(levers, leastUsd, replay, made).filter(({ saving }) => saving.low > 0);

export const optionsOf = (lever: Lever, values: readonly LeverValue[], use: AgentUse): Option[] =>
  values.flatMap((value) => optionOf(lever, value, use) ?? []);

function sessionsBehind(without: Effect, withIt: Effect): Pick<WeighedChange, 'sessions' | 'sessionCount'> {
  const savedIn = ({ before, after }: Effect, i: number) => before[i]!.usd - after[i]!.usd;
  const savings = new Map<SessionKey, number>();
  withIt.after.forEach(({ session }, i) => {
    const usd = savedIn(withIt, i) - savedIn(without, i);
    if (Math.abs(usd) > 1e-9) savings.set(session, (savings.get(session) ?? 0) + usd);
  });
  const sessions = [...savings].map(([key, savingUsd]) => ({ key, savingUsd }));
  sessions.sort((a, b) => b.savingUsd - a.savingUsd);
  return { sessionCount: sessions.length, sessions: sessions.slice(0, MOST_SESSIONS) };
}

function described(
  option: Option,
  made: readonly Option[],
  saving: Range,
  replay: Replay,
  use: AgentUse,
): WeighedChange {
  const { lever, value } = option;
  const [without, withIt] = [replay.effectOf(made, 'usual'), replay.effectOf([...made, option], 'usual')];
  return {
    lever: lever.name,
    agent: use.id,
    value,
    saving,
    title: lever.title(value),
    givesUp: lever.givesUp(value, { before: without.after, after: withIt.after }, use),
    ...sessionsBehind(without, withIt),
  };
}

/** Each of these changes with what it adds to those before it. Together they make the saving of all at once. */
export function weighed(options: readonly Option[], replay: Replay, use: AgentUse): WeighedChange[] {
  const totals = options.map((_, i) => replay.savingOf(options.slice(0, i + 1)));
  const savings = orderedParts(totals.map((total, i) => difference(total, totals[i - 1] ?? NO_SAVING)));
  return options.map((option, i) => described(option, options.slice(0, i), savings[i]!, replay, use));
}

function reservationAbout({ lever, value }: Option, use: AgentUse): string | null {
  const wish = lever.setting?.(value);
  const hasSetting = wish && entriesFor(wish, use.settings, contextFor(use)).length > 0;
  return lever.reservation?.(use) ?? (hasSetting ? null : 'No tested setting does this for your agent and provider.');
}

/** An agent whose compactions were never measured gets no figure, but long contexts still deserve a word. */
function capHint(use: AgentUse, leastUsd: number): Hint[] {
  const long = use.threads.filter((thread) => isMain(thread) && thread.peak > HINTED_CAP);
  const hasCap = use.settings.entries?.cap ?? use.settings.hints?.cap;
  if (use.figures || !hasCap || long.length === 0 || costOf(long) < leastUsd) return [];
  return [
    {
      lever: compactAt.name,
      agent: use.id,
      value: HINTED_CAP,
      saving: null,
      title: compactAt.title(HINTED_CAP),
      givesUp: 'The agent forgets detail at each compaction.',
      sessionCount: long.length,
      sessions: [],
      reason: "What this agent's compactions cost has not been measured, so there is no figure.",
    },
  ];
}

/** `selectedUsd` is the cost of the whole selection, over all agents. */
export function planFor(use: AgentUse, selectedUsd: number): AgentPlan {
  const replay = replayFromNow(use);
  const leastUsd = LEAST_SHARE * selectedUsd;
  const made: Option[] = [];
  const proposed = LEVERS.map((lever) => optionsOf(lever, lever.proposals?.(use) ?? [], use));
  const isReserved = (options: Option[]) => options.some((option) => reservationAbout(option, use) !== null);
  let open = proposed.filter((options) => !isReserved(options));
  for (
    let ranked = worthMaking(open, leastUsd, replay, made);
    ranked.length > 0;
    ranked = worthMaking(open, leastUsd, replay, made)
  ) {
    const [best, ...others] = ranked.map(({ option }) => option);
    made.push(best!);
    open = open.filter((options) => others.some((option) => options.includes(option)));
  }

  const hints = worthMaking(proposed.filter(isReserved), leastUsd, replay, made).map(({ option, saving }) => ({
    ...described(option, made, saving, replay, use),
    reason: reservationAbout(option, use)!,
  }));
  const leftOver = proposed.filter((options) => !isReserved(options) && !made.some((one) => options.includes(one)));
  const risky = largeEnough(leftOver, LEAST_RISKY_SHARE * selectedUsd, replay, made)
    .filter(({ saving }) => saving.low <= 0)
    .map(({ option, saving }) => ({
      ...described(option, made, saving, replay, use),
      reason: 'It usually saves much, but in the bad case it costs more. Check it afterwards.',
    }));
  return {
    changes: weighed(made, replay, use),
    hints: [...risky, ...hints, ...capHint(use, leastUsd)],
    alreadySavedUsd: costOf(use.threads) - costOf(replay.effectOf([], 'usual').before),
  };
}
