// A second item of the status bar, which shows only while the current session's context is worth compacting.
import * as vscode from 'vscode';
import { isLargeContext, type CompactionAdvice } from '../../analysis/savings/live';
import { API_PRICES_NOTE, formatRoundTokens, formatUsd, plural } from '../../format/units';
import type { SessionKey } from '../../model/session';
import type { Connection } from '../connection';
import { tooltipOf } from '../literal';
import { Refresher } from '../refresher';
import type { EditorSettings } from '../settings';
import type { WindowStatus } from '../window-status';

/** The advice takes the session's details, which are too slow to make after every write. */
const REST_MS = 5000;

const causeOf = ({ reason, contextTokens, isCacheCertain }: CompactionAdvice) =>
  reason === 'large'
    ? `${formatRoundTokens(contextTokens)} context`
    : `Cache ${isCacheCertain ? '' : 'likely '}expired`;

/** Compacting a cold context pays for the whole of it once more, so that cost must show beside the saving. */
function textOf(advice: CompactionAdvice): string {
  const { reason, nextPromptUsd, nextPromptAfterUsd, compactionUsd } = advice;
  const compacting = reason === 'cold' ? `a ~${formatUsd(compactionUsd)} compaction` : 'compacting';
  return `${causeOf(advice)}: ${formatUsd(nextPromptUsd)} next, ~${formatUsd(nextPromptAfterUsd)} after ${compacting}`;
}

const tooltipFor = (advice: CompactionAdvice) =>
  tooltipOf(
    causeOf(advice),
    [
      ['Next prompt', `from ${formatUsd(advice.nextPromptUsd)}`],
      ['Compacting, once', `about ${formatUsd(advice.compactionUsd)}`],
      ['Each prompt after that', `from about ${formatUsd(advice.nextPromptAfterUsd)}`],
    ],
    [
      `Compacting would take the context from ${formatRoundTokens(advice.contextTokens)} to about ${formatRoundTokens(advice.contextTokensAfter)} tokens, and pay for itself in about ${plural(advice.paysAfterCalls, 'call')}. The agent forgets detail.`,
      'For a new task, a new session costs least.',
      API_PRICES_NOTE,
    ],
  );

export function registerCompactionItem(
  connection: Connection,
  status: WindowStatus,
  settings: EditorSettings,
): vscode.Disposable {
  // Just after the main item.
  const item = vscode.window.createStatusBarItem('compaction', vscode.StatusBarAlignment.Left, -1);
  item.name = 'Turnmeter: When to Compact';
  item.command = 'turnmeter.diagnoseCurrent';

  function largeSession(): SessionKey | undefined {
    const current = status.latest?.current;
    return current && isLargeContext(current) && settings.statusParts.length > 0 ? current.session.key : undefined;
  }

  async function draw(): Promise<void> {
    const session = largeSession();
    // A failing engine shows in the main item.
    const advice = session && (await connection.ask('compactingNow', { session }).catch(() => null));
    if (!advice || session !== largeSession()) return item.hide();
    const text = `${connection.isSample ? 'Sample: ' : ''}${textOf(advice)}`;
    const tooltip = tooltipFor(advice);
    item.text = `$(fold) ${text}`;
    // A new tooltip makes an open hover flicker.
    if ((item.tooltip as vscode.MarkdownString | undefined)?.value !== tooltip.value) item.tooltip = tooltip;
    item.accessibilityInformation = { label: `Turnmeter: ${text}`, role: 'button' };
    item.show();
  }

  const refresher = new Refresher(draw, REST_MS);
  let followed: SessionKey | undefined;

  function follow(): void {
    const session = largeSession();
    if (session !== followed) item.hide();
    followed = session;
    if (session) void refresher.request();
  }

  return vscode.Disposable.from(item, refresher, status.onDidChange(follow), settings.onDidChange(follow));
}
