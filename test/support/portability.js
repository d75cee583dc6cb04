import path from 'node:path';
import { expect } from 'vitest';
import { databaseFor } from '../../src/export/database';
import { execute } from '../../src/export/sql';
import { writeSampleHome } from '../../src/sample';
import { ClaudeLog } from './claude-log.js';
import { scratchFolder, scratchHome } from './home.js';

/** The sample data, with what makes sums hard: a fork, side spend, a logged cost and a model with no price. */
export function richHome() {
  const home = scratchHome();
  writeSampleHome(home.path, Date.parse('2026-11-10T15:00Z'));
  const parent = new ClaudeLog('parent').prompt().bash('ls').call();
  const fork = parent.fork('fork').prompt('Go on.').call({ model: 'in-house-1' });
  parent.total({ 'claude-sonnet-4-6': { input: 2500, output: 260, usd: 0.02 } }).saveIn(home);
  fork.saveIn(home);
  return home;
}

export async function exportFrom(home, request = {}, options) {
  const format = request.format ?? 'jsonl';
  const target = path.join(scratchFolder(), `export.${format}`);
  await home.ask('exportHistory', { target, format, ...request }, options);
  return target;
}

/** Writes a home's sessions to a shared folder, and reads the others'. */
export async function shareFrom(home, folder, person, ...options) {
  const { status, stderr } = await home.cli('share', folder, '--as', person, '--yes', ...options);
  expect(status, stderr).toBe(0);
}

export async function query({ ingester, history }, sql, filter) {
  return execute(await ingester.withRollups('details', () => databaseFor(history, { query: sql, filter })), sql);
}

/** The columns of `calls` that add up to a summary's totals. */
export const SUMMED = [
  'calls',
  'inputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'outputTokens',
  'reasoningTokens',
  'costUsd',
  'vendorCostUsd',
  'unpricedCalls',
];

export const SUMS = `SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM tool_calls),
  (SELECT sum(isError) FROM tool_calls), ${SUMMED.map((name) => `sum(${name})`).join()} FROM calls`;

const near = (usd) => (usd === null ? null : expect.closeTo(usd, 8));

/** What `SUMS` must give. */
export const sumsOf = ({ sessions, toolCalls, toolErrors, calls, tokens, costUsd, vendorCostUsd, unpricedCalls }) => [
  ...[sessions, toolCalls, toolErrors, calls],
  ...[tokens.input, tokens.cacheRead, tokens.cacheWrite, tokens.output, tokens.reasoning],
  ...[near(costUsd), near(vendorCostUsd), unpricedCalls],
];

/** Matches totals whose dollars were added in another order. */
export const like = (totals) => ({
  ...totals,
  costUsd: near(totals.costUsd),
  vendorCostUsd: near(totals.vendorCostUsd),
});
