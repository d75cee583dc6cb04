import { ClaudeLog, START } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
export const NOW = START + 20 * DAY;

/**
 * A Claude Code session whose calls read what the one before held from the cache. On its model a million tokens cost
 * $5 as input, $6.25 written to the cache ($10 for an hour), $0.50 read from it and $25 as output.
 */
export class GrowingLog extends ClaudeLog {
  held = 0;

  constructor(id, { day = 0, life = '5m', speed, start = 20_000, ...options } = {}) {
    super(id, { model: 'claude-opus-5', time: START + day * DAY, ...options });
    Object.assign(this, { life, speed, start });
    this.prompt();
  }

  /** The usage of a call that brings the context to this size. */
  usageAt(context, { cached = Math.min(this.held, context), output = 0 } = {}) {
    this.held = context;
    const cacheWrite = context - cached;
    const forAnHour = this.life === '1h' ? cacheWrite : 0;
    const usage = { speed: this.speed, cache_creation: { ephemeral_1h_input_tokens: forAnHour } };
    return { input: 0, cacheRead: cached, cacheWrite, output, usage };
  }

  at(context, options) {
    return this.call(this.usageAt(context, options));
  }

  /** Calls from the start, or from the size that it has, up to `end`. */
  growTo(end, step = 5000) {
    for (let context = this.held ? this.held + step : this.start; context <= end; context += step) this.at(context);
    return this;
  }

  autoCompact() {
    return this.compact('auto').at(this.start + 12_000, { cached: 6000 });
  }

  offer(tools) {
    const schemas = Object.entries(tools).map(([name, tokens]) => ({ name, schema: 'x'.repeat(4 * tokens) }));
    return this.line('attachment', {
      attachment: { type: 'prompt_snapshot', systemPrompt: ['Help.'], tools: schemas },
    });
  }
}

export function homeWith(...logs) {
  const home = scratchHome();
  for (const log of logs) log.saveIn(home);
  const ask = (name, request, now = NOW) => home.ask(name, request, { now });
  return {
    ...home,
    ask,
    plan: (request) => ask('savingsPlan', request),
    tried: (...levers) => ask('trySavings', { levers }),
  };
}

export const leversOf = (changes) => changes.map(({ lever, value }) => (value === null ? lever : `${lever}=${value}`));

export const applyEdit = (text, { offset, length, content }) =>
  text.slice(0, offset) + content + text.slice(offset + length);
