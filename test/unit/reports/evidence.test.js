import { expect, test } from 'vitest';
import { evidenceText } from '../../../src/reports/evidence';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';

test('evidence leaves out a line that has no text, and has a raw line for the others', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().line('system', { subtype: 'turn_duration' }).prompt('Fix the checkout').call();
  const source = home.write(log.file, log.records);
  const evidence = [
    { label: 'Timing', source, position: 0 },
    { label: 'Request', source, position: JSON.stringify(log.records[0]).length + 1 },
  ];
  const { excerpts } = await home.ask('excerpts', { places: evidence });
  expect(excerpts.map(({ hasRawLine }) => hasRawLine)).toEqual([false, true]);

  const finding = { kind: 'retry-loop', message: 'It looped.', costUsd: 1, evidence };
  expect(evidenceText(finding, excerpts).text).toContain('It looped.\n\nRequest\n  Prompt\n  │ Fix the checkout\n');
  expect(evidenceText(finding, excerpts.slice(0, 1)).text).toContain('no text to show');
});
