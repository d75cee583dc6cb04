// Each unit is formatted here and nowhere else, so that all views agree. Rounding happens only here.
import { type Cost, type Gaps, isLowerBound } from '../model/cost';
import { baseName } from '../model/paths';
import type { Mismatch } from '../model/session';

export const UNKNOWN = '—';

export const NO_CALLS = 'No calls.';

export const API_PRICES_NOTE = 'Dollars are API prices. A subscription bills differently.';

const grouped = (digits: string) => digits.replace(/\B(?=(\d{3})+(?!\d))/g, ',');

export const formatCount = (count: number | null): string =>
  count === null ? UNKNOWN : grouped(Math.round(count).toString());

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export function formatUsd(usd: number | null): string {
  if (usd === null) return UNKNOWN;
  if (usd < 0) return `−${formatUsd(-usd)}`;
  if (usd > 0 && usd < 0.0005) return '<$0.001';
  return usd > 0 && usd < 0.0095 ? `$${usd.toFixed(3)}` : `$${grouped(usd.toFixed(2))}`;
}

/** `20`, `0.25` or `$20`, as a user types it. Null for anything else. */
export function parseNumber(text: string): number | null {
  const digits = text.trim().replace(/^\$/, '');
  return /^(?:\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : null;
}

/** A sum above zero, also with commas between its thousands. Any other comma may be a decimal one, and is refused. */
export function parseSum(text: string): number | null {
  const isGrouped = /^\$?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$/.test(text.trim());
  return parseNumber(isGrouped ? text.replaceAll(',', '') : text) || null;
}

/** Marks any figure that rests on a sum: `≥` for a lower bound, and `~` where an agent's own total differs. */
export const marked = (gaps: Gaps, figure: string): string =>
  figure === UNKNOWN ? figure : (isLowerBound(gaps) ? '≥ ' : '') + (gaps.mismatchedCalls > 0 ? '~' : '') + figure;

/** Dollars that were worked out from a sum, with that sum's marks. */
export const formatDerived = (from: Gaps, usd: number | null): string => marked(from, formatUsd(usd));

/** A cost that says when it is not exact: `≥ $4.10`. */
export const formatCost = (cost: Cost): string => formatDerived(cost, cost.costUsd);

/** Why a sum is not exact, if it isn't. */
export function gapsCaveat(gaps: Gaps): string | null {
  const counted = (count: number | undefined, one: string, many: string, rest: string) =>
    count ? `${plural(count, one, many)} ${rest}` : [];
  const reasons = [
    counted(gaps.unpricedCalls, 'call has', 'calls have', 'no known price'),
    counted(gaps.partialCalls, 'call is', 'calls are', 'only partly logged'),
    counted(gaps.missingLogs, 'log is', 'logs are', "missing, such as a subagent's"),
    counted(gaps.unbranchedCalls, 'call names', 'calls name', 'no branch and may belong here'),
    counted(gaps.unreadableLogs, 'log', 'logs', 'could not be read'),
    counted(gaps.mismatchedCalls, 'call is in a session', 'calls are in sessions', 'whose agent logged another total'),
  ].flat();
  if (reasons.length === 0) return null;
  return `${reasons.join(', and ')}.${gaps.unreadableLogs || gaps.mismatchedCalls ? ' Doctor has the details.' : ''}`;
}

/** Why a cost is unknown or not exact, if it is. */
export const costCaveat = (cost: Cost): string | null => gapsCaveat(cost) ?? (cost.costUsd === null ? NO_CALLS : null);

export const formatMismatch = ({ loggedTokens, countedTokens }: Mismatch): string =>
  `The agent's own total is ${plural(loggedTokens, 'token')}, but ${formatCount(countedTokens)} were counted.`;

function scaled(value: number, step: number, units: readonly string[]): string {
  let unit = 0;
  for (value /= step; Number(value.toFixed(1)) >= step && unit < units.length - 1; value /= step) unit++;
  return value.toFixed(1) + units[unit]!;
}

/** `950`, `12.4K`, `3.1M` */
export const formatTokens = (tokens: number | null): string =>
  tokens === null || tokens < 1000 ? formatCount(tokens) : scaled(tokens, 1000, ['K', 'M', 'B']);

/** For a size that someone chose: `200K`, `12.5K` */
export const formatRoundTokens = (tokens: number): string => formatTokens(tokens).replace(/\.0(?=[KMB])/, '');

/** `512 B`, `8.2 KB`, `1.5 MB` */
export const formatBytes = (bytes: number): string =>
  bytes < 1024 ? `${bytes} B` : scaled(bytes, 1024, [' KB', ' MB', ' GB']);

/** From a share between 0 and 1. */
export const formatPercent = (share: number | null): string =>
  share === null ? UNKNOWN : `${Math.round(share * 100)}%`;

/** `45s`, `12m`, `3h 05m`, `2d 4h` */
export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes}m`;
  const hours = Math.floor(minutes / 60);
  return hours < 24
    ? `${hours}h ${String(minutes % 60).padStart(2, '0')}m`
    : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

/** `2026-11-03 14:05`, from a calendar's `wallClock`. */
export const formatWallClock = (wallClock: number): string =>
  new Date(wallClock).toISOString().slice(0, 16).replace('T', ' ');

export const formatProject = (project: string | null): string =>
  project === null ? '(no project)' : baseName(project);

export const formatTitle = (session: { title: string | null }): string => session.title ?? '(untitled)';
