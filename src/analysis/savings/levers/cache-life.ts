import { contextOfFiles } from '../../../model/agent-settings';
import { contextTokens } from '../../../model/tokens';
import { CACHE_LIFE_MS, LONG_CACHE_LIFE_MS } from '../../attribution/rebuilds';
import { changed, isMain, mapCalls, withContext, type ReplayCall, type ReplayThread } from '../calls';
import type { AgentUse, Lever, Rewrite } from '../lever';

type Life = '5m' | '1h';

const LIFE_MS: Record<Life, number> = { '5m': CACHE_LIFE_MS, '1h': LONG_CACHE_LIFE_MS };

const other = (life: Life): Life => (life === '1h' ? '5m' : '1h');

/** Null unless it wrote to a cache whose life is logged. */
const lifeOf = (call: ReplayCall): Life | null =>
  call.setup.logsCacheLife && call.cacheWrite > 0 ? (call.cacheWrite1h > 0 ? '1h' : '5m') : null;

/** Subagents have a setting of their own, and rarely pause. */
function lifeIn(thread: ReplayThread): Life | null {
  const write = isMain(thread) ? thread.calls.findLast(lifeOf) : undefined;
  return write ? lifeOf(write) : null;
}

/** A step that follows a gap which only one of the two lives outlasts. */
function afterGap(step: ReplayCall, previous: ReplayCall, life: Life): ReplayCall {
  const context = contextTokens(step);
  const cacheRead =
    life === '1h' ? Math.max(step.cacheRead, Math.min(context, contextTokens(previous) - previous.input)) : 0;
  return changed(step.compaction ? step : withContext(step, context, cacheRead), { isCold: life === '5m' });
}

const keptFor = (life: Life): Rewrite => ({
  isExact: true,
  apply(thread) {
    if (!isMain(thread) || !thread.calls.some((call) => lifeOf(call) === other(life))) return thread;
    let previous: ReplayCall | undefined;
    let recordedLife: Life | null = null;
    return mapCalls(thread, (call) => {
      let next = call;
      if (call.kind === 'step') {
        const gap = previous?.setup.model === call.setup.model ? call.recorded.time - previous.recorded.time : 0;
        const isBetween = gap > LIFE_MS['5m'] && gap <= LIFE_MS['1h'];
        if (isBetween && recordedLife === other(life)) next = afterGap(call, previous!, life);
        previous = call;
        recordedLife = lifeOf(call) ?? recordedLife;
      }
      return lifeOf(next) === other(life) ? changed(next, { cacheWrite1h: life === '1h' ? next.cacheWrite : 0 }) : next;
    });
  },
});

function lifeNow({ settings, files, latest }: AgentUse): Life | null {
  const key = settings.entries?.cacheLife?.('1h', contextOfFiles(files))[0]?.path;
  const configured = key && files.map((file) => file(...key)).find((life) => life === '5m' || life === '1h');
  return configured ?? latest.map(lifeIn).find((life) => life !== null) ?? null;
}

export const cacheLife: Lever<Life> = {
  name: 'cache-life',
  label: 'Cache life',
  takes: '5m or 1h',
  parse: (text) => (text === '5m' || text === '1h' ? text : undefined),
  choices: () => ['5m', '1h'],
  rewrite: (life, use) => (use.threads.some(lifeIn) ? keptFor(life) : null),
  title: (life) => `Keep the cache for ${life === '1h' ? 'an hour' : 'five minutes'}`,
  givesUp: (life) =>
    life === '1h'
      ? 'Every write to the cache costs more, so it pays only while you keep taking breaks of under an hour.'
      : 'After each pause of over five minutes, the whole context is paid for afresh.',
  setting: (life) => ({ name: 'cacheLife', value: life }),

  proposals(use) {
    const life = lifeNow(use);
    return life ? [other(life)] : [];
  },
  current(use) {
    const life = lifeNow(use);
    return life && keptFor(life);
  },

  follows: (life, thread) => lifeIn(thread) && lifeIn(thread) === life,
  reverse: (life) => keptFor(other(life)),
};
