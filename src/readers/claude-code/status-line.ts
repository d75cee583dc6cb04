// The JSON that Claude Code hands to a status-line command. Subscribers get `rate_limits` after a session's first reply,
// and so do users behind a gateway with a spend limit.
import fs from 'node:fs';
import { SPEND_LIMIT } from '../../model/facts';
import type { StatusLineInput } from '../reader';
import { parseIfJson } from '../shared/json-values';

interface RateLimit {
  used_percentage?: unknown;
  resets_at?: unknown;
  /** Of a spend limit, since 2.1.284. */
  used_usd?: unknown;
  limit_usd?: unknown;
}

interface Input {
  session_id?: unknown;
  transcript_path?: unknown;
  context_window?: { used_percentage?: unknown } | null;
  rate_limits?: Record<string, RateLimit | null | undefined> | null;
}

const LIMITS = {
  five_hour: { name: null, windowMinutes: 300 },
  seven_day: { name: null, windowMinutes: 10_080 },
  spend_limit: { name: SPEND_LIMIT, windowMinutes: null },
};

const dollarsLeft = ({ used_usd: used, limit_usd: limit }: RateLimit) =>
  typeof used === 'number' && typeof limit === 'number' ? { leftUsd: Math.max(0, limit - used) } : {};

const percent = (value: unknown) => (typeof value === 'number' && value >= 0 && value <= 1000 ? value : null);

/** The limits came with the session's last reply, which can be long ago. */
function lastWrite(transcript: unknown, now: number): number {
  if (typeof transcript !== 'string' || !fs.existsSync(transcript)) return now;
  return Math.min(now, Math.round(fs.statSync(transcript).mtimeMs));
}

export function parseStatusLine(text: string, now: number): StatusLineInput | null {
  const input = parseIfJson(text) as Input | null;
  if (typeof input?.session_id !== 'string') return null;
  const time = lastWrite(input.transcript_path, now);
  const readings = Object.entries(LIMITS).flatMap(([key, kind]) => {
    const limit = input.rate_limits?.[key] ?? {};
    const { used_percentage: used, resets_at: reset } = limit;
    const usedPercent = percent(used);
    const resetsAt = typeof reset === 'number' && reset > 0 && reset < 1e10 ? reset * 1000 : null;
    return usedPercent === null ? [] : { time, ...kind, usedPercent, resetsAt, plan: null, ...dollarsLeft(limit) };
  });
  return {
    session: input.session_id,
    contextPercent: percent(input.context_window?.used_percentage),
    readings,
  };
}
