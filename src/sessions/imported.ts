import { mergeFacts } from '../model/merge-facts';
import type { SessionFacts } from '../readers/reader';

/** A session's own logs say all about the time that they span. An import adds only what came before or after. */
function joined(own: SessionFacts, imported: SessionFacts): SessionFacts {
  const times = own.facts.map(({ time }) => time).filter((time) => time > 0);
  const first = times.reduce((a, b) => Math.min(a, b), Infinity);
  const last = times.reduce((a, b) => Math.max(a, b), 0);
  const work = imported.facts.filter(({ type, thread, time }) => time > 0 && (type !== 'about' || thread !== ''));
  const [before, after] = [work.filter(({ time }) => time < first), work.filter(({ time }) => time > last)];
  return { ...own, facts: mergeFacts([before, own.facts, after]) };
}

/** Adds sessions from exports, which their reader has refined already, to those from logs. */
export function withImported(family: SessionFacts[], imports: readonly SessionFacts[]): SessionFacts[] {
  if (imports.length === 0) return family;
  const byId = new Map(family.map((session) => [session.id, session]));
  for (const imported of imports) {
    const own = byId.get(imported.id);
    byId.set(imported.id, own ? joined(own, imported) : imported);
  }
  return [...byId.values()];
}
