import path from 'node:path';
import { plainLine } from '../../format/text';
import { formatUsd, plural } from '../../format/units';
import type { CheckedChange } from '../../queries/savings/applied';
import type { AgentEffort, Savings, SuggestedChange, SuggestedHint } from '../../queries/savings/plan';
import {
  alreadySavedNote,
  checkSentence,
  ESTIMATE_NOTE,
  formatSaving,
  leftOutNote,
  NEW_SESSIONS_NOTE,
  savingsHeadline,
  settingLines,
} from '../../reports/savings';
import { answering, type Output, type Register } from '../command';
import { bold, countColumn, dim, page, table, textColumn, type Column } from '../table';
import { shortId } from './sessions';

const MOST_SESSIONS = 3;

const paragraph = (heading: string, lines: readonly string[]) =>
  [bold(plainLine(heading)), ...lines.map((line) => `   ${plainLine(line)}`)].join('\n');

function changeText(change: SuggestedChange | SuggestedHint, mark: string, costUsd: number | null): string {
  const { agentName, title, saving, givesUp, sessions, sessionCount, setting } = change;
  const ids = sessions.slice(0, MOST_SESSIONS).map(({ key }) => shortId(key.slice(key.indexOf(':') + 1)));
  return paragraph(`${mark} ${agentName}: ${title}: ${formatSaving(saving, costUsd)}`, [
    ...('reason' in change ? [change.reason] : []),
    givesUp,
    ...(ids.length > 0 ? [`It changes ${plural(sessionCount, 'session')}, most of all ${ids.join(', ')}.`] : []),
    ...settingLines(setting),
  ]);
}

const EFFORT_COLUMNS: Column<AgentEffort['levels'][number]>[] = [
  textColumn('Effort', ({ level }) => level ?? '(not logged)'),
  countColumn('Calls', 'calls'),
  { title: 'Cost', show: ({ costUsd }) => formatUsd(costUsd) },
  { title: 'Of it, reasoning', show: ({ reasoningUsd }) => formatUsd(reasoningUsd) },
];

const effortText = ({ agentName, levels, lower }: AgentEffort) =>
  [
    `${bold(`${agentName}: reasoning effort`)} ${dim("changes what a model does, so it can't be replayed.")}`,
    table(EFFORT_COLUMNS, levels),
    ...settingLines(lower?.setting ?? null).map((line, i) =>
      plainLine(i === 0 ? `To lower it to ${lower!.value}: ${line}` : line),
    ),
  ].join('\n');

const appliedText = (change: CheckedChange) =>
  paragraph(`Applied to ${change.agentName}: ${change.title}`, [
    checkSentence(change),
    ...(change.check?.ignoring ? change.warnings : []),
    ...(change.isLoss ? [`You can take it back in ${change.path}.`] : []),
  ]);

function savingsText(savings: Savings, more: readonly string[]): string {
  const { since, until, costUsd, changes, hints, problems } = savings;
  const days = since === null && until === null ? 'All history' : `From ${since ?? 'the start'} to ${until ?? 'today'}`;
  const hasAdvice = changes.length + hints.length > 0;
  const notes = [alreadySavedNote(savings), leftOutNote(savings), hasAdvice && `${ESTIMATE_NOTE} ${NEW_SESSIONS_NOTE}`];
  return page(
    `${dim(days)}\n${bold(savingsHeadline(savings))}`,
    costUsd === null && since !== null && 'To replay older sessions, go further back with --since, as in --since 365d.',
    ...changes.map((change, i) => changeText(change, `${i + 1}.`, costUsd)),
    hints.length > 0 && 'Outside the total:',
    ...hints.map((hint) => changeText(hint, '-', costUsd)),
    ...more,
    ...problems.map(plainLine),
    notes.flatMap((note) => (note ? dim(note) : [])).join('\n'),
  );
}

const outputOf = (savings: Savings, more: () => readonly string[] = () => []): Output => ({
  json: savings,
  text: () => savingsText(savings, more()),
  csv: () => [
    ['lever', 'agent', 'value', 'lowUsd', 'usualUsd', 'highUsd'],
    ...savings.changes.map(({ lever, agent, value, saving: { low, usual, high } }) => [
      lever,
      agent,
      typeof value === 'object' ? (value?.join() ?? null) : value,
      low,
      usual,
      high,
    ]),
  ],
});

export const savingsCommand: Register = (program) =>
  program
    .command('savings')
    .description('which settings to change, and what they would have saved in the last 30 days')
    .option(
      '--try <lever[=value]>',
      'replay just this lever over all history, such as compact-at=200k; repeatable',
      (lever: string, levers: string[] = []) => [...levers, lever],
    )
    .action(
      answering(async ({ ask, filter }, { try: levers }: { try?: string[] }) => {
        // `--project .` names a folder, whose own settings then count too.
        const folder = filter.project !== undefined && path.isAbsolute(filter.project) ? filter.project : undefined;
        if (levers) return outputOf(await ask('trySavings', { filter, folder, levers }));
        const plan = await ask('savingsPlan', { filter, folder });
        const applied = await ask('appliedChanges', {});
        const answer = { ...plan, applied };
        return outputOf(answer, () => [...applied.map(appliedText), ...plan.effort.map(effortText)]);
      }),
    );
