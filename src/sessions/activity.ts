import { MINUTE_MS } from '../model/calendar';
import type { Session } from '../model/session';

const LONGEST_ACTIVE_GAP_MS = 5 * MINUTE_MS;

interface Burst {
  start: number;
  end: number;
}

/** When a session was at work. Times come nearly in order, so only bursts of them need sorting. */
export class ActiveTime {
  private readonly bursts: Burst[] = [];
  private last: Burst | undefined;

  get isEmpty(): boolean {
    return this.last === undefined;
  }

  /** 0 is an unknown time. */
  add(time: number): void {
    const { last } = this;
    if (time <= 0) return;
    if (!last || time < last.start || time > last.end + LONGEST_ACTIVE_GAP_MS) {
      this.last = { start: time, end: time };
      this.bursts.push(this.last);
    } else if (time > last.end) last.end = time;
  }

  span(): Pick<Session, 'startedAt' | 'endedAt' | 'activeMs'> {
    const bursts = this.bursts.sort((a, b) => a.start - b.start);
    const startedAt = bursts[0]?.start ?? 0;
    let endedAt = startedAt;
    let activeMs = 0;
    for (const { start, end } of bursts) {
      activeMs += Math.max(0, end - (start > endedAt + LONGEST_ACTIVE_GAP_MS ? start : endedAt));
      endedAt = Math.max(endedAt, end);
    }
    return { startedAt, endedAt, activeMs };
  }
}
