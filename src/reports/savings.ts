// The plan's sentences. Subscribers don't pay these dollars, so the share comes first.
import type { Range } from '../analysis/savings/replay';
import type { CheckedChange } from '../queries/savings/applied';
import type { SettingView } from '../queries/savings/apply';
import type { Savings } from '../queries/savings/plan';
import { formatPercent, formatUsd, plural } from '../format/units';

export const ESTIMATE_NOTE =
  'Savings are estimates, from replaying your own calls. No replay measures the quality of the work.';

export const NEW_SESSIONS_NOTE = 'A changed setting holds for new sessions.';

const span = (low: string, high: string) => (low === high ? '' : ` (${low} to ${high})`);

export const signedPercent = (share: number) => formatPercent(share).replace('-', '−');

/** `$410.00 ($280.00 to $455.00)` */
export const formatUsdRange = ({ low, usual, high }: Range): string =>
  formatUsd(usual) + span(formatUsd(low), formatUsd(high));

/** The parts of `about 28% less (19% to 31%), saving $410.00`. Null where it makes no difference. */
export function savingParts({ low, usual, high }: Range, costUsd: number) {
  if (low === 0 && high === 0) return null;
  const isLoss = usual < 0;
  const [least, most] = (isLoss ? [-high, -low] : [low, high]).map((usd) => signedPercent(usd / costUsd));
  return {
    share: formatPercent(Math.abs(usual) / costUsd),
    direction: isLoss ? 'more' : 'less',
    range: least === most ? null : `${least} to ${most}`,
    usd: formatUsd(Math.abs(usual)),
  };
}

/** `about 28% less (19% to 31%), saving $410.00` */
export function formatSaving(saving: Range | null, costUsd: number | null): string {
  if (!saving || !costUsd) return 'no figure';
  const parts = savingParts(saving, costUsd);
  if (!parts) return 'no difference';
  const { share, direction, range, usd } = parts;
  return `about ${share} ${direction}${range ? ` (${range})` : ''}, ${direction === 'less' ? 'saving' : 'adding'} ${usd}`;
}

export const formatChangeCount = (count: number): string => (count === 1 ? 'this change' : `these ${count} changes`);

export const noChangeSentence = ({ hints }: Pick<Savings, 'hints'>): string =>
  hints.some(({ saving }) => saving && saving.low <= 0)
    ? 'No change is sure to save money.'
    : 'No setting is worth changing.';

export function savingsHeadline({ costUsd, saving, changes, hints, isTrial }: Savings): string {
  if (costUsd === null) return 'There are no priced calls to replay.';
  const cost = `${formatUsd(costUsd)} at API prices`;
  if (changes.length === 0)
    return isTrial
      ? `That applies to none of these sessions, which cost ${cost}.`
      : `${noChangeSentence({ hints })} These sessions cost ${cost}.`;
  if (saving.low === 0 && saving.high === 0) return `That would have made no difference to the ${cost}.`;
  const link = saving.usual < 0 ? 'to' : 'of';
  return `With ${formatChangeCount(changes.length)}, you would have paid ${formatSaving(saving, costUsd)} ${link} ${cost}.`;
}

export const leftOutNote = ({ leftOut: { calls } }: Savings): string | null =>
  calls > 0
    ? `${plural(calls, 'call is', 'calls are')} left out, for want of a listed price or of logged tokens.`
    : null;

export const alreadySavedNote = ({ alreadySavedUsd, costUsd }: Savings): string | null =>
  costUsd && alreadySavedUsd >= 0.01 * costUsd
    ? `Your older sessions would have cost ${formatUsd(alreadySavedUsd)} less with the settings and models that you use now. No saving here counts that again.`
    : null;

/** How to make a change by hand: the user's own file, what to put there, and what would overrule it. */
export function settingLines(setting: SettingView | null): string[] {
  const target = setting?.targets[0];
  if (!target) return setting?.hint ? [setting.hint] : [];
  const { path, syntax, lines, isSet, note, warnings } = target;
  const place = syntax === 'toml' && !lines[0]!.startsWith('[') ? `${path}, above its first [table]` : path;
  return [
    `${isSet ? 'Already set in' : 'In'} ${place}:`,
    ...lines.map((line) => `  ${line}`),
    ...(note ? [note] : []),
    ...warnings,
  ];
}

/** Whether new sessions follow an applied change, and what it has saved. */
export function checkSentence({ check, isLoss }: Pick<CheckedChange, 'check' | 'isLoss'>): string {
  if (!check) return "What it saves can't be replayed.";
  const { sessions, following, ignoring, saving } = check;
  if (sessions === 0) return 'No session has begun since.';
  const since = plural(sessions, 'new session');
  if (following + ignoring === 0) return `Nothing in ${since} shows yet whether it is in force.`;
  const status = `Of ${since}, ${plural(following, 'follows', 'follow')} it${ignoring > 0 ? ` and ${plural(ignoring, 'does', 'do')} not` : ''}.`;
  if (following === 0) return status;
  if (!saving) return `${status} The logs can't tell what it has saved.`;
  return isLoss
    ? `${status} So far it has cost about ${formatUsd(-saving.usual)} more than it saved.`
    : `${status} So far it has saved about ${formatUsdRange(saving)}.`;
}
