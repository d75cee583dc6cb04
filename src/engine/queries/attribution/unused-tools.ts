import type { Standing } from '../../../analysis/attribution/standing';
import { severityOf } from '../../../analysis/detectors/detector';
import { THRESHOLDS } from '../../../analysis/thresholds';
import { listOf } from '../../../format/text';
import { formatTokens, plural } from '../../../format/units';
import { entryOf } from '../../../model/collections';
import type { Finding } from '../../../model/finding';
import { UNKNOWN_MODEL, type SessionKey } from '../../../model/session';
import { plus, sumOf } from '../../../model/tokens';
import type { History } from '../../history';

const { sessions: FEWEST_SESSIONS, offeredMs, unusedMs } = THRESHOLDS.unusedTools;
const MOST_NAMED = 3;

export interface Start {
  readonly key: SessionKey;
  readonly time: number;
  readonly standing: Standing;
}

interface Offer {
  readonly name: string;
  readonly since: number;
  sessions: number;
  tokens: number | null;
  costUsd: number | null;
}

/** A plugin's skill is offered as `plugin:skill`, and can be used by its folder's name. */
const bareName = (name: string) => name.slice(name.lastIndexOf(':') + 1);

/** What the latest of these sessions was still offered, and none of them used. */
function unusedOffers(starts: readonly Start[], kind: 'server' | 'skill'): Offer[] {
  const offers = new Map<string, Offer>();
  const used = new Set<string>();
  for (const { time, standing } of starts) {
    for (const [name, tokens, costUsd, uses] of standing[kind]) {
      if (uses > 0) used.add(bareName(name));
      const offer = entryOf(offers, name, () => ({ name, since: time, sessions: 0, tokens, costUsd: null }));
      offer.sessions++;
      offer.tokens = tokens;
      offer.costUsd = plus(offer.costUsd, costUsd);
    }
  }
  const latest = starts.at(-1)!;
  return latest.standing[kind]
    .map(([name]) => offers.get(name)!)
    .filter(
      ({ name, since, sessions }) =>
        sessions >= FEWEST_SESSIONS && latest.time - since >= offeredMs && !used.has(bareName(name)),
    );
}

function findingOf(history: History, { key, time }: Start, offers: readonly Offer[], noun: string): Finding {
  const { id, log, models } = history.rollups('row').get(key)!;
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
    agent: history.rollups('usage').get(key)!.agent,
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
export function unusedTools(history: History, starts: readonly Start[]): Finding[] {
  const latest = starts.at(-1)!;
  const recent = starts.filter(({ time }) => latest.time - time <= unusedMs);
  const skills = unusedOffers(recent, 'skill');
  return [
    ...unusedOffers(recent, 'server').map((server) => findingOf(history, latest, [server], 'MCP server')),
    ...(skills.length > 0 ? [findingOf(history, latest, skills, 'skill')] : []),
  ];
}
