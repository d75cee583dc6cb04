import { expect, test } from 'vitest';
import { readerOf } from '../../../../src/readers';
import { talk } from '../../../support/conversation';

const actionsFor = (agent) => {
  const log = talk().shell('npm test', 160_000).calls(3);
  return Object.fromEntries(log.findings(undefined, { agent }).map(({ kind, action }) => [kind, action]));
};

test("a fix names the agent's own file and command", () => {
  expect(actionsFor(readerOf('gemini-cli'))).toMatchObject({
    'oversized-output': { type: 'add-instruction', file: 'GEMINI.md' },
    'context-pressure': { type: 'copy', text: '/compress' },
  });
});

test('an agent with neither is offered neither', () => {
  const actions = actionsFor({ ...readerOf('gemini-cli'), instructionsFile: null, compactCommand: null });
  expect(Object.keys(actions).sort()).toEqual(['context-pressure', 'oversized-output']);
  expect(actions['oversized-output'].type).not.toBe('add-instruction');
  expect(JSON.stringify(actions)).not.toMatch(/\/comp|\.md/);
});
