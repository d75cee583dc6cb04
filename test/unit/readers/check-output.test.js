import { expect, test } from 'vitest';
import { Span } from '../../../src/io/json/span';
import { toolCallsOf } from '../../../src/model/session';
import { checkVerdict } from '../../../src/readers/shared/check-output';
import { shellIntent } from '../../../src/readers/shared/shell-intent';
import { AGENT_LOGS } from '../../support/agent-logs';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';
import { storeText } from '../../support/store-files';
import { asked, diagnose } from '../analysis/quality/support';

const GO_OK = 'ok  \tshop/cart\t0.41s\n';
const PIPED = 'npm test 2>&1 | tail -20';

test.each([
  ['go test ./... | tail', `${GO_OK}ok  \tshop/tax\t(cached)`, 'passed'],
  ['go test ./... | tail', `--- FAIL: TestSum (0.00s)\nFAIL\n${GO_OK}`, 'failed'],
  ['mise run test | tail', `[test] \u001b[32m${GO_OK}\u001b[0m[test] Finished in 2s`, 'passed'],
  ['mise run lint | tail', '[lint:go] 0 issues.\r\n[lint:sh] ERROR task failed\r\n', 'failed'],
  ['go vet ./... | head', 'cart/sum.go:4:2: unreachable code', 'failed'],
  ['dotnet build | tail', '    3 Warning(s)\n    0 Error(s)\n\nTime Elapsed 00:00:02', 'passed'],
  ['dotnet build | tail', '    0 Aviso(s)\n    10 Erro(s)', 'failed'],
  ['dotnet test | tail', 'Passed!  - Failed:     0, Passed:    12, Skipped:     0', 'passed'],
  ['dotnet test | tail', '0 Erro(s)\nCom falha! – Com falha:     2, Aprovado:    10', 'failed'],
  ['pytest | tail', '======== 12 passed, 1 warning in 0.52s ========', 'passed'],
  ['pytest -q | tail', '1 failed, 11 passed in 0.52s', 'failed'],
  ['pytest -q | tail', '11 passed, 1 error in 0.52s', 'failed'],
  ['python -m unittest | tail', 'Ran 3 tests in 0.001s\n\nOK', 'passed'],
  ['cargo test | tail', 'test result: ok. 4 passed; 0 failed; 0 ignored', 'passed'],
  ['cargo test | tail', 'test result: ok. 4 passed; 0 failed\ntest result: FAILED. 1 passed; 1 failed', 'failed'],
  [PIPED, ' Test Files  2 passed (2)\n      Tests  9 passed | 1 skipped (10)', 'passed'],
  [PIPED, ' Test Files  1 failed | 1 passed (2)\n      Tests  9 passed (9)', 'failed'],
  [PIPED, 'Tests:       1 failed, 8 passed, 9 total', 'failed'],
  [PIPED, ' ✓ says "3 failed" to the user\n 9 pass\n 0 fail', 'passed'],
  [PIPED, ' 9 pass\n 10 fail', 'failed'],
  [PIPED, '  4 passing (12ms)\n  1 failing', 'failed'],
  ['eslint . | tail', '✖ 2 problems (0 errors, 2 warnings)', 'passed'],
  ['eslint . | tail', '✖ 12 problems (10 errors, 2 warnings)', 'failed'],
  ['npx tsc --noEmit | head', "a.ts(1,7): error TS2322: Type 'string'", 'failed'],
  ['npx tsc --noEmit | head', '', 'passed'],
  ['npm run typecheck | tail', '\n> shop@1.0.0 typecheck\n> tsc --noEmit\n\n', 'passed'],
  ['go test ./... | grep -E "^(ok|FAIL)"', GO_OK, 'passed'],
  ['go test ./... || true', 'FAIL\tshop/cart\t0.4s', 'failed'],
  ['go test ./... | head -2', GO_OK, 'passed'],
  // In doubt.
  ['go test ./... | head -2', GO_OK + GO_OK, null],
  ['go test ./... | grep ok', GO_OK, null],
  ['go test ./... | grep -v FAIL', GO_OK, null],
  ['npx tsc --noEmit | grep cart', '', null],
  ['go build ./... 2>/dev/null | head', '', null],
  ['timeout 5 tsc | head', '', null],
  [PIPED, '', null],
  [PIPED, 'All good, I think.', null],
  ['npm run build && npm test | tail', '✓ built in 2s\nError: Cannot find module', null],
])('%s printing %j: %s', (command, output, verdict) => {
  const { hiddenCheck } = shellIntent(command, null);
  expect(checkVerdict(hiddenCheck, output)).toBe(verdict);
  expect(checkVerdict(hiddenCheck, Span.ofText(output))).toBe(verdict);
});

test('the end of a long output is decoded wherever the cut falls', () => {
  const { hiddenCheck } = shellIntent(PIPED, null);
  const noise = '\\\\"é合\u0001\n'.repeat(2000);
  for (let padding = 0; padding < 30; padding++)
    expect(checkVerdict(hiddenCheck, Span.ofText(`${noise}${'.'.repeat(padding)}\n${GO_OK}`))).toBe('passed');
});

async function verdictsIn(home) {
  const { sessions } = await home.ask('sessions');
  const toolCalls = (await Promise.all(sessions.map(({ key }) => home.session(key)))).flatMap(toolCallsOf);
  return toolCalls.filter(({ fact }) => fact.statusLost).map(({ result }) => result?.verdict);
}

const SHOWS_NO_CHECK = ['copilot-cli telemetry', 'copilot-cli store', 'copilot-cli agent host'];

test.each(Object.keys(AGENT_LOGS).filter((name) => !SHOWS_NO_CHECK.includes(name)))(
  '%s gives a verdict',
  async (name) => {
    const home = scratchHome();
    // The words are both the quoted argument of `npm test` and its output.
    AGENT_LOGS[name](home, `cart" | tail "\n${GO_OK}`);
    expect(await verdictsIn(home)).toContain('passed');
  },
);

test('a verdict is the same if the output comes in a later read, and is all that is stored', async () => {
  const home = scratchHome();
  const { file, records } = asked().bash(PIPED, { result: `xylophone\n${GO_OK}` });
  home.write(file, records.slice(0, -1));
  expect(await verdictsIn(home)).toEqual([undefined]);
  home.append(file, records.slice(-1));
  expect(await verdictsIn(home)).toEqual(['passed']);
  home.remove(file);
  expect(await verdictsIn(home)).toEqual(['passed']);
  expect(storeText(home)).not.toContain('xylophone');
});

test('a check that Codex polls is decided by the rest of its output', async () => {
  const home = scratchHome();
  const running = 'Chunk ID: 1\nProcess running with session ID 7\nOutput:\n';
  new CodexLog()
    .prompt()
    .tool('exec_command', { cmd: PIPED }, running)
    .tool('write_stdin', { session_id: 7 }, running)
    .tool('write_stdin', { session_id: 7 }, `Chunk ID: 2\nProcess exited with code 0\nOutput:\nFAIL\n`)
    .saveIn(home);
  expect(await verdictsIn(home)).toEqual(['failed']);
});

test('verdicts count for the verified share, the one-shot rate and the outcome', async () => {
  const piped = (log, result) => log.change().bash(PIPED, { result });
  const figures = async (log) => (await diagnose(log.reply())).session;
  expect(await figures(piped(asked(), GO_OK))).toMatchObject({ verifiedShare: 1, oneShotRate: 1, reason: 'verified' });
  expect(await figures(piped(piped(asked(), 'FAIL'), GO_OK))).toMatchObject({ verifiedShare: 1, oneShotRate: 0 });
  expect(await figures(piped(asked(), 'FAIL'))).toMatchObject({ verifiedShare: 0, reason: 'checks-failing' });
  const preview = `<persisted-output>\n${GO_OK}`;
  expect(await figures(piped(asked(), preview))).toMatchObject({ verifiedShare: 0, reason: 'replied' });
});

test('a search that finds no failure is no failed check', async () => {
  const { session } = await diagnose(asked().change().red('go test ./... | grep FAIL').reply());
  expect(session).toMatchObject({ oneShotRate: 1, reason: 'replied' });
});
