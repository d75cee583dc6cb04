import { compareText, descending } from '../../model/collections';
import { plus } from '../../model/tokens';

export const RECEIPT_GROUPINGS = ['tool', 'file', 'command', 'mcp', 'skill', 'subagent', 'turn'] as const;

export type ReceiptGrouping = (typeof RECEIPT_GROUPINGS)[number];

export interface ReceiptRow {
  readonly source: string;
  readonly costUsd: number | null;
}

/** Each grouping adds up to the same cost, and lists the most expensive first. */
export type Receipt = Record<ReceiptGrouping, ReceiptRow[]>;

/** The rows that stand for no tool, file or other named thing. */
export const SOURCES = {
  baseline: '(baseline)',
  systemPrompt: '(baseline: system prompt)',
  toolDefinitions: '(baseline: tool definitions)',
  instructions: '(instructions)',
  prompts: '(prompts)',
  replies: '(replies)',
  reasoning: '(reasoning)',
  inherited: '(inherited)',
  unlogged: '(unlogged)',
  compaction: '(compaction)',
  rebuild: '(cache rebuild)',
  webSearches: '(web searches)',
  side: '(side calls)',
  unattributed: '(unattributed)',
  unpriced: '(unpriced calls)',
  other: '(other)',
} as const;

const CATCH_ALLS = new Set<string>(Object.values(SOURCES));

export const isCatchAll = (source: string): boolean => CATCH_ALLS.has(source);

/** Adds up dollars by source. */
export class CostsBySource {
  private readonly rows = new Map<string, { source: string; costUsd: number | null }>();
  usd = 0;

  add(source: string, usd: number | null): void {
    const row = this.rows.get(source);
    if (row) row.costUsd = plus(row.costUsd, usd);
    else this.rows.set(source, { source, costUsd: usd });
    this.usd += usd ?? 0;
  }

  mostExpensiveFirst(): ReceiptRow[] {
    return [...this.rows.values()].sort((a, b) => descending(a.costUsd, b.costUsd) || compareText(a.source, b.source));
  }
}

export function perGrouping<T>(make: (by: ReceiptGrouping) => T): Record<ReceiptGrouping, T> {
  const each = {} as Record<ReceiptGrouping, T>;
  for (const by of RECEIPT_GROUPINGS) each[by] = make(by);
  return each;
}

const NANO = 1e9;

/** The most expensive row takes up what rounding leaves, so that the sum stays exact. */
function roundedRows(rows: readonly ReceiptRow[]): ReceiptRow[] {
  let rest = 0;
  for (const { costUsd } of rows) if (costUsd !== null) rest += costUsd * NANO - Math.floor(costUsd * NANO);
  return rows.map(({ source, costUsd }, i) => ({
    source,
    costUsd: costUsd && (Math.floor(costUsd * NANO) + (i === 0 ? rest : 0)) / NANO,
  }));
}

/** To the billionth of a dollar, below which there is only the noise of floating point. */
export const roundedReceipt = (receipt: Receipt): Receipt => perGrouping((by) => roundedRows(receipt[by]));
