import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { ROOT } from '../../scripts/programs.mjs';
import { formatCost, formatTokens } from '../../src/format/units';
import { totalTokens } from '../../src/model/tokens';
import { startCodeServer } from '../editor/code-server.mjs';
import { scratchHome } from '../editor/scratch-home.mjs';
import { Workbench } from './workbench.js';

export const VSIX = path.join(ROOT, 'turnmeter.vsix');

/** The command line's totals, as a row of the Usage view has them. */
export const figures = (totals) => `${formatCost(totals)} · ${formatTokens(totalTokens(totals.tokens))} tokens`;

/**
 * Gives a test file one window of a real VS Code, with the packaged extension installed, on a scratch home.
 * `prepare({ home, workspace })` writes the logs that are there before it starts. A failed test leaves a screenshot.
 * The window opens the workspace, or its `subfolder`. Other options go to `startCodeServer`.
 *
 * The result has `home` and `workspace`, `cli(...args)` for the command line's JSON on the same logs, and, once the
 * tests run, the Workbench as `window`.
 */
export function useEditor({ prepare = () => {}, subfolder = '', ...options } = {}) {
  const { home, workspace, env, remove } = scratchHome();
  const cli = (...args) =>
    JSON.parse(execFileSync(process.execPath, [path.join(ROOT, 'dist/cli.js'), ...args, '--json'], { env }));
  const editor = { home, workspace, cli: (...args) => cli(...args, '--home', home), cliOnHistory: cli, window: null };
  let server;

  beforeAll(async () => {
    await prepare({ home, workspace });
    server = await startCodeServer({ env, vsix: VSIX, ...options });
    editor.window = new Workbench(server.page);
    await editor.window.open(
      `http://${server.address}/?${new URLSearchParams({ folder: path.join(workspace, subfolder) })}`,
    );
  });

  beforeEach(({ task, onTestFailed }) => {
    const file = path.join(ROOT, '.cache/failures', `${task.name.replace(/\W+/g, '-')}.png`);
    onTestFailed(() => server.page.screenshot({ path: file }).then(() => console.log(`Screenshot: ${file}`)));
  });

  afterAll(async () => {
    await server?.stop();
    remove();
  });

  return editor;
}
