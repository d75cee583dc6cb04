import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffSums, patchChanges } from '../../../src/readers/shared/changes';
import { shellIntent } from '../../../src/readers/shared/shell-intent';
import { CodexLog } from '../../support/codex-log';
import { expectSaneFigures } from '../../support/fuzz';
import { scratchHome } from '../../support/home';

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), size: 'medium' });

test('any shell command has an intent', () => {
  fc.assert(
    fc.property(
      textOf(...' \n\\\'"`$()<>|&;#=-a', '<<', 'EOF', 'bash -lc ', 'cd ', 'cat ', 'sed -i ', 'npm run '),
      (command) => {
        const { action, reads, writes } = shellIntent(command, '/work');
        expect(['edit', 'check', 'look', 'other']).toContain(action);
        expect([...reads, ...writes].every((file) => file.length > 0)).toBe(true);
      },
    ),
    { numRuns: 1000 },
  );
});

test.each(['"', "'", '$(', '\\', '(', 'a ', '<<a\n', 'bash -c '])(
  'a command of %j a million times is read to its end',
  (unit) => {
    expect(shellIntent(unit.repeat(1e6), null).writes).toEqual([]);
  },
);

test('any patch gives whole-number sums, and a diff and its inverse cancel', () => {
  fc.assert(
    fc.property(
      textOf(...'+- \n\r\\né', '@@', '@@ -1,2 +3 @@\n', '*** Update File: a\n', '*** Add File: b\n'),
      (patch) => {
        for (const { lines } of patchChanges(patch, '/work'))
          expect(lines === null || Number.isInteger(lines)).toBe(true);
        const diff = `@@\n${patch}`;
        const inverse = diff.replace(/(?<=\n)[+-]/g, (mark) => (mark === '+' ? '-' : '+'));
        expect((diffSums(diff).lines + diffSums(inverse).lines) | 0).toBe(0);
      },
    ),
    { numRuns: 500 },
  );
});

test('any Codex script and what it printed give sane figures', async () => {
  const script = textOf(
    ...' \n\\\'"`(){}:,/*',
    '${',
    'tools.',
    'exec_command(',
    'apply_patch(',
    'cmd',
    '"exit_code":1',
    '*** Begin Patch',
  );
  const home = scratchHome();
  const log = new CodexLog().prompt();
  for (const [input, printed] of fc.sample(fc.tuple(script, script), 300)) log.script(input, { printed: [printed] });
  log.saveIn(home);
  await expectSaneFigures(home);
  expect(await home.totals()).toMatchObject({ calls: 300 });
  expect((await home.ask('doctor')).agents.flatMap(({ problems }) => problems)).toEqual([]);
});
