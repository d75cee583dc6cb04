import { formatFindingKind } from '../analysis/detectors';
import type { BranchCost } from '../queries/branches';
import type { SummaryRow } from '../queries/groups';
import { cacheHitRate, totalTokens } from '../model/tokens';
import { markdownText } from '../format/text';
import { API_PRICES_NOTE, costCaveat, formatCost, formatPercent, formatTokens, plural } from '../format/units';

const split = (rows: readonly SummaryRow[]) => rows.map((row) => `${row.key} ${formatCost(row)}`).join(', ');

/** For a pull request, which others read: it holds no prompt, title or path. */
export function branchMarkdown({ branch, totals, agents, models, waste, wasteByKind }: BranchCost): string {
  const hitRate = cacheHitRate(totals.tokens);
  const kinds = wasteByKind.map((row) => `${formatFindingKind(row.kind).toLowerCase()} ${formatCost(row)}`);
  const items = [
    `Work: ${plural(totals.sessions, 'session')}, ${plural(totals.calls, 'call')}`,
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
