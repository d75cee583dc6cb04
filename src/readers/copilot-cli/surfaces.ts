// Copilot CLI records one session in several kinds of file, called surfaces here. Each surface's facts get a tag on
// their thread's name, which keeps them apart until `refine` has chosen among them.
import { idOf } from '../../io/hash';
import { groupBy } from '../../model/collections';
import type { Fact, FactSink, Id } from '../../model/facts';

export type Surface = 'events' | 'store' | 'otel' | 'workspace' | 'host';

const TAG = /^<(\w+)>/;

/** A thread as a surface other than the events names it. */
export const threadOn = (surface: Exclude<Surface, 'events'>, thread = ''): string => `<${surface}>${thread}`;

export const surfaceOf = ({ thread }: Fact): Surface => (TAG.exec(thread)?.[1] ?? 'events') as Surface;

export const untagged = (thread: string): string => thread.replace(TAG, '');

const ALIAS = 'alias';

/** Notes the id by which other surfaces know a call or a tool call. */
export function addAlias(facts: FactSink, of: Id, alias: Id | undefined): void {
  if (alias !== undefined) facts.add('mark', { id: idOf(of, ALIAS), kind: 'activity', label: ALIAS, target: alias });
}

export const isAlias = (fact: Fact): boolean =>
  fact.type === 'mark' && fact.kind === 'activity' && fact.label === ALIAS;

export type AliasOf = (id: Id) => Id | undefined;

/** A gateway can give many responses one id. It then names none of them, on any surface. */
function callsSharingAnAlias(facts: readonly Fact[], aliases: ReadonlyMap<Id, Id>): Id[] {
  const calls = facts.filter((fact) => fact.type === 'call');
  const byAlias = groupBy(calls, ({ id }) => aliases.get(idOf(id, ALIAS)));
  byAlias.delete(undefined);
  const count = (values: unknown[]) => new Set(values).size;
  // One call has one id on each surface.
  return [...byAlias.values()]
    .filter((named) => count(named.map(({ id }) => id)) > count(named.map(({ surface }) => surface)))
    .flatMap((named) => named.map(({ id }) => id));
}

export function aliasesIn(facts: readonly Fact[]): AliasOf {
  const aliases = new Map<Id, Id>();
  for (const fact of facts) if (fact.type === 'mark' && isAlias(fact)) aliases.set(fact.id, fact.target!);
  for (const call of callsSharingAnAlias(facts, aliases)) aliases.delete(idOf(call, ALIAS));
  return (id) => aliases.get(idOf(id, ALIAS));
}

/** Starts the label of the mark that ends a fork's copied history. The parent's id follows. */
export const FORKED_FROM = 'forked from ';

/** Labels of marks about a chat that was moved here from Copilot Chat: the start and end of its copy, and a copied turn. */
export const MOVED = 'moved';
export const RESUMED = 'resumed';
export const IMPORTED = 'imported';
