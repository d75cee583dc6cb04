import { InvalidArgumentError, Option } from 'commander';
import { FINDING_KINDS, isFindingKind, type FindingKind } from '../../analysis/detectors';
import { plainLine } from '../../format/text';
import { formatCost, formatCount, gapsCaveat, plural } from '../../format/units';
import type { AnswerOf } from '../../engine/requests';
import { RequestError } from '../../model/request-error';
import { markOf, type FindingView } from '../../queries/findings';
import type { FindingGroup } from '../../queries/waste';
import { actionText, FOLDED_AS, formatCause, formatFolded, formatMuting, formatTimes } from '../../reports/findings';
import { answering, type Context, type Register } from '../command';
import { bold, dim, footnote, page } from '../table';
import { shortId } from './sessions';

const MOST_CAUSES = 10;
const MOST_FINDINGS_OF_A_CAUSE = 3;

const ALIASES = new Map([
  ['retries', 'retry-loop'],
  ['failures', 'failure-run'],
  ['compaction', 'compaction-loss'],
  ['reverts', 'edit-revert'],
]);

function kindNamed(name: string): FindingKind {
  const kind = ALIASES.get(name) ?? name;
  if (!isFindingKind(kind)) throw new InvalidArgumentError(`"${kind}" is not one of ${FINDING_KINDS.join(', ')}.`);
  return kind;
}

const kindsIn = (list: string) => list.split(',').map((name) => kindNamed(name.trim()));

const FIELDS = [
  'kind',
  'category',
  'agent',
  'sessionId',
  'project',
  'severity',
  'subject',
  'message',
  'tokens',
  'costUsd',
  'wasteUsd',
  'cause',
  'folded',
] as const;

function findingLine(finding: FindingView): string {
  const { id, sessionId, message, folded } = finding;
  const notes = [`session ${shortId(sessionId)}`, `finding ${markOf(id)}`, folded && FOLDED_AS[folded]];
  return `  ${formatCost(finding).padStart(7)}  ${plainLine(message)} ${dim(plainLine(`(${notes.filter(Boolean).join(', ')})`))}`;
}

function causeText(group: FindingGroup): string {
  const { action } = group.findings[0]!;
  const heading = [`${formatCost(group)}  ${formatCause(group)}`, formatTimes(group)].filter(Boolean).join(', ');
  return [
    bold(plainLine(heading)),
    ...group.findings.slice(0, MOST_FINDINGS_OF_A_CAUSE).map(findingLine),
    ...(group.listed > 0 ? [dim(`  ${plainLine(`${action.label}: ${actionText(action)}`)}`)] : []),
  ].join('\n');
}

function wasteText({ groups, total, folded, waste }: AnswerOf<'findingGroups'>): string {
  const foldedNote = formatFolded(folded);
  if (total === 0 && foldedNote === null) return 'No findings in this selection.\n';
  return page(
    ...groups.map(causeText),
    bold(`${formatCost(waste)} of waste, each dollar counted once.`),
    footnote(
      gapsCaveat(waste),
      groups.some(({ category }) => category === 'advice') &&
        'Advice shows what something cost, which is not what you would save.',
      total > groups.length && `These are the first ${groups.length} of ${formatCount(total)} causes.`,
      foldedNote && `The figures include ${foldedNote}.`,
      '--all lists every cause, and --json every finding.',
    ),
  );
}

type WasteOptions = { kinds?: FindingKind[]; patterns?: FindingKind[]; all?: boolean; json?: boolean; csv?: boolean };

async function showWaste({ ask, filter }: Context, { kinds, patterns, all, json, csv }: WasteOptions) {
  const request = { filter, kinds: kinds ?? patterns };
  const answer = json || csv ? await ask('waste', request) : null;
  // Whoever names a kind wants to see it.
  const withFolded = all || request.kinds !== undefined;
  return {
    json: answer,
    csv: () =>
      [
        ['time', ...FIELDS],
        ...answer!.findings.map((finding) => [
          new Date(finding.time).toISOString(),
          ...FIELDS.map((field) => finding[field]),
        ]),
      ] as const,
    text: async () =>
      wasteText(await ask('findingGroups', { ...request, withFolded, limit: all ? undefined : MOST_CAUSES })),
  };
}

async function listDismissals({ ask }: Context) {
  const answer = await ask('dismissals', {});
  const muted = answer.muted.map(({ kind, projectLabel, count }) =>
    plainLine(`  ${kind} in ${projectLabel}: ${plural(count, 'finding')}`),
  );
  const text = page(
    [bold(`${plural(answer.dismissed.length, 'dismissed finding')}`), ...answer.dismissed.map(findingLine)].join('\n'),
    [bold(`${plural(muted.length, 'muted kind')}`), ...muted].join('\n'),
  );
  return { json: answer, text: () => text };
}

async function dismiss(context: Context, { undo }: { undo?: boolean }, name?: string) {
  if (name === undefined) return listDismissals(context);
  const finding = (await context.ask('waste', {})).findings.find(({ id }) => id === name || markOf(id) === name);
  if (!finding) throw new RequestError(`There is no finding "${name}". \`turnmeter waste\` names each in brackets.`);
  await context.ask('setAside', undo ? { undismiss: finding.id } : { dismiss: finding.id });
  const text = `${undo ? 'Restored' : 'Dismissed'}: ${plainLine(finding.message)}\n`;
  return { json: { id: finding.id, dismissed: !undo }, text: () => text };
}

/** Acts on the projects in which the filters find that kind. */
async function mute({ ask, filter }: Context, { undo }: { undo?: boolean }, name?: string) {
  const kind = kindNamed(name!);
  const { findings } = await ask('waste', { filter, kinds: [kind] });
  const concerned = findings.filter(({ folded }) => (folded === 'muted') === (undo ?? false));
  const labels = new Map(concerned.map(({ project, projectLabel }) => [project, projectLabel]));
  const muting = { kind, projects: Array.from(labels, ([project, projectLabel]) => ({ project, projectLabel })) };
  if (concerned.length === 0)
    throw new RequestError(`This selection has no ${undo ? 'muted' : 'unmuted'} finding of that kind.`);
  await ask('setAside', undo ? { unmute: muting } : { mute: muting });
  return {
    json: { ...muting, muted: !undo },
    text: () => `${undo ? 'Unmuted' : 'Muted'} ${plainLine(formatMuting(muting))}.\n`,
  };
}

export const wasteCommands: Register = (program) => {
  program
    .command('waste')
    .description('the most expensive causes of waste, and what to do about each')
    .option('--kinds <kinds>', 'only these kinds of finding, separated by commas', kindsIn)
    .addOption(new Option('--patterns <kinds>', 'the same as --kinds').argParser(kindsIn).conflicts('kinds'))
    .option('--all', 'every cause, also those that are folded')
    .action(answering(showWaste));
  program
    .command('dismiss')
    .description('fold a finding away or, given none, list what is dismissed and muted')
    .argument('[finding]', 'its name in the text of `waste`, or its id')
    .option('--undo', 'bring it back')
    .action(answering(dismiss));
  program
    .command('mute')
    .description('fold a kind of finding away, in the projects that the filters choose')
    .argument('<kind>', 'such as cache-expired', kindNamed)
    .option('--undo', 'bring it back')
    .action(answering(mute));
};
