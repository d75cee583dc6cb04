// The tools, MCP servers, skills and plugins that sessions are offered, and which of them go unused.
import type { Offer } from '../../model/agent-settings';
import type { MarkKind } from '../../model/facts';
import type { Session, Thread } from '../../model/session';
import type { SizedOffer } from '../../model/trace';
import { tokensIn } from '../attribution/estimates';
import { skillName } from '../attribution/standing';
import { UNUSED_WHEN } from '../detectors/unused-tools';

const KINDS: Partial<Record<MarkKind, Offer['kind']>> = {
  'tool-offered': 'tool',
  'server-offered': 'server',
  'skill-offered': 'skill',
};

/** `skill:review` */
export const offerId = ({ kind, name }: Offer): string => `${kind}:${name}`;

export function offerFrom(id: string): Offer | null {
  const [, kind, name] = /^(tool|server|skill|plugin):(.+)$/.exec(id) ?? [];
  return name === undefined ? null : { kind: kind as Offer['kind'], name };
}

/** A plugin's skills are named `plugin:skill`, and are turned off together. */
export function offersIn({ marks }: Thread): SizedOffer[] {
  const offers = new Map<string, SizedOffer>();
  for (const { fact } of marks) {
    const kind = KINDS[fact.kind];
    if (!kind || !fact.label || !fact.amount) continue;
    const isPlugin = kind === 'skill' && fact.label.includes(':');
    const offer: Offer = isPlugin ? { kind: 'plugin', name: fact.label.split(':')[0]! } : { kind, name: fact.label };
    const tokens = (offers.get(offerId(offer))?.tokens ?? 0) + Math.round(tokensIn(fact.amount));
    offers.set(offerId(offer), { ...offer, tokens });
  }
  return [...offers.values()];
}

/** A name counts for every kind of offer, so that doubt keeps a thing turned on. */
export function usedNamesIn({ threads }: Session): string[] {
  const names = new Set<string>();
  for (const { toolCalls, turns, contextPieces } of threads) {
    for (const { fact } of toolCalls) {
      names.add(fact.name);
      if (fact.subject) names.add(fact.subject);
      // An agent with no tool for skills reads their files.
      for (const path of fact.reads) if (/\/skill\.md$/i.test(path)) names.add(skillName(path));
    }
    for (const { prompt } of turns) if (prompt?.command) names.add(prompt.command.replace(/^[/$]/, ''));
    for (const { part, label } of contextPieces) if (part === 'skill' && label) names.add(skillName(label));
  }
  return [...names].sort();
}

export interface OfferedSession {
  readonly startedAt: number;
  readonly offers: readonly SizedOffer[];
  readonly used: readonly string[];
}

/** What the latest session was still offered, and 30 days of sessions never used. They come newest first. */
export function unusedOffers(sessions: readonly OfferedSession[]): SizedOffer[] {
  const { sessions: fewestSessions, offeredMs, unusedMs } = UNUSED_WHEN;
  const [latest] = sessions;
  if (!latest) return [];
  const recent = sessions.filter(({ startedAt }) => latest.startedAt - startedAt <= unusedMs);
  const used = [...new Set(recent.flatMap((session) => session.used))];
  // A plugin shows in the names of its skills, subagents and servers.
  const isUsed = ({ kind, name }: Offer) =>
    used.some((other) => other === name || (kind === 'plugin' && other.includes(name)));
  return latest.offers.filter((offer) => {
    if (isUsed(offer)) return false;
    const offered = recent.filter(({ offers }) =>
      offers.some(({ kind, name }) => name === offer.name && kind === offer.kind),
    );
    return offered.length >= fewestSessions && latest.startedAt - offered.at(-1)!.startedAt >= offeredMs;
  });
}
