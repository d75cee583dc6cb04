import os from 'node:os';
import * as vscode from 'vscode';
import { joinFolder, leaveFolder, shareRound } from '../../engine/sharing';
import type { Choices } from '../../export/share/choices';
import type { Problem } from '../../export/share/folder';
import { isPersonName, PERSON_NAME_RULE } from '../../export/person';
import { plural } from '../../format/units';
import { MINUTE_MS } from '../../model/calendar';
import { leftText, roundText, sharingPreview, sharingQuestion, type Round } from '../../reports/sharing';
import { registerOwnDataCommands } from '../commands';
import type { Connection } from '../connection';
import { askText, pickMany, pickOne, whileBusy } from '../dialogs';
import { literal } from '../literal';
import { inform, notify, notifyOnce } from '../notices';

const TITLE = 'Share History';
const READ_EVERY_MS = MINUTE_MS;
/** Each write makes a sync tool send a whole month to everyone. */
const WRITE_EVERY_MS = 10 * MINUTE_MS;

const pick = <Item extends vscode.QuickPickItem>(items: readonly Item[], placeHolder: string) =>
  pickOne(items, { title: TITLE, placeHolder });

const WAYS = [
  { label: 'With a team', detail: 'No titles, prompts or absolute paths', details: false, reads: true },
  {
    label: 'Write without reading',
    detail: "The same, and the others' sessions stay out",
    details: false,
    reads: false,
  },
  { label: 'Between my own machines', detail: 'Titles and paths too', details: true, reads: true },
];

function noticeOf(problems: readonly Problem[]): Parameters<typeof notify>[0] {
  const messages = problems.map(({ message }) => message);
  if (messages.length === 1) return { message: messages[0]!, isWarning: true };
  const message = `The shared folder has ${messages.length} problems.`;
  const showAll = () => vscode.window.showWarningMessage(message, { modal: true, detail: messages.join('\n\n') });
  return { message: `${message} ${messages[0]}`, isWarning: true, buttons: { 'Show All': showAll } };
}

/** Null for all projects. Undefined if the user cancels. */
async function pickProjects({ ask }: Connection, choices: Choices, before: Choices['projects'] | undefined) {
  const { projects } = await ask('planSharing', choices);
  const [all, some] = [{ label: 'All projects', detail: 'Also those that you start later' }, { label: 'Only some…' }];
  const answer = await pick(projects.length === 0 ? [all] : before ? [some, all] : [all, some], 'What to share');
  if (answer !== some) return answer && null;
  const items = projects.flatMap(({ key, label, sessions }) =>
    key === null
      ? []
      : { key, label: literal(label), description: plural(sessions, 'session'), picked: before?.includes(key) },
  );
  const options = { title: TITLE, placeHolder: 'Choose the projects to share' };
  const chosen = await pickMany(items, options);
  return chosen?.map(({ key }) => key);
}

async function askForChoices(connection: Connection, before: Choices | null): Promise<Choices | undefined> {
  const [place] =
    (await vscode.window.showOpenDialog({
      title: `${TITLE}: choose a folder that you sync or mount`,
      defaultUri: vscode.Uri.file(before?.folder ?? os.homedir()),
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  if (!place) return undefined;
  const person = await askText({
    title: TITLE,
    prompt: 'Which name goes on your sessions? Give the same on all your machines, and they count as one.',
    value: before?.person,
    validateInput: (name) => (isPersonName(name) ? null : PERSON_NAME_RULE),
  });
  const way = person !== undefined && (await pick(WAYS, 'How to share'));
  if (!way) return undefined;
  const choices = { folder: place.fsPath, person, projects: null, details: way.details, reads: way.reads };
  const projects = await pickProjects(connection, choices, before?.projects);
  return projects === undefined ? undefined : { ...choices, projects };
}

async function runAndTell(
  connection: Connection,
  run: () => Promise<Round>,
  textOf: (round: Round) => Promise<string> | string = roundText,
) {
  const round = await whileBusy('Updating the shared folder', run);
  connection.announceChange();
  inform(await textOf(round));
  if (round.problems.length > 0) notify(noticeOf(round.problems));
}

async function setUp(connection: Connection, before: Choices | null): Promise<void> {
  const choices = await askForChoices(connection, before);
  if (!choices) return;
  const plan = await connection.ask('planSharing', choices);
  const options = { modal: true, detail: sharingPreview(plan) };
  if (await vscode.window.showInformationMessage(sharingQuestion(plan), options, 'Share'))
    await runAndTell(connection, () => joinFolder(connection.ask, plan));
}

async function share(connection: Connection): Promise<void> {
  const { ask } = connection;
  const { choices } = await ask('sharing', {});
  if (!choices || choices.isLeaving) return setUp(connection, choices);
  const textOfLeaving = async () => leftText(choices.folder, !(await ask('sharing', {})).choices);
  const actions = [
    { label: 'Update now', run: () => runAndTell(connection, () => shareRound(ask)) },
    { label: 'Change what is shared…', run: () => setUp(connection, choices) },
    {
      label: 'Stop sharing',
      detail: "Your sessions leave the folder, and then the others' histories",
      run: () => runAndTell(connection, () => leaveFolder(ask), textOfLeaving),
    },
  ];
  await (await pick(actions, literal(`Sharing ${choices.folder} as ${choices.person}`)))?.run();
}

/** Runs a round once all logs are read, and then now and then. The engine's thread does the work. */
function runRounds(connection: Connection): vscode.Disposable {
  let [readAt, writtenAt] = [0, 0];
  let isRunning = false;
  /** By whether the round wrote, since only such a round has the problems of writing. */
  const lastProblems = new Map<boolean, string[]>();

  /** A file that is still arriving is no news, so a problem must last for two rounds. It is told once a day. */
  async function tellOf(problems: readonly Problem[], wrote: boolean): Promise<void> {
    const lasting = problems.filter(({ path }) => lastProblems.get(wrote)?.includes(path));
    lastProblems.set(
      wrote,
      problems.map(({ path }) => path),
    );
    const key = `sharing ${new Date().toDateString()} ${lasting.map(({ path }) => path).join()}`;
    if (lasting.length > 0) await notifyOnce(connection, { key, ...noticeOf(lasting) });
  }

  async function round(): Promise<void> {
    if (!(await connection.ask('sharing', {})).choices) return;
    const writes = Date.now() - writtenAt >= WRITE_EVERY_MS;
    if (writes) writtenAt = Date.now();
    const { received, removed, problems } = await shareRound(connection.ask, { writes });
    if (received + removed > 0) connection.announceChange();
    await tellOf(problems, writes);
  }

  async function tick(): Promise<void> {
    if (isRunning || !connection.isSettled || connection.progress || connection.isSample) return;
    isRunning = true;
    readAt = Date.now();
    // A failing engine or store shows in the status bar.
    await round().catch(() => {});
    isRunning = false;
  }

  const timer = setInterval(() => void tick(), READ_EVERY_MS);
  const first = connection.onDidChange(() => readAt === 0 && tick());
  return vscode.Disposable.from(first, { dispose: () => clearInterval(timer) });
}

export const registerSharing = (connection: Connection): vscode.Disposable =>
  vscode.Disposable.from(
    runRounds(connection),
    registerOwnDataCommands(connection, { share: () => share(connection) }),
  );
