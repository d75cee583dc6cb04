// What VS Code's Agent Host adds to a family: databases and saved chats to match with their events, and moved turns.
import { distinct } from '../../../model/collections';
import type { Fact, Id } from '../../../model/facts';
import { promptIdOf } from '../../copilot-chat/chat';
import { refine as refineChats } from '../../copilot-chat/refine';
import { beginsTurn } from '../../copilot-chat/turns';
import type { SessionFacts } from '../../reader';
import { IMPORTED, MOVED, RESUMED, surfaceOf, type AliasOf } from '../surfaces';

const SAVED_CHAT = /chatSessions[\\/][^\\/]+$/i;

const isHosts = (fact: Fact) => surfaceOf(fact) === 'host';
const labelOf = (fact: Fact) => (fact.type === 'mark' && fact.kind === 'activity' ? fact.label : null);

/** The prompts that a session's databases have totals for. */
const hostedPrompts = (facts: readonly Fact[]): Id[] =>
  facts.flatMap((fact) => (fact.type === 'total' && isHosts(fact) ? fact.checkpoint : []));

/** A chat's database that names no known session belongs to the one that has its latest prompt. */
export function withChatsJoined(family: SessionFacts[]): SessionFacts[] {
  if (family.length === 1) return family;
  const owners = new Map<Id, SessionFacts>();
  for (const session of family)
    for (const fact of session.facts) if (beginsTurn(fact) && !fact.inherited) owners.set(fact.id, session);
  const joined = new Set<SessionFacts>();
  for (const chat of family.filter(({ facts }) => facts.every(isHosts))) {
    const prompts = hostedPrompts(chat.facts);
    const owner = prompts.map((prompt) => owners.get(prompt)).findLast(Boolean);
    if (owner) {
      owner.facts = owner.facts.concat(chat.facts);
      joined.add(chat);
    } else for (const prompt of prompts) owners.set(prompt, chat);
  }
  return family.filter((session) => !joined.has(session));
}

/**
 * Separates the editor's saved chats from the CLI's own sessions. A saved chat keeps only the turns that the CLI didn't
 * log.
 */
export function splitSavedChats(family: SessionFacts[], aliasOf: AliasOf) {
  const sources = family.flatMap(({ facts }) => distinct(facts.map(({ source }) => source)));
  const files = new Set(sources.filter((source) => SAVED_CHAT.test(source)));
  if (files.size === 0) return { own: family, saved: [] };

  const isSaved = ({ source }: Fact) => files.has(source);
  const chats = family.filter(({ facts }) => facts.every(isSaved));
  const own = family
    .filter((session) => !chats.includes(session))
    .map((session) => ({ ...session, facts: session.facts.filter((fact) => !isSaved(fact)) }));
  const hosted = own.flatMap(({ facts }) =>
    hostedPrompts(facts).flatMap((prompt) => [prompt, aliasOf(prompt) ?? prompt]),
  );
  const logged = own.flatMap(({ facts }) => facts.filter(beginsTurn).map(({ id }) => id));
  const known = new Set([...hosted, ...logged].map(promptIdOf));
  function unloggedTurns(facts: readonly Fact[]): Fact[] {
    let isKnown = false;
    return facts.filter((fact) => {
      if (beginsTurn(fact)) isKnown = known.has(fact.id);
      return !isKnown;
    });
  }
  return { own, saved: refineChats(chats.map((chat) => ({ ...chat, facts: unloggedTurns(chat.facts) }))) };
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
