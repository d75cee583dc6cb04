import { formatFindingKind } from '../analysis/detectors';
import type { BranchCost } from '../queries/branches';
import type { SummaryRow } from '../queries/groups';
import type { PullRequestRow } from '../queries/pull-requests/rows';
import { cacheHitRate, totalTokens } from '../model/tokens';
import { markdownText } from '../format/text';
import { API_PRICES_NOTE, costCaveat, formatCost, formatPercent, formatTokens, plural } from '../format/units';

const split = (rows: readonly SummaryRow[]) => rows.map((row) => `${row.key} ${formatCost(row)}`).join(', ');

const workOf = ({ sessions, calls, commits }: Pick<PullRequestRow, 'sessions' | 'calls' | 'commits'>) =>
  [plural(sessions, 'session'), plural(calls, 'call'), ...(commits > 0 ? [plural(commits, 'commit')] : [])].join(', ');

/** For a pull request, which others read: it holds no prompt, title or path. */
export function branchMarkdown(cost: BranchCost): string {
  const { branch, totals, commits, pullRequests, agents, models, waste, wasteByKind } = cost;
  const hitRate = cacheHitRate(totals.tokens);
  const kinds = wasteByKind.map((row) => `${formatFindingKind(row.kind).toLowerCase()} ${formatCost(row)}`);
  const items = [
    `Work: ${workOf({ ...totals, commits })}`,
    ...pullRequests.map((row) => `Pull request ${row.key}: ${formatCost(row)} in all, for ${workOf(row)}`),
    `Tokens: ${formatTokens(totalTokens(totals.tokens))}${hitRate === null ? '' : `, ${formatPercent(hitRate)} of input from the cache`}`,
    `Agents: ${split(agents)}`,
    `Models: ${split(models)}`,
    `Waste: ${formatCost(waste)}${kinds.length > 0 ? ` (${kinds.join(', ')})` : ''}`,
  ];
  return [
    `**${markdownText(`Agent cost of ${branch}: ${formatCost(totals)}`)}**\n`,
    ...items.map((item) => `- ${markdownText(item)}`),
    `\n_${[costCaveat(totals), API_PRICES_NOTE].filter(Boolean).join(' ')}_\n`,
  ].join('\n');
}
