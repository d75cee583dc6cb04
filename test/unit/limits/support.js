import fs from 'node:fs';
import path from 'node:path';
import { ClaudeLog } from '../../support/claude-log.js';

/** `09:40` on 2026-11-03, or a whole `2026-11-04T09:40`, in UTC. */
export const at = (time) => Date.parse(`${time.includes('T') ? time : `2026-11-03T${time}`}:00Z`);

export const clock = (time) => new Date(time).toISOString().slice(11, 16);

export const reading = (time, usedPercent, reset = '15:00', windowMinutes = 300) => ({
  time: at(time),
  name: null,
  windowMinutes,
  usedPercent,
  resetsAt: at(reset),
  plan: null,
});

/** A session of `[time, dollars]` calls. */
export function callsAt(id, calls, options) {
  const log = new ClaudeLog(id, { time: at(calls[0][0]) - 2000, ...options }).prompt('Fix the checkout');
  for (const [time, usd] of calls)
    log.wait(at(time) - 1000 - log.time).call({ input: 0, output: Math.round(usd / 15e-6) });
  return log;
}

/** A Codex session of $0.25 calls, each `[time, percent used, reset, window's minutes, limit's name]`. */
export function withLimits(home, calls, id = '019a0000-0000-7000-8000-000000000001') {
  const line = (time, type, payload) => ({ timestamp: new Date(at(time)).toISOString(), type, payload });
  const usage = (count) => ({
    input_tokens: 100_000 * count,
    cached_input_tokens: 0,
    output_tokens: 0,
    total_tokens: 100_000 * count,
  });
  home.write(`.codex/sessions/2026/11/03/rollout-2026-11-03T00-00-00-${id}.jsonl`, [
    line(calls[0][0], 'session_meta', { id, cwd: '/work/shop', cli_version: '0.139.0', source: 'cli' }),
    line(calls[0][0], 'turn_context', { cwd: '/work/shop', model: 'gpt-5.4' }),
    ...calls.map(([time, used_percent, reset, window_minutes = 300, limit_id], i) =>
      line(time, 'event_msg', {
        type: 'token_count',
        info: { total_token_usage: usage(i + 1), last_token_usage: usage(1) },
        rate_limits: {
          primary: reset ? { used_percent, window_minutes, resets_at: at(reset) / 1000 } : null,
          secondary: null,
          limit_id,
        },
      }),
    ),
  ]);
  return `codex:${id}`;
}

export function share(home, settings) {
  const file = path.join(home.store, 'turnmeter.json');
  fs.mkdirSync(home.store, { recursive: true });
  fs.writeFileSync(file, typeof settings === 'string' ? settings : JSON.stringify(settings));
  return file;
}
