import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { startPriceServer } from '../support/price-server.js';
import { expectConnectionTo } from './offline.js';
import { claudeSession, DAY_MS, shareSettings, storeIn } from './fixture.js';
import {
  choicesOf,
  currentAsMarkdown,
  eventually,
  home,
  intercept,
  messagesOf,
  rowOf,
  run,
  workspace,
} from './support.js';

const set = (name, value, target = vscode.ConfigurationTarget.Global) =>
  vscode.workspace.getConfiguration('turnmeter').update(name, value, target);

const share = (settings) => shareSettings(home, settings);

describe('the extension', () => {
  it('has every command that its manifest names', async () => {
    const { contributes } = vscode.extensions.getExtension('turnmeter.turnmeter').packageJSON;
    const named = JSON.stringify(contributes).match(/(?<=command(?:":"|:))turnmeter(\.\w+)+/g);
    const registered = await vscode.commands.getCommands();
    assert.ok(named.length >= contributes.commands.length);
    assert.deepEqual(
      named.filter((command) => !registered.includes(command)),
      [],
    );
  });

  it('lists the folders that it read in Doctor', async () => {
    await run('doctor');
    const text = vscode.window.activeTextEditor.document.getText();
    assert.match(text, /Claude Code[^]*\.claude.projects/);
    assert.match(text, /Codex: 1 source[^]*Read: .*\.codex$/m);
  });

  it('keeps sample data labelled, and apart from history', async () => {
    const ids = async () => (await choicesOf('diagnoseSession')).map(({ session }) => session.id).sort();
    const own = await eventually(async () => {
      assert.ok((await ids()).length >= 3);
      return ids();
    });

    await run('showSample');
    await eventually(async () => assert.ok((await ids()).length > 10));
    assert.ok((await ids()).every((id) => !own.includes(id)));
    assert.match(await currentAsMarkdown(), /^> Sample data/);

    await run('leaveSample');
    await eventually(async () => assert.deepEqual(await ids(), own));
  });
});

describe('settings', () => {
  afterEach(async () => {
    for (const name of ['timeZone', 'statusBar']) await set(name, undefined);
    share({});
  });

  it('reads another home folder as soon as it is named', async () => {
    const other = path.join(home, 'other-home');
    claudeSession(other, { id: 'elsewhere', cwd: other, title: 'From another home' }).call();
    share({ homes: [other] });
    assert.equal((await rowOf('elsewhere')).label, 'From another home');
  });

  it('takes no home folder, price or budget from a workspace', async () => {
    const planted = path.join(home, 'planted');
    claudeSession(planted, { id: 'planted', cwd: planted, title: 'Planted' }).call();
    const shared = { homes: [planted], prices: [{ model: 'claude-sonnet-4-6', input: 0, output: 0 }] };
    await set('statusBar', ['today'], vscode.ConfigurationTarget.Workspace);
    const settings = {
      'turnmeter.homes': shared.homes,
      'turnmeter.prices': shared.prices,
      'turnmeter.statusBar': ['context'],
    };
    fs.writeFileSync(path.join(workspace, '.vscode/settings.json'), JSON.stringify(settings));
    fs.writeFileSync(path.join(workspace, 'turnmeter.json'), JSON.stringify(shared));
    await eventually(() =>
      assert.deepEqual(vscode.workspace.getConfiguration('turnmeter').get('statusBar'), ['context']),
    );

    claudeSession(home, { id: 'later', cwd: planted, title: 'Read after the change', ago: 2 * DAY_MS }).call();
    assert.equal((await rowOf('later')).session.cost.costUsd.toFixed(2), '0.45');
    assert.ok((await choicesOf('diagnoseSession')).every(({ session }) => session.id !== 'planted'));
  });

  it('warns once about a bad shared setting, and opens its file there', async () => {
    const warnings = await messagesOf(
      async () => {
        share({ homes: [], budgets: { day: 'ten' } });
        await eventually(() => {
          const { document, selection } = vscode.window.activeTextEditor;
          assert.match(document.lineAt(selection.start).text, /"day": "ten"/);
        });
      },
      { kind: 'Warning', button: 'Open Setting' },
    );
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /budgets\.day takes dollars above zero, not "ten"/);
  });

  it("keeps a plan's price where the command line finds it", async () => {
    const answers = ['$200', '15'];
    const choose = (agents) => Promise.resolve(agents.filter(({ label }) => label === 'Claude Code'));
    await intercept('showQuickPick', choose, () =>
      intercept(
        'showInputBox',
        () => Promise.resolve(answers.shift()),
        () => run('setPlan'),
      ),
    );
    const { plans } = JSON.parse(fs.readFileSync(path.join(storeIn(home), 'turnmeter.json'), 'utf8'));
    assert.deepEqual(plans, [{ agents: ['claude-code'], usd: 200, renewalDay: 15 }]);
  });

  it('downloads prices once a day when told to, without a word', async () => {
    const mock = await startPriceServer();
    expectConnectionTo(mock.url);
    const addSession = (id, model) => claudeSession(home, { id, model, cwd: home, title: id, ago: 2 * DAY_MS }).call();
    const messages = await messagesOf(async (shown) => {
      share({ priceUpdates: { daily: true, url: mock.url } });
      await eventually(() => assert.ok(fs.existsSync(path.join(storeIn(home), 'catalog.json'))));
      addSession('listed', 'claude-nova-9');
      addSession('unlisted', 'in-house-1');
      await eventually(() => assert.ok(shown.length > 0));
    }).finally(mock.stop);
    assert.deepEqual(messages, ['Turnmeter has no price for in-house-1, so totals leave out those calls.']);
    assert.equal((await rowOf('listed')).session.cost.costUsd.toFixed(2), '0.30');
    assert.equal(mock.requests.length, 1);
  });

  it('regroups days in the chosen zone', async () => {
    const { session } = await rowOf('checkout');
    await set('timeZone', 'Asia/Kolkata');
    const expected = Date.parse(session.metrics.startedAt) + 5.5 * 60 * 60_000;
    await eventually(async () => assert.equal((await rowOf('checkout')).session.startedAtWallClock, expected));
  });

  it('warns once about a bad zone, and carries on', async () => {
    const warnings = await messagesOf(
      async (shown) => {
        await set('timeZone', 'Mars/Olympus');
        await eventually(() => assert.ok(shown.length > 0));
        await set('statusBar', ['session']);
        assert.match(await currentAsMarkdown(), /Fix the checkout/);
      },
      { kind: 'Warning' },
    );
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /turnmeter\.timeZone.*"Mars\/Olympus"/);
  });
});
