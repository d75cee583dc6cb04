import { compareText, descending } from '../../model/collections';
import { plus } from '../../model/tokens';

export const RECEIPT_GROUPINGS = ['tool', 'file', 'command', 'mcp', 'skill', 'subagent', 'turn'] as const;

export type ReceiptGrouping = (typeof RECEIPT_GROUPINGS)[number];

export interface ReceiptRow {
  readonly source: string;
  readonly costUsd: number | null;
}

/** Each grouping adds up to the same cost, and lists the dearest first. */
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
export class Tally {
  private readonly rows = new Map<string, { source: string; costUsd: number | null }>();
  usd = 0;

  add(source: string, usd: number | null): void {
    const row = this.rows.get(source);
    if (row) row.costUsd = plus(row.costUsd, usd);
    else this.rows.set(source, { source, costUsd: usd });
    this.usd += usd ?? 0;
  }

  dearestFirst(): ReceiptRow[] {
    return [...this.rows.values()].sort((a, b) => descending(a.costUsd, b.costUsd) || compareText(a.source, b.source));
  }
}

export const perGrouping = <T>(make: (by: ReceiptGrouping) => T): Record<ReceiptGrouping, T> =>
  Object.fromEntries(RECEIPT_GROUPINGS.map((by) => [by, make(by)])) as Record<ReceiptGrouping, T>;

/** Sources, and their costs in billionths of a dollar. */
type PackedRows = readonly [readonly string[], readonly (number | null)[]];

const NANO = 1e9;

/** Whole numbers are half as long. The dearest row takes up what rounding leaves, so that the sum stays exact. */
function packRows(rows: readonly ReceiptRow[]): PackedRows {
  let rest = 0;
  const costs = rows.map(({ costUsd }) => {
    if (costUsd === null) return null;
    const whole = Math.floor(costUsd * NANO);
    rest += costUsd * NANO - whole;
    return whole;
  });
  if (costs[0] != null) costs[0] += rest;
  return [rows.map(({ source }) => source), costs];
}

export type PackedReceipt = Record<ReceiptGrouping, PackedRows>;

export const packReceipt = (receipt: Receipt): PackedReceipt => perGrouping((by) => packRows(receipt[by]));

export const unpackRows = ([sources, costs]: PackedRows): ReceiptRow[] =>
  sources.map((source, i) => ({ source, costUsd: costs[i] == null ? null : costs[i] / NANO }));
