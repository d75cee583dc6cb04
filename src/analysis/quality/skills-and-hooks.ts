// The skills and hooks that a session ran with.
import { descending, entryOf, groupBy } from '../../model/collections';
import { toolCallsOf, type Session } from '../../model/session';
import { sumOf } from '../../model/tokens';
import { skillName } from '../attribution/standing';

const UNNAMED = '(unnamed)';

/**
 * A skill is used by the model or by a person's command. Its bytes are of its text, each time that it entered a
 * context, and null where the log doesn't hold the text.
 */
export function skillsOf(session: Session) {
  const skills = new Map<string, { name: string; uses: number; bytes: number | null }>();
  const skill = (label: string | null) =>
    entryOf(skills, skillName(label ?? UNNAMED), (name) => ({ name, uses: 0, bytes: null }));
  for (const { fact } of toolCallsOf(session)) if (fact.role === 'skill') skill(fact.subject).uses++;
  for (const { part, label, bytes, toolCalls, inherited } of session.threads.flatMap(
    ({ contextPieces }) => contextPieces,
  )) {
    if (part !== 'skill' || inherited) continue;
    const loader = toolCalls.find(({ fact }) => fact.role === 'skill');
    const loaded = skill(loader ? loader.fact.subject : label);
    if (!loader) loaded.uses++;
    loaded.bytes = (loaded.bytes ?? 0) + bytes;
  }
  return [...skills.values()].sort((a, b) => descending(a.bytes, b.bytes));
}

export function hooksOf({ threads }: Session) {
  const runs = threads.flatMap(({ marks }) => marks.filter(({ fact }) => fact.kind === 'hook'));
  return [...groupBy(runs, ({ fact }) => fact.label ?? UNNAMED)]
    .map(([event, own]) => ({ event, runs: own.length, durationMs: sumOf(own, ({ fact }) => fact.amount) }))
    .sort((a, b) => descending(a.durationMs, b.durationMs));
}
