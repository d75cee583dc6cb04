import { severityOf } from '../../analysis/detectors/detector';
import { THRESHOLDS } from '../../analysis/thresholds';
import { listOf } from '../../format/text';
import { formatTokens, plural } from '../../format/units';
import type { Finding } from '../../model/finding';
import { UNKNOWN_MODEL, type SessionKey } from '../../model/session';
import { plus, sumOf } from '../../model/tokens';
import type { Selected } from '../../rollups';

const { sessions: FEWEST_SESSIONS, offeredMs, unusedMs } = THRESHOLDS.unusedTools;
const MOST_NAMED = 3;

export interface Start {
  readonly session: Selected;
  readonly time: number;
}

interface Offer {
  readonly name: string;
  since: number;
  sessions: number;
  tokens: number | null;
  costUsd: number | null;
}

/** A plugin's skill is offered as `plugin:skill`, and can be used by its folder's name. */
const bareName = (name: string) => name.slice(name.lastIndexOf(':') + 1);

/** What the latest of these sessions was still offered, and none of them used. */
function unusedOffers(starts: readonly Start[], kind: 'server' | 'skill'): Offer[] {
  const latest = starts.at(-1)!;
  const offers = new Map<string, Offer>();
  for (const { name } of latest.session.columns.breakdown.standing[kind].at(latest.session.at))
    offers.set(name, { name, since: Infinity, sessions: 0, tokens: null, costUsd: null });
  if (offers.size === 0) return [];
  const used = new Set<string>();
  for (const { session, time } of starts) {
    const list = session.columns.breakdown.standing[kind];
    const { name, tokens, costUsd, uses } = list.items;
    for (let row = list.start(session.at), end = list.end(session.at); row < end; row++) {
      if (uses.at(row) > 0) used.add(bareName(name.at(row)));
      const offer = offers.get(name.at(row));
      if (!offer) continue;
      if (offer.sessions++ === 0) offer.since = time;
      offer.tokens = tokens.at(row);
      offer.costUsd = plus(offer.costUsd, costUsd.at(row));
    }
  }
  return [...offers.values()].filter(
    ({ name, since, sessions }) =>
      sessions >= FEWEST_SESSIONS && latest.time - since >= offeredMs && !used.has(bareName(name)),
  );
}

function findingOf(
  { session: { key, usage, columns, at }, time }: Start,
  offers: readonly Offer[],
  noun: string,
): Finding {
  const { id, log, models } = columns.row.at(at);
  const names = offers.map(({ name }) => name);
  const tokens = sumOf(offers, (offer) => offer.tokens);
  const costUsd = sumOf(offers, (offer) => offer.costUsd);
  const sessions = Math.min(...offers.map((offer) => offer.sessions));
  const isOne = names.length === 1;
  const named = listOf(names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), 'others'] : names);
  const what = isOne ? `The ${noun} ${named} was` : `${plural(names.length, noun)} (${named}) were`;
  const size = tokens === null ? '' : `, at ${formatTokens(tokens)} tokens a call`;
  return {
    id: `${key}//unused-tools/${noun}${noun === 'skill' ? '' : `/${named}`}`,
    kind: 'unused-tools',
    category: 'advice',
    sessionId: id,
    agent: usage.agent,
    thread: '',
    call: null,
    time,
    model: models[0] ?? UNKNOWN_MODEL,
    severity: severityOf(costUsd),
    subject: isOne ? named : `${noun}s`,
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
export function unusedTools(starts: readonly Start[]): { latest: SessionKey; findings: Finding[] } | null {
  const latest = starts.at(-1);
  if (!latest) return null;
  const recent = starts.filter(({ time }) => latest.time - time <= unusedMs);
  const skills = unusedOffers(recent, 'skill');
  const findings = [
    ...unusedOffers(recent, 'server').map((server) => findingOf(latest, [server], 'MCP server')),
    ...(skills.length > 0 ? [findingOf(latest, skills, 'skill')] : []),
  ];
  return { latest: latest.session.key, findings };
}
