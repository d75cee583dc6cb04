// The facts that an export carries. Copies are marked and running totals are resolved, so any part of a session stands alone.
import type { CallFact, Fact, Hash, Id, MarkFact } from '../model/facts';
import { baseName, nameHash } from '../model/paths';
import { fileOf, isGitMark, toolCallIdOf, type Session } from '../model/session';
import { shownChoice, shownSubject, shownVerb, type Disclosure } from './disclosure';
import type { SessionPart } from './part';
import type { CallEntry } from './tables';

/** An importer has the catalog. Any other cost travels with its call. */
function withCost({ id, spend: { fact, costUsd, costSource } }: CallEntry): CallFact {
  const isListed = costSource === 'catalog' || costSource === 'estimate';
  return { ...fact, id, madeIn: null, loggedUsd: isListed ? null : costUsd, billed: costSource === 'credits' };
}

const toolCallOf = (fact: Fact) => toolCallIdOf(fact) ?? -1;

function selectedFacts(session: Session, part: SessionPart, isInSpan: (time: number) => boolean): Fact[] {
  const calls = new Map<Fact, CallFact>(part.calls.map((entry) => [entry.spend.fact, withCost(entry)]));
  const toolCalls = new Set<Id>(part.toolCalls.map(({ toolCall }) => toolCall.fact.id));
  const leftOut = new Set([...part.leftOut].filter(({ type }) => type === 'toolCall').map(({ id }) => id));
  const facts: Fact[] = [];
  for (const fact of session.facts) {
    if (fact.type === 'total' || part.leftOut.has(fact) || leftOut.has(toolCallOf(fact))) continue;
    if (fact.type !== 'about' && !isInSpan(fact.time) && !toolCalls.has(toolCallOf(fact))) continue;
    facts.push(calls.get(fact) ?? fact);
    calls.delete(fact);
  }
  return [...facts, ...calls.values()];
}

/** Keeps only the mentions of files that were read, under their shown names: analysis asks about no others. */
function shownMentions(facts: readonly Fact[], shown: Disclosure): Map<Hash, Hash> {
  const paths = facts.flatMap((fact) => (fact.type === 'toolCall' ? fact.reads : []));
  return new Map(paths.map((path) => [nameHash(path), nameHash(shown.path(path)!)]));
}

function shownLabel({ part, kind, label }: Extract<Fact, { type: 'content' }>, shown: Disclosure): string | null {
  if (fileOf({ kind, part, label }) !== null) return shown.path(label);
  if (part === 'skill') return shown.prose(label) ?? shownChoice(label && baseName(label), shown);
  return part === 'listing' || kind === 'tool_call' ? shown.name(label) : shown.prose(label);
}

const BARE_MARK = { label: null, amount: null, target: null, branch: null, repository: null, url: null };

/** An address or a commit's hash would lead to a hidden project. */
function shownGitMark(fact: MarkFact, shown: Disclosure): MarkFact {
  const isPullRequest = fact.amount !== null;
  return {
    ...fact,
    label: isPullRequest ? shown.repository(fact.label) : shown.address(fact.label),
    branch: shown.branch(fact.branch),
    repository: shown.address(fact.repository),
    url: shown.address(fact.url),
  };
}

function disclosed(fact: Fact, shown: Disclosure, mentions: Map<Hash, Hash>, edited: Set<string>): Fact {
  const paths = (list: readonly string[]) => list.map((path) => shown.path(path)!);
  switch (fact.type) {
    case 'about': {
      const cwd = fact.cwd && shown.folder(fact.cwd);
      const names = { branch: shown.branch(fact.branch), role: shown.name(fact.role), title: shown.prose(fact.title) };
      return { ...fact, ...names, cwd, root: cwd && shown.root, address: null, remote: cwd ? shown.remote : null };
    }
    case 'call':
    case 'total':
      return {
        ...fact,
        model: shown.model(fact.model),
        ...('branch' in fact && { branch: shown.branch(fact.branch) }),
      };
    case 'prompt':
      return {
        ...fact,
        command: shown.name(fact.command),
        opening: shown.prose(fact.opening),
        mentions: fact.mentions.flatMap((hash) => mentions.get(hash) ?? []),
      };
    case 'content':
      return { ...fact, label: shownLabel(fact, shown) };
    case 'toolCall':
      return {
        ...fact,
        name: shown.name(fact.name)!,
        verb: shownVerb(fact, shown),
        subject: shownSubject(fact, shown),
        reads: paths(fact.reads),
        writes: paths(fact.writes),
        runs: paths(fact.runs),
        // Analysis asks only whether an edited file was searched, and any other word here may be the pattern.
        searched: paths(fact.searched.filter((path) => edited.has(path))),
      };
    case 'toolResult':
      return fact;
    case 'change':
      return { ...fact, path: shown.path(fact.path)! };
    case 'mark':
      if (isGitMark(fact)) return shownGitMark(fact, shown);
      return { ...fact, label: fact.kind === 'file-given' ? shown.path(fact.label) : shown.name(fact.label) };
    case 'limit':
      // Somebody else's plan must not show as the importer's. Only the time is kept, for the session's length.
      return { ...fact, type: 'mark', kind: 'activity', ...BARE_MARK };
  }
}

export function shownFacts(facts: readonly Fact[], shown: Disclosure): Fact[] {
  const mentions = shownMentions(facts, shown);
  const edited = new Set(
    facts.flatMap((fact) => (fact.type === 'toolCall' && fact.role === 'edit' ? fact.writes : [])),
  );
  return facts.map((fact) => disclosed(fact, shown, mentions, edited));
}

export const carriedFacts = (
  session: Session,
  part: SessionPart,
  shown: Disclosure,
  isInSpan: (time: number) => boolean,
): Fact[] => shownFacts(selectedFacts(session, part, isInSpan), shown);
