// Two exports may each hold a part of one session, and one may tell more of its names than the other.
import { indexFacts } from '../model/fact-index';
import type { CallFact, Fact, Id } from '../model/facts';
import { absorb, timeSpanOf } from '../model/merge-facts';
import { baseName, isAbsolute, isWithin } from '../model/paths';
import { interleave } from '../readers/shared/interleave';
import { unseenBy } from '../store/source-chunks';
import { shownFacts } from './carried';
import { aliasOf, type Disclosure } from './disclosure';

const projectOf = (facts: readonly Fact[]) =>
  facts.flatMap((fact) => (fact.type === 'about' ? (fact.root ?? []) : []))[0];

const remoteOf = (facts: readonly Fact[]) =>
  facts.flatMap((fact) => (fact.type === 'about' ? (fact.remote ?? []) : []))[0] ?? null;

/** A project's name tells more than its alias, and its path more than either. */
const tellsMore = (project: string, other: string) =>
  other === aliasOf(baseName(project)) || (isAbsolute(project) && !isAbsolute(other));

/** Calls a project by the name or path that is known for it. */
function renaming(vague: string, project: string, remote: Id | null): Disclosure {
  const [alias, ownName] = [aliasOf(baseName(project)), baseName(project)];
  const name = (text: string | null) => text && text.replaceAll(alias, () => ownName);
  const path = (text: string | null) =>
    name(text !== null && isWithin(text, vague) ? project + text.slice(vague.length) : text);
  const unchanged = { repository: (text: string | null) => text, address: (text: string | null) => text };
  const place = { project, projectName: project, root: project, remote };
  return { person: '', ...place, folder: path, path, name, branch: name, model: name, prose: name, ...unchanged };
}

/** Gives `facts` what `other` tells of them, if that is an export that tells more. */
function withNamesFrom(other: Fact[], facts: Fact[]): Fact[] {
  const [known, vague] = [projectOf(other), projectOf(facts)];
  if (known === undefined || vague === undefined || !tellsMore(known, vague)) return facts;
  const telling = indexFacts(other);
  // A call may have grown since, and has no names but its branch.
  const best = (fact: Fact) => (fact.type === 'call' ? fact : (telling.get(fact) ?? fact));
  return shownFacts(facts, renaming(vague, known, remoteOf(other))).map(best);
}

/** A corrected price replaces the old one, even with less. A cost from before the call had ended does not. */
function takeCost(call: CallFact, later: CallFact | undefined): void {
  if (later?.output !== call.output) return;
  call.loggedUsd = later.loggedUsd;
  call.billed = later.billed;
}

interface Account {
  readonly facts: Fact[];
  readonly readerVersion: number;
  readonly isWhole: boolean;
}

/** A better reader's account stands as far as it reaches. A whole one says all about the time that it spans. */
function corrected(worse: Fact[], better: Fact[], isWhole: boolean): Fact[] {
  const { first, last } = timeSpanOf(isWhole ? better : []);
  const beyond = unseenBy(better, worse, false).filter(
    ({ type, time }) => type === 'about' || time < first || time > last,
  );
  return interleave(better, beyond);
}

/** The fuller export gives the order, and the one that tells more gives the names. */
export function united(stored: Account, imported: Account): Fact[] {
  const earlier = withNamesFrom(imported.facts, stored.facts);
  const later = withNamesFrom(stored.facts, imported.facts);
  if (imported.readerVersion > stored.readerVersion) return corrected(earlier, later, imported.isWhole);
  if (imported.readerVersion < stored.readerVersion) return corrected(later, earlier, stored.isWhole);
  const [fuller, other] = later.length > earlier.length ? [later, earlier] : [earlier, later];
  const costs = new Map(later.flatMap((fact) => (fact.type === 'call' ? [[fact.id, { ...fact }]] : [])));
  const index = indexFacts(fuller);
  const extras = other.filter((fact) => {
    const known = index.get(fact);
    if (known?.type === 'call' || known?.type === 'about') absorb(known, fact);
    return !known;
  });
  const facts = interleave(fuller, extras);
  for (const fact of facts) if (fact.type === 'call') takeCost(fact, costs.get(fact.id));
  return facts;
}
