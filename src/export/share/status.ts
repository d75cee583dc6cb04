// How far the shared folder has been read. That is kept in checkpoints, so it is saved together with the facts.
import { compareText, distinct, groupBy } from '../../model/collections';
import { importedHome } from '../../model/imports';
import type { SessionKey } from '../../model/session';
import type { TotalsHistory } from '../../queries/history';
import type { Store } from '../../store/store';
import { choicesIn } from './choices';
import type { MachineMonth, MonthHead } from './layout';

const PREFIX = 'shared:';

/** The first line of a month's file. */
export interface SharedHead extends MonthHead {
  readonly exportedAt: string;
  readonly details: boolean;
}

export const checkpointPath = ({ machine, month }: MachineMonth): string => `${PREFIX}${machine}/${month}`;

/** What the chunks from a machine's month have for a source. */
export const sourceOf = (place: MachineMonth): string => importedHome(checkpointPath(place));

/** Whether another machine has this session in the shared folder, as far as that has been read. */
export const isSharedByOthers = (store: Store, session: SessionKey): boolean =>
  store
    .chunks()
    .get(session)
    ?.some(({ source }) => source.startsWith(importedHome(PREFIX))) ?? false;

/** The head of the latest file that history has taken in for this machine and month. */
export const lastRead = (store: Store, place: MachineMonth) =>
  store.checkpointOf(checkpointPath(place))?.cursor as SharedHead | undefined;

function peopleRead(history: TotalsHistory) {
  const checkpoints = history.store.checkpointsUnder(PREFIX);
  const heads = checkpoints.map(({ cursor }) => cursor as SharedHead);
  const people = Array.from(
    groupBy(heads, ({ person }) => person),
    ([person, own]) => ({
      person,
      /** Whether these are the user's own other machines. */
      isOwn: !history.isTeammates(importedHome(person)),
      machines: distinct(own.map(({ machine }) => machine)).length,
      updatedAt: Math.max(...own.map(({ exportedAt }) => Date.parse(exportedAt))),
    }),
  );
  return people.sort((a, b) => compareText(a.person, b.person));
}

export type Sharing = ReturnType<typeof sharing>;

/** What is being shared, and whose files have been read. */
export function sharing(history: TotalsHistory) {
  const choices = choicesIn(history.store.folder);
  return { choices, people: choices ? peopleRead(history) : [] };
}
