import { listOf } from '../../../format/text';
import { formatTokens, plural } from '../../../format/units';
import { contextOfFiles, type Offer } from '../../../model/agent-settings';
import { groupBy } from '../../../model/collections';
import { contextTokens } from '../../../model/tokens';
import { isMain, mapCalls, withContext, type ReplayThread } from '../calls';
import type { AgentUse, Lever, Rewrite } from '../lever';
import { offerFrom, offerId } from '../offers';

/** A smaller definition saves too little to be worth going without. */
const LEAST_TOKENS = 100;

const NOUNS: Record<Offer['kind'], string> = { tool: 'tool', server: 'MCP server', skill: 'skill', plugin: 'plugin' };

const offersFrom = (ids: readonly string[]) => ids.flatMap((id) => offerFrom(id) ?? []);

const tokensOf = (ids: readonly string[], { trace }: ReplayThread) =>
  trace.offers.reduce((sum, offer) => sum + (ids.includes(offerId(offer)) ? offer.tokens : 0), 0);

const tokensNow = (ids: readonly string[], threads: readonly ReplayThread[]) =>
  Math.max(0, ...threads.filter(isMain).map((thread) => tokensOf(ids, thread)));

/** Definitions stand at the front of the context, so they are the first thing that a call reads from the cache. */
const growingBy = (tokensFor: (thread: ReplayThread) => number): Rewrite => ({
  isExact: true,
  apply(thread) {
    const tokens = Math.max(tokensFor(thread), -thread.start);
    if (tokens === 0) return thread;
    return mapCalls(
      thread,
      (call) => {
        if (call.kind !== 'step' && call.kind !== 'summary') return call;
        const cacheRead = call.cacheRead && Math.max(0, call.cacheRead + tokens);
        return withContext(call, Math.max(cacheRead, contextTokens(call) + tokens), cacheRead);
      },
      thread.start + tokens,
    );
  },
});

/** What is unused, is still on, and has a setting that turns it off. */
function removable({ unused, settings, files }: AgentUse): string[][] {
  const context = contextOfFiles(files);
  const canTurnOff = (offer: Offer) =>
    settings.entries?.turnOff?.([offer], context).some((entry) => {
      const now = files.map((file) => file(...entry.path));
      if (!('item' in entry)) return context.inAnyFile(...entry.path) !== entry.value;
      return !now.flat().some((item) => JSON.stringify(item) === JSON.stringify(entry.item));
    });
  const ids = unused.filter((offer) => offer.tokens >= LEAST_TOKENS && canTurnOff(offer)).map(offerId);
  return ids.length > 0 ? [ids] : [];
}

export const startingContext: Lever<readonly string[]> = {
  name: 'starting-context',
  label: 'Starting context',
  takes: 'things to turn off, such as tool:Workflow,server:github,skill:review,plugin:docs',
  parse(text) {
    const ids = text.split(',').map((id) => id.trim());
    return ids.every(offerFrom) ? ids : undefined;
  },
  choices: removable,
  rewrite: (ids, use) =>
    use.threads.some((thread) => tokensOf(ids, thread) > 0) ? growingBy((thread) => -tokensOf(ids, thread)) : null,
  title(ids) {
    const kinds = [...groupBy(offersFrom(ids), ({ kind }) => kind)];
    return `Turn off ${listOf(kinds.map(([kind, offers]) => plural(offers.length, NOUNS[kind])))}`;
  },
  givesUp: (ids, _, use) =>
    `Calls start ${formatTokens(tokensNow(ids, use.threads))} tokens smaller, and the agent can't use these until you turn them on again.`,
  setting: (ids) => ({ name: 'turnOff', value: offersFrom(ids) }),

  proposals: removable,

  follows: (ids, thread) => (isMain(thread) && thread.trace.offers.length > 0 ? tokensOf(ids, thread) === 0 : null),
  previous: (ids, use) => tokensNow(ids, use.latest),
  reverse: (ids, previous) =>
    growingBy((thread) => (isMain(thread) ? Math.max(0, Number(previous) - tokensOf(ids, thread)) : 0)),
};
