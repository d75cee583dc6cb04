import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { ODD_TITLE } from './fixture.js';
import { currentAsMarkdown, eventually, intercept, messagesOf, rowOf, run, workspace } from './support.js';

/** What resuming would type, and where. No terminal opens, so no agent starts. */
async function typedToResume(session) {
  const typed = [];
  const terminal = ({ cwd }) => ({
    show() {},
    sendText: (text) => typed.push({ cwd: vscode.Uri.file(cwd).fsPath, text }),
  });
  await intercept('createTerminal', terminal, () => run('resumeSession', { session }));
  return typed;
}

describe('sessions', () => {
  it("takes the workspace's latest as the current one", async () => {
    await eventually(async () => assert.match(await currentAsMarkdown(), /^## Fix the checkout[^]*cost \$1\.80/));
  });

  it('keeps a pinned one as the current one, until it is unpinned', async () => {
    await run('pinSession', await rowOf('odd'));
    assert.match(await currentAsMarkdown(), /cost \$0\.45/);
    await run('unpinSession');
    assert.match(await currentAsMarkdown(), /^## Fix the checkout/);
  });

  it('opens one panel, however often it is asked to', async () => {
    const panels = () =>
      vscode.window.tabGroups.all
        .flatMap(({ tabs }) => tabs)
        .filter(({ input }) => input instanceof vscode.TabInputWebview);
    await run('diagnoseCurrent');
    await run('openReport');
    await run('doctor');
    await eventually(() => assert.equal(panels().length, 1));
  });

  it('offers a title with no icon or link in it', async () => {
    const { label } = await rowOf('odd');
    assert.doesNotMatch(label, /\$\(|\]\(/);
    assert.equal(label.replaceAll('\u200b', ''), ODD_TITLE);
  });

  it('resumes one in the folder that it ran in', async () => {
    const { session } = await rowOf('checkout');
    const [{ cwd, text }] = await typedToResume(session);
    assert.equal(text, 'claude --resume checkout');
    assert.equal(cwd.toLowerCase(), workspace.toLowerCase());
  });

  for (const id of ['a; echo b', '$(echo a)', 'a b', '--version', 'a\n', '%PATH%']) {
    it(`does not type the id ${JSON.stringify(id)} into a shell`, async () => {
      const { session } = await rowOf('checkout');
      const [message] = await messagesOf(async () => assert.deepEqual(await typedToResume({ ...session, id }), []));
      assert.match(message, /not safe/);
    });
  }
});
