import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attributionOf } from '../../../../src/analysis/attribution';
import { Ledger, ledgersOf } from '../../../../src/analysis/attribution/ledger';
import { isCatchAll } from '../../../../src/analysis/attribution/receipt';
import { standingOf } from '../../../../src/analysis/attribution/standing';
import { wasteOf } from '../../../../src/analysis/findings';
import { timelineOf } from '../../../../src/analysis/timeline';
import { spendOf } from '../../../../src/model/session';
import { contextTokens, sumOf } from '../../../../src/model/tokens';
import { Conversation, findingsOf, MINUTE } from '../../../support/conversation';

const RUNS = { numRuns: 300 };
const size = fc.oneof(fc.constantFrom(0, 1, 3000, 20_000), fc.nat(60_000));
const maybe = (fields) => fc.record(fields, { requiredKeys: [] });
const path = fc.constantFrom('/shop/a', '/shop/b');
const anyCounts = maybe({
  ...{ input: size, cacheRead: size, cacheWrite: size, cacheWrite1h: size, output: size, reasoning: size },
  ...{ webSearches: fc.nat(2), purpose: fc.constantFrom(null, 'compaction', 'side', 'sum') },
});

/** Steps of a conversation, as a method's name and its arguments. Calls needn't agree with what was logged. */
function conversations(prices) {
  const usage = fc
    .tuple(fc.oneof(fc.constant({}), anyCounts), prices)
    .map(([counts, price]) => ({ ...counts, ...price }));
  const result = maybe({ status: fc.constantFrom('ok', 'error'), hash: fc.nat(1), spawned: fc.constant('sub') });
  const options = fc.record({ usage, result, input: size, args: fc.nat(1) });
  const step = (name, ...args) => fc.tuple(fc.constant(name), ...args);
  const steps = fc.oneof(
    step('call', usage),
    step('read', path, size, options),
    step('edit', path, options),
    step('shell', fc.constant('make'), size, options),
    step('prompt', size),
    step(
      'instructions',
      size,
      fc.record({ part: fc.constantFrom('file', 'skill', 'tools'), label: path, hash: fc.nat(1) }),
    ),
    step('mark', fc.constantFrom('compaction', 'prune', 'rewind'), maybe({ amount: fc.nat(2) })),
    step('wait', fc.constant(70 * MINUTE)),
  );
  return fc.array(steps, { maxLength: 40, size: 'max' });
}

function played(steps, id) {
  const log = new Conversation({ id });
  for (const [name, ...args] of steps) log[name](...args);
  return log;
}

const sessions = (prices) =>
  fc
    .tuple(conversations(prices), conversations(prices))
    .map(([main, subagent]) => played(main, '').session({ subagents: [played(subagent, 'sub')] }));

const anySession = sessions(
  maybe({ model: fc.constantFrom('other', 'tiered', 'new'), loggedUsd: fc.constantFrom(null, 0, 0.3) }),
);
const costOf = (rows) => sumOf(rows, ({ costUsd }) => costUsd);
const isSplit = ({ fact }) => fact.purpose !== 'sum' && (fact.purpose !== null || contextTokens(fact) > 0);
const check = (arbitrary, assertion) => fc.assert(fc.property(arbitrary, assertion), RUNS);

const near = (usd) => expect.closeTo(usd ?? 0, 6);
const usdOf = (rows, ...sources) => costOf(rows.filter(({ source }) => sources.includes(source))) ?? 0;
const namedUsd = (rows) => costOf(rows.filter(({ source }) => !isCatchAll(source))) ?? 0;

// A last row takes whatever a grouping leaves, so its sum proves little. Each is also held against another figure.
test('every grouping adds up to the cost, with no more in its last row than belongs there', () =>
  check(anySession, (session) => {
    const cost = costOf(spendOf(session));
    const receipt = attributionOf(session);
    for (const rows of Object.values(receipt)) {
      expect(costOf(rows)).toEqual(cost === null ? null : near(cost));
      expect(rows.filter(({ costUsd }) => !(costUsd >= 0))).toEqual([]);
    }
    const { tool, file, command, mcp, turn, subagent } = receipt;
    const unsplit = costOf(spendOf(session).filter((spend) => !isSplit(spend)));
    expect(usdOf(tool, '(unattributed)')).toBeLessThanOrEqual((unsplit ?? 0) + 1e-6);
    expect(namedUsd(turn)).toEqual(near(cost));
    expect(namedUsd(command)).toEqual(near(usdOf(tool, 'shell')));
    expect(namedUsd(mcp)).toBe(0);
    const instructionFiles = costOf(standingOf(session, ledgersOf(session)).file) ?? 0;
    expect(namedUsd(file)).toBeCloseTo(usdOf(tool, 'read', 'edit') + instructionFiles, 5);
    const subagentCalls = costOf(session.threads[1].calls) ?? 0;
    expect(namedUsd(subagent)).toBeGreaterThanOrEqual(subagentCalls - 1e-6);
    expect(namedUsd(subagent)).toBeLessThanOrEqual(subagentCalls + namedUsd(tool) + 1e-6);
  }));

test("a step's cost is wholly charged, with nothing left to be unattributed", () =>
  check(anySession, (session) => {
    expect(attributionOf(session, isSplit).tool.find(({ source }) => source === '(unattributed)')?.costUsd ?? 0).toBe(
      0,
    );
  }));

test('running sums equal the charges taken one by one, and no charge is negative', () =>
  check(anySession, ({ threads: [thread] }) => {
    const ledger = new Ledger(thread);
    const entryAndCarryOf = ledger.entryAndCarryByPiece(() => true);
    let least = 0;
    thread.contextPieces.forEach((_, piece) => {
      ledger.eachCharge(piece, 0, (_, read, fresh) => (least = Math.min(least, read, fresh)));
      expect(entryAndCarryOf(piece)).toBeCloseTo(ledger.entryAndCarryUsd(piece) ?? 0, 9);
    });
    expect(least).toBe(0);
  }));

test("the pieces add up to each call's context", () =>
  check(anySession, ({ threads: [thread] }) => {
    for (const { context, tokens } of timelineOf(thread))
      expect(sumOf(Object.values(context), Number)).toBeCloseTo(contextTokens(tokens), 4);
  }));

test('waste is at most the cost', () =>
  check(anySession, (session) => {
    const cost = costOf(spendOf(session));
    const findings = findingsOf(session);
    expect(wasteOf(findings, cost) ?? 0).toBeLessThanOrEqual((cost ?? 0) + 1e-9);
    expect(findings.filter(({ costUsd, wasteUsd }) => !(wasteUsd >= 0 && wasteUsd <= costUsd + 1e-9))).toEqual([]);
  }));

test('unknown prices give null, never zero', () =>
  check(sessions(fc.constant({ model: 'new' })), (session) => {
    const findings = findingsOf(session);
    expect(costOf([...Object.values(attributionOf(session)).flat(), ...findings])).toBeNull();
    expect(wasteOf(findings, null)).toBeNull();
  }));
