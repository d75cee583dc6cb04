// What VS Code's Agent Host adds to a family: databases to join to their events, and turns that were billed elsewhere.
import type { Fact, Id } from '../../../model/facts';
import type { SessionFacts } from '../../reader';
import { IMPORTED, MOVED, RESUMED, surfaceOf } from '../surfaces';

const isHosts = (fact: Fact) => surfaceOf(fact) === 'host';
const beginsTurn = (fact: Fact) => fact.type === 'prompt' && fact.thread === '';
const labelOf = (fact: Fact) => (fact.type === 'mark' && fact.kind === 'activity' ? fact.label : null);

/** A chat's database that names no known session belongs to the one whose events have its latest prompt. */
export function withChatsJoined(family: SessionFacts[]): SessionFacts[] {
  const owners = new Map<Id, SessionFacts>();
  for (const session of family)
    for (const fact of session.facts) if (beginsTurn(fact) && !fact.inherited) owners.set(fact.id, session);
  const joined = new Set<SessionFacts>();
  for (const chat of family.filter(({ facts }) => facts.every(isHosts))) {
    const latest = chat.facts.findLast(({ type, id }) => type === 'prompt' && owners.has(id));
    if (!latest) continue;
    const owner = owners.get(latest.id)!;
    owner.facts = owner.facts.concat(chat.facts);
    joined.add(chat);
  }
  return family.filter((session) => !joined.has(session));
}

/** The prompts of the turns that were copied: as the host lists them, else those before the first real call or resume. */
function movedPrompts(events: readonly Fact[], host: readonly Fact[]): Set<Id | null> {
  const listed = host.flatMap((fact) => (fact.type === 'mark' && fact.label === IMPORTED ? [fact.target] : []));
  if (listed.length > 0 || !events.some((fact) => labelOf(fact) === MOVED)) return new Set(listed);
  const prompts: Id[] = [];
  for (const fact of events) {
    if (labelOf(fact) === RESUMED) break;
    if (fact.type === 'call' && fact.output !== null) return new Set(prompts.slice(0, -1));
    if (beginsTurn(fact)) prompts.push(fact.id);
  }
  return new Set(prompts);
}

/** A chat that was moved from Copilot Chat begins with a copy of its turns. They fill the context, and made no calls here. */
export function withoutMovedTurns(events: Fact[], host: readonly Fact[]): Fact[] {
  const moved = movedPrompts(events, host);
  if (moved.size === 0) return events;
  const calls = new Set<Fact>();
  let isCopy = false;
  for (const fact of events) {
    if (beginsTurn(fact)) isCopy = moved.has(fact.id);
    else if (labelOf(fact) === RESUMED) isCopy = false;
    if (labelOf(fact) === MOVED || (isCopy && fact.type !== 'total')) fact.inherited = true;
    if (isCopy && fact.type === 'call' && fact.output === null) calls.add(fact);
  }
  return events.filter((fact) => !calls.has(fact));
}
