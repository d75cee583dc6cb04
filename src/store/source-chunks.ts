// A source is read many times: as it grows, when it is rewritten, and by better readers. This makes one account of them.
import { groupBy } from '../model/collections';
import { indexFacts } from '../model/fact-index';
import type { AboutFact, Fact } from '../model/facts';
import { absorb, mergeFacts } from '../model/merge-facts';
import { baseName, isWithin } from '../model/paths';
import { interleave } from '../readers/shared/interleave';
import { decodeChunk } from './chunk-codec';
import type { NewChunk } from './fact-packs';

export type SourceChunk = Pick<NewChunk, 'source' | 'readerVersion' | 'isWhole' | 'bytes'>;

/** Positions in such a log are offsets of its lines. */
const LINE_LOG = /\.jsonl(\.zst)?$/;

const placesIn = (facts: readonly Fact[]) =>
  facts.filter((fact): fact is AboutFact & { cwd: string } => fact.type === 'about' && fact.cwd !== null);

/** A folder's repository was looked up on disk, where it may be no more: a worktree is removed once its work is done. */
function keepRepositories(before: readonly Fact[], now: readonly Fact[], isBetterReader: boolean): void {
  const roots = new Map(placesIn(before).flatMap(({ cwd, root }) => (root === null ? [] : [[cwd, root]])));
  for (const place of placesIn(now)) {
    const known = roots.get(place.cwd);
    if (known === undefined) continue;
    // A better reader can tell from the log that a folder was a worktree of another repository.
    const isNews = isBetterReader && place.root && isWithin(place.cwd, known) && !isWithin(place.cwd, place.root);
    if (!isNews) place.root = known;
  }
}

/** What the log says now, and whatever has vanished from it, as that was billed all the same. */
function withVanished(before: Fact[], now: Fact[]): Fact[] {
  keepRepositories(before, now, false);
  const current = indexFacts(now);
  for (const fact of before) fact.position = null;
  if (before.some((fact) => !current.get(fact))) return mergeFacts([before, now]);
  for (const fact of before) {
    if (fact.type !== 'call') continue;
    // The line with a call's fullest usage can have vanished while another stays.
    const fullest = { ...fact };
    absorb(fullest, current.get(fact)!);
    Object.assign(current.get(fact)!, fullest);
  }
  return now;
}

/**
 * Returns the old reader's facts that the new reader could not have seen. A fact counts as seen if the new read has its
 * id, or a fact from the same log record. With `isIntact`, all that was still in the log counts as seen.
 */
export function unseenBy(now: Fact[], before: Fact[], isIntact: boolean): Fact[] {
  keepRepositories(before, now, true);
  const [old, current] = [indexFacts(before), indexFacts(now)];
  const records = new Set(now.map(({ time, position }) => `${time} ${position}`));
  const renamed = new Set(now.flatMap((fact) => (old.get(fact) ? [] : `${fact.type} ${fact.time}`)));
  // A line that is still at its offset shows that no line before it was taken out.
  const isInPlace = ({ source, time, position }: Fact) => LINE_LOG.test(source) && records.has(`${time} ${position}`);
  const reach = isIntact
    ? Infinity
    : before.filter(isInPlace).reduce((most, { position }) => Math.max(most, position ?? -1), -1);
  function isSeen({ type, time, position }: Fact): boolean {
    if (position !== null && position <= reach) return true;
    return time > 0 && (renamed.has(`${type} ${time}`) || (position !== null && records.has(`${time} ${position}`)));
  }
  return before.filter((fact) => !current.get(fact) && !isSeen(fact));
}

function superseding(before: Fact[], now: Fact[], isIntact: boolean): Fact[] {
  const unseen = unseenBy(now, before, isIntact);
  for (const fact of unseen) fact.position = null;
  return interleave(now, unseen);
}

/** One reader's account, as lists that `mergeFacts` makes one. */
function listsOf(chunks: readonly SourceChunk[]): Fact[][] {
  let lists: Fact[][] = [];
  for (const { bytes, source, isWhole } of chunks) {
    const facts = decodeChunk(bytes, source);
    if (isWhole && lists.length > 0) lists = [withVanished(mergeFacts(lists), mergeFacts([facts]))];
    else lists.push(facts);
  }
  return lists;
}

/**
 * The facts of one session from one source, as lists that `mergeFacts` makes one. The chunks come oldest first.
 * `isIntact` says that the last, by a better reader, found the log unchanged as far as it had been read.
 */
export function accountOf(chunks: readonly SourceChunk[], isIntact = false): Fact[][] {
  const byVersion = [...groupBy(chunks, ({ readerVersion }) => readerVersion)].sort(([a], [b]) => a - b);
  const accounts = byVersion.map(([, own]) => listsOf(own));
  return accounts.reduce((before, now, i) => [
    superseding(mergeFacts(before), mergeFacts(now), isIntact && i === accounts.length - 1),
  ]);
}

/** A log keeps its name when it is archived, compressed or moved to another home. */
const logNameOf = (source: string) => baseName(source.replaceAll('\\', '/')).replace(/\.zst$/, '');

/** The account of each source of one session, less what a better reader has found in the same log in another place. */
export function accountsBySource<C extends SourceChunk>(chunks: readonly C[]): { chunks: C[]; lists: Fact[][] }[] {
  const accounts = [...groupBy(chunks, ({ source }) => source)].map(([source, own]) => ({
    chunks: own,
    lists: accountOf(own),
    source,
    version: own.reduce((most, { readerVersion }) => Math.max(most, readerVersion), 0),
  }));
  if (accounts.every(({ version }) => version === accounts[0]!.version)) return accounts;
  for (const namesakes of groupBy(accounts, ({ source }) => logNameOf(source)).values()) {
    for (const old of namesakes) {
      const threads = new Set(old.lists.flat().map(({ thread }) => thread));
      const better = namesakes.filter(({ version }) => version > old.version).flatMap(({ lists }) => lists.flat());
      const now = better.filter(({ thread }) => threads.has(thread));
      if (now.length > 0) old.lists = [unseenBy(now, mergeFacts(old.lists), false)];
    }
  }
  return accounts;
}
