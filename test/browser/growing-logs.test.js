// History never shrinks, so each test that adds to the logs has a window and a home of its own.
import { describe, expect, test } from 'vitest';
import { claudeSession, DAY_MS, writeLogs } from '../editor/fixture.js';
import { figures, useEditor } from './harness.js';

describe('the current session', () => {
  let current;
  const editor = useEditor({ prepare: (folders) => (current = writeLogs(folders)) });
  const rows = (view) => expect.poll(() => editor.window.rows(view));

  test('an appended line changes the status bar, the trees and the panel, and open rows stay open', async () => {
    const { window } = editor;
    const panel = () => expect.poll(() => window.panelText());
    await window.openSidebar();
    await window.expand('Usage', 'All time');
    await window.expand('Sessions', 'Fix the checkout');
    await window.command('Turnmeter: Diagnose current session');
    await panel().toContain('This session cost $1.80');

    current.call();
    await expect.poll(() => window.statusBar()).toBe('$2.25 · $2.25 today');
    await rows('Usage').toContain(
      `    Claude Code | ${figures(editor.cli('summary', '--agent', 'claude-code').totals)}`,
    );
    await rows('Sessions').toContain('  $2.25 · D · Fix the checkout | live · Claude Code · shop');
    await rows('Sessions').toContainEqual(expect.stringContaining('Retry loop'));
    await panel().toContain('This session cost $2.25');
  });
});

describe('many sessions', () => {
  const editor = useEditor({ prepare: writeLogs });
  const rows = (view) => expect.poll(() => editor.window.rows(view));

  test('a long list loads more on demand', async () => {
    const { window, home, workspace } = editor;
    await window.openSidebar();
    await window.command("Turnmeter: Show this workspace's sessions");
    for (let i = 0; i < 52; i++) {
      const ago = (i < 49 ? 40 : 50) * DAY_MS;
      claudeSession(home, { id: `old-${i}`, cwd: workspace, title: `Old task ${i}`, ago }).call();
    }
    await rows('Usage').toContain(`All time | ${figures(editor.cli('summary').totals)}`);
    // The Usage view shows totals before the Sessions view has its details.
    await rows('Sessions').toContainEqual(expect.stringContaining('Old task 48'));
    await window.collapse('Sessions', /^\d{4}-\d\d-\d\d/);
    await rows('Sessions').toContain('Load more | 50 of 53 shown');

    await window.row('Sessions', 'Load more').click();
    await rows('Sessions').toContainEqual(expect.stringContaining('Old task 51'));
    await rows('Sessions').not.toContainEqual(expect.stringContaining('Load more'));
  });
});
