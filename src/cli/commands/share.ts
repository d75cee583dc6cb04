import path from 'node:path';
import { Option } from 'commander';
import type { Ask } from '../../engine/requests';
import { joinFolder, leaveFolder, shareRound } from '../../engine/sharing';
import type { Sharing } from '../../export/share/status';
import { plainLine } from '../../format/text';
import { formatWallClock } from '../../format/units';
import { RequestError } from '../../model/request-error';
import type { Filter } from '../../queries/selection';
import { leftText, roundText, sharingPreview, sharingQuestion, type Round } from '../../reports/sharing';
import { answering, isConfirmed, type Context, type Output, type Register } from '../command';
import { filterOf } from '../options';
import { countColumn, page, table, textColumn } from '../table';
import { refuseCsv } from './transfer';

interface ShareOptions {
  readonly as?: string;
  readonly only?: string[];
  readonly details?: boolean;
  readonly writeOnly?: boolean;
  readonly off?: boolean;
  readonly yes?: boolean;
  readonly csv?: boolean;
}

type Person = Sharing['people'][number];

export function printProblems({ problems }: Pick<Round, 'problems'>): void {
  for (const { message } of problems) console.error(`turnmeter: ${plainLine(message)}`);
}

/** An option that seems to limit what is shared must never be passed over. */
function check(folder: string | undefined, options: ShareOptions, { project, ...others }: Filter): void {
  refuseCsv(options);
  const { as, only, details, writeOnly, off } = options;
  if (Object.values(others).some((value) => value !== undefined))
    throw new RequestError('Sharing takes whole projects, and no other filter. Choose them with --only.');
  if (folder === undefined && [as, only, details, writeOnly, project].some((value) => value !== undefined))
    throw new RequestError('To change what is shared, give the folder and all of your choices again.');
  if (folder !== undefined && off) throw new RequestError('--off takes no folder.');
  if (folder !== undefined && as === undefined) throw new RequestError('Give your name with --as.');
}

/** Null if the user declines. */
async function join(ask: Ask, folder: string, options: ShareOptions, { project }: Filter): Promise<Round | null> {
  const named = [...(options.only ?? []), ...(project === undefined ? [] : [project])];
  const plan = await ask('planSharing', {
    folder: path.resolve(folder),
    person: options.as!,
    projects: named.length > 0 ? named.map((name) => filterOf({ project: name }).project!) : null,
    details: options.details ?? false,
    reads: !options.writeOnly,
  });
  if (plan.isAgreed) return shareRound(ask);
  console.error(`${sharingPreview(plan)}\n`);
  const agrees = options.yes || (await isConfirmed(sharingQuestion(plan), 'Nothing was shared.'));
  return agrees ? joinFolder(ask, plan) : null;
}

async function share({ engine, ask, filter }: Context, options: ShareOptions, folder?: string): Promise<Output> {
  check(folder, options, filter);
  const before = (await ask('sharing', {})).choices;
  if (folder === undefined && !before) {
    if (options.off) return { json: { sharing: null }, text: () => page('Sharing is off.') };
    throw new RequestError('No folder is shared. Start with: turnmeter share FOLDER --as NAME');
  }
  const round = await (folder !== undefined
    ? join(ask, folder, options, filter)
    : options.off
      ? leaveFolder(ask)
      : shareRound(ask));
  if (!round) return { json: { sharing: before }, text: () => page('Nothing was shared.') };
  // Analyses and saves what has arrived, so that the next command doesn't have to.
  await engine.ingester.makeDetails();
  printProblems(round);

  const { choices, people } = await ask('sharing', {});
  const columns = [
    textColumn<Person>('Person', ({ person, isOwn }) => (isOwn ? `${person} (you)` : person)),
    countColumn('Machines', 'machines'),
    textColumn<Person>('Last update', ({ updatedAt }) => formatWallClock(engine.history.calendar.wallClock(updatedAt))),
  ];
  const text = () =>
    !choices || choices.isLeaving
      ? page(plainLine(leftText(before!.folder, !choices)))
      : page(
          plainLine(`Sharing ${choices.folder} as ${choices.person}. ${roundText(round)}`),
          people.length > 0 && table(columns, people),
        );
  return { json: { sharing: choices, ...round, people }, text };
}

export const shareCommand: Register = (program) =>
  program
    .command('share')
    .description('keep one history with your other machines or your team, through a folder that you sync or mount')
    .argument('[folder]', 'starts sharing there; without it, writes and reads the shared folder once')
    .option('--as <person>', 'your name, the same on all your machines')
    .addOption(
      new Option('--only <project>', 'share only this project; repeatable').argParser<string[]>((name, names = []) => [
        ...names,
        name,
      ]),
    )
    .option('--details', 'keep titles and whole paths, in a folder that only your own machines use')
    .option('--write-only', "don't read the others' sessions")
    .option('--off', 'stop, and take your sessions out of the folder')
    .option('--yes', 'do not ask first')
    .action(answering(share));
