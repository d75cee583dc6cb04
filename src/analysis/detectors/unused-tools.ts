import { DAY_MS } from '../../model/calendar';
import type { FindingOf } from '../../model/finding';
import type { StandingItem } from '../attribution/standing';
import { FEWEST_TOKENS_TO_TRIM, isSmall, severityOf } from './detector';
import { listOf } from '../../format/text';
import { formatTokens, plural } from '../../format/units';
import { UNKNOWN_MODEL, type SessionKey } from '../../model/session';
import { sumOf } from '../../model/tokens';

export const unusedTools = { kind: 'unused-tools', label: 'Unused tools' } as const;

/** Something is unused when this many sessions were offered it, over this long, and none used it in this long. */
export const UNUSED_WHEN = { sessions: 5, offeredMs: 7 * DAY_MS, unusedMs: 30 * DAY_MS };
const MOST_NAMED = 3;
/** Turning off one thing is little trouble, so less makes it worthwhile. */
const FEWEST_TOKENS_OF_ONE = 1000;

/** One of an agent's sessions in a project. */
export interface ProjectSession {
  readonly time: number;
  readonly offered: (kind: 'server' | 'skill') => readonly StandingItem[];
}

/** The session that the findings are listed under. */
interface Latest {
  readonly key: SessionKey;
  readonly id: string;
  readonly agent: string;
  readonly log: string | null;
  readonly models: readonly string[];
}

type UnusedFinding = FindingOf<typeof unusedTools.kind>;

type Offer = ReturnType<typeof unusedOffers>[number];

/** A plugin's skill is offered as `plugin:skill`, and can be used by its folder's name. */
const bareName = (name: string) => name.slice(name.lastIndexOf(':') + 1);

/** What the latest of these sessions was still offered, and none of them used. */
function unusedOffers(sessions: readonly ProjectSession[], kind: 'server' | 'skill') {
  const latest = sessions.at(-1)!;
  const offered = latest.offered(kind);
  if (offered.length === 0) return [];
  const used = new Set<string>();
  const offers = new Map(offered.map(({ name }) => [name, { since: Infinity, items: [] as StandingItem[] }]));
  for (const session of sessions) {
    for (const item of session.offered(kind)) {
      if (item.uses > 0) used.add(bareName(item.name));
      const own = offers.get(item.name);
      if (!own) continue;
      own.since = Math.min(own.since, session.time);
      own.items.push(item);
    }
  }
  return offered.flatMap(({ name, tokens }) => {
    const { since, items } = offers.get(name)!;
    const isLongOffered = items.length >= UNUSED_WHEN.sessions && latest.time - since >= UNUSED_WHEN.offeredMs;
    if (!isLongOffered || used.has(bareName(name))) return [];
    return { name, tokens, sessions: items.length, costUsd: sumOf(items, ({ costUsd }) => costUsd) };
  });
}

function findingOf(latest: Latest, time: number, offers: readonly Offer[], noun: string): UnusedFinding {
  const { key, id, agent, log, models } = latest;
  const names = offers.map(({ name }) => name);
  const tokens = sumOf(offers, (offer) => offer.tokens);
  const costUsd = sumOf(offers, (offer) => offer.costUsd);
  const sessions = Math.min(...offers.map((offer) => offer.sessions));
  const isOne = names.length === 1;
  const named = listOf(names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), 'others'] : names);
  const what = isOne ? `The ${noun} ${named} was` : `${plural(names.length, noun)} (${named}) were`;
  const size = tokens === null ? '' : `, at ${formatTokens(tokens)} tokens a call`;
  const subject = isOne ? named : `${noun}s`;
  const isTiny = (tokens ?? 0) < (isOne ? FEWEST_TOKENS_OF_ONE : FEWEST_TOKENS_TO_TRIM);
  return {
    id: `${key}//unused-tools/${noun}${noun === 'skill' ? '' : `/${named}`}`,
    kind: unusedTools.kind,
    category: 'advice',
    sessionId: id,
    agent,
    thread: '',
    call: null,
    time,
    model: models[0] ?? UNKNOWN_MODEL,
    severity: severityOf(costUsd),
    cause: subject,
    folded: isTiny || isSmall(costUsd, tokens, null) ? 'small' : null,
    subject,
    message: `${what} on offer in ${sessions} of this project's sessions and never used${size}.`,
    tokens,
    costUsd,
    wasteUsd: null,
    evidence: log === null ? [] : [{ label: 'Latest session', source: log, position: 0 }],
    action: {
      type: 'copy',
      label: `Copy a request to turn ${isOne ? 'it' : 'them'} off in this project`,
      text: `Turn off the ${isOne ? noun : `${noun}s`} ${listOf(names)} for this project alone. Show me the change before you make it.`,
    },
    names,
  };
}

/** Takes one agent's sessions in one project, oldest first. Each server is a finding. Skills are small, and share one. */
export function unusedToolsIn(sessions: readonly ProjectSession[], latest: Latest): UnusedFinding[] {
  const { time } = sessions.at(-1)!;
  const recent = sessions.filter((session) => time - session.time <= UNUSED_WHEN.unusedMs);
  if (recent.length < UNUSED_WHEN.sessions) return [];
  const skills = unusedOffers(recent, 'skill');
  return [
    ...unusedOffers(recent, 'server').map((server) => findingOf(latest, time, [server], 'MCP server')),
    ...(skills.length > 0 ? [findingOf(latest, time, skills, 'skill')] : []),
  ];
}
