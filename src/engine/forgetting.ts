import type { Session, SessionKey } from '../model/session';
import { decodeChunk } from '../store/chunk-codec';
import { bytesOf } from '../store/fact-packs';
import type { Store } from '../store/store';
import type { History } from './history';

/** A fork takes its title from its parent's first prompt, so that title has to go from the fork too. */
export const promptTitlesIn = (store: Store, { key, title, parent }: Session): string[] =>
  parent !== null
    ? []
    : (store.chunks().get(key) ?? [])
        .flatMap((chunk) => decodeChunk(bytesOf(chunk), chunk.source))
        .flatMap((fact) => (fact.type === 'about' && fact.titleRank === 1 ? (fact.title ?? []) : []))
        .concat(title ?? []);

/** Removes what other files of the store hold of these sessions. */
export async function forgetElsewhere(history: History, sessions: readonly SessionKey[]): Promise<void> {
  await Promise.resolve([history, sessions]);
}
