// The JSON that Claude Code hands to a status-line command. Subscribers get `rate_limits` after a session's first reply.
import fs from 'node:fs';
import type { StatusLineInput } from '../reader';

interface Input {
  session_id?: unknown;
  transcript_path?: unknown;
  context_window?: { used_percentage?: unknown } | null;
  rate_limits?: Record<string, { used_percentage?: unknown; resets_at?: unknown } | null | undefined> | null;
}

const WINDOW_MINUTES = { five_hour: 300, seven_day: 10_080 };

const percent = (value: unknown) => (typeof value === 'number' && value >= 0 && value <= 1000 ? value : null);

/** The limits came with the session's last reply, which can be long ago. */
function lastWrite(transcript: unknown, now: number): number {
  if (typeof transcript !== 'string' || !fs.existsSync(transcript)) return now;
  return Math.min(now, Math.round(fs.statSync(transcript).mtimeMs));
}

export function parseStatusLine(text: string, now: number): StatusLineInput | null {
  let input: Input | null;
  try {
    input = JSON.parse(text) as Input | null;
  } catch {
    return null;
  }
  if (typeof input?.session_id !== 'string') return null;
  const time = lastWrite(input.transcript_path, now);
  const readings = Object.entries(WINDOW_MINUTES).flatMap(([name, windowMinutes]) => {
    const { used_percentage: used, resets_at: reset } = input.rate_limits?.[name] ?? {};
    const usedPercent = percent(used);
    const resetsAt = typeof reset === 'number' && reset > 0 && reset < 1e10 ? reset * 1000 : null;
    return usedPercent === null ? [] : { time, name: null, windowMinutes, usedPercent, resetsAt, plan: null };
  });
  return {
    session: input.session_id,
    contextPercent: percent(input.context_window?.used_percentage),
    readings,
  };
}
