// Turning sharing on, after a preview, and off.
import fs from 'node:fs';
import path from 'node:path';
import { listOf } from '../../format/text';
import { uncRefusalOf } from '../../io/unc';
import { distinct, groupBy } from '../../model/collections';
import { importedHome, isImported, OWN_NAME } from '../../model/imports';
import { RequestError } from '../../model/request-error';
import { valuesMeant } from '../../queries/filter-names';
import type { TotalsHistory } from '../../queries/history';
import { totalsOf } from '../../queries/totals';
import { personNamed } from '../person';
import { choicesIn, saveChoices, type Choices } from './choices';
import { identityOf, peopleIn } from './folder';
import { machineOf } from './machine';
import { loggedSessions, projectTest } from './months';

export type SharingPlan = Awaited<ReturnType<typeof planSharing>>;

function storeOf({ store }: TotalsHistory): string {
  if (store.folder !== null) return store.folder;
  throw new RequestError('Sharing needs a history that is kept. Leave out --home, or name its folder with --store.');
}

function checkFolder(folder: string, store: string): void {
  if (path.relative(store, folder).split(path.sep)[0] !== '..' && !path.isAbsolute(path.relative(store, folder)))
    throw new RequestError(`${folder} is part of your own history. Name a folder that others can reach.`);
  const nearest = fs.existsSync(folder) ? folder : path.dirname(folder);
  if (!fs.existsSync(nearest)) throw new RequestError(uncRefusalOf(folder) ?? `There is no folder ${nearest}.`);
  if (!fs.statSync(nearest).isDirectory()) throw new RequestError(`${nearest} is a file, not a folder.`);
}

/** A name that fits two projects must not share the one that wasn't meant. */
function projectNamed(history: TotalsHistory, name: string, own: ReadonlySet<string | null>): string {
  const keys = valuesMeant(history, 'project', name).filter((key) => own.has(key));
  if (keys.length === 0) throw new RequestError(`This machine has no sessions in a project "${name}".`);
  if (keys.length > 1) throw new RequestError(`"${name}" names ${listOf(keys)}. Give a whole path.`);
  return keys[0]!;
}

/** What these choices would share, and with whom. It writes nothing. `projects` can be names. */
export async function planSharing(history: TotalsHistory, asked: Choices) {
  const store = storeOf(history);
  const { folder, details, reads } = asked;
  const person = personNamed(asked.person)!;
  checkFolder(folder, store);
  const byProject = groupBy(loggedSessions(history), ({ origin }) => origin.project);
  const ownProjects = new Set(byProject.keys());
  const projects = asked.projects && distinct(asked.projects.map((name) => projectNamed(history, name, ownProjects)));
  const choices: Choices = { folder, person, projects: projects?.sort() ?? null, details, reads };

  const people = distinct(await peopleIn(folder, (await machineOf(store))?.id)).filter((name) => name !== null);
  const teammates = people.filter((name) => name !== person).sort();
  if (details && teammates.length > 0)
    throw new RequestError(`Details are only for your own machines, and ${folder} has files of ${listOf(teammates)}.`);

  const isShared = projectTest(history, choices);
  const before = choicesIn(store);
  const identity = await identityOf(folder).catch(() => null);
  const isSameFolder = before?.folder === folder || (identity !== null && before?.identity === identity);
  return {
    choices,
    totals: totalsOf([...byProject.values()].flat().filter(isShared)),
    projects: Array.from(byProject, ([key, own]) => ({
      key,
      label: history.projects.labelOf(key),
      sessions: own.length,
      isShared: isShared(own[0]!),
    })).sort((a, b) => b.sessions - a.sessions),
    teammates,
    /** Whether other machines share under this name already. */
    hasOwnMachines: people.includes(person),
    isNewFolder: identity === null,
    /** The folder that was shared until now, if it is another. */
    leaves: before && !isSameFolder ? before.folder : null,
    /** Whether the user has agreed to just this before. */
    isAgreed:
      before?.identity === identity && JSON.stringify(before) === JSON.stringify(saved(choices, before.identity)),
  };
}

const saved = (choices: Choices, identity: string) => ({ ...choices, identity, isLeaving: false });

/** What the user imported under their account's name stays their own. */
function takeName(history: TotalsHistory, person: string): void {
  const { store, rollups } = history;
  const home = importedHome(history.personOf(OWN_NAME));
  const isFirstName = store.people[OWN_NAME] === undefined;
  const hasOwnImports = isFirstName && [...rollups.values()].some(({ origin }) => origin.home === home);
  if (hasOwnImports) store.namePerson(home, person);
  const renamed = Object.keys(store.people).filter(isImported);
  for (const key of [...renamed, OWN_NAME]) store.namePerson(key, person);
}

/** Takes the choices of a plan that the user has seen. The next round writes. */
export async function startSharing(history: TotalsHistory, choices: Choices): Promise<void> {
  const store = storeOf(history);
  fs.mkdirSync(choices.folder, { recursive: true });
  await history.store.transact(() => takeName(history, choices.person));
  await saveChoices(store, saved(choices, await identityOf(choices.folder)));
}

/** The next round takes this machine's sessions out of the folder, and is the last. */
export async function stopSharing(history: TotalsHistory): Promise<void> {
  const store = storeOf(history);
  const choices = choicesIn(store);
  if (choices) await saveChoices(store, { ...choices, isLeaving: true });
}
