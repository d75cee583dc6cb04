// Kilo Code restores a synced or shared session as a new task that repeats the old one's entries, times and bills
// included. Nothing names the old task, but the two begin with the same prompt in the same millisecond.
import { compareText, groupBy } from '../../model/collections';
import type { Fact } from '../../model/facts';
import type { SessionFacts } from '../reader';

interface TaskFacts {
  readonly session: SessionFacts;
  readonly facts: readonly Fact[];
  /** When each of its prompts and calls was made. */
  readonly steps: readonly number[];
}

/** A link that all tasks with one beginning hold, so that they are assembled together. */
export const beginningOf = (time: number, prompt: number): string => `begun ${time} ${prompt}`;

/** The original is the task that has nothing else, or whose own part starts first, or that has the subtasks. */
function originalFirst(a: TaskFacts, b: TaskFacts): number {
  const parting = a.steps.findIndex((time, i) => time !== b.steps[i]);
  const at = parting < 0 ? a.steps.length : parting;
  return (
    (a.steps[at] ?? 0) - (b.steps[at] ?? 0) ||
    b.session.facts.length - a.session.facts.length ||
    compareText(a.session.id, b.session.id)
  );
}

function tasksIn(session: SessionFacts): TaskFacts[] {
  return Array.from(groupBy(session.facts, ({ thread }) => thread).values(), (facts) => ({
    session,
    facts: facts.filter(({ type }) => type !== 'about'),
    steps: facts.filter(({ type }) => type === 'prompt' || type === 'call').map(({ time }) => time),
  }));
}

/** Marks as inherited what a restored task repeats. */
export function markRestored(family: readonly SessionFacts[]): void {
  if (family.length === 1) return;
  const byBeginning = groupBy(family.flatMap(tasksIn), ({ facts }) => {
    const prompt = facts.find((fact) => fact.type === 'prompt');
    return prompt && beginningOf(prompt.time, prompt.hash);
  });
  byBeginning.delete(undefined);
  const momentOf = ({ type, time }: Fact) => `${type} ${time}`;
  for (const tasks of byBeginning.values()) {
    const told = new Set<string>();
    for (const { facts } of tasks.sort(originalFirst)) {
      for (const fact of facts) fact.inherited ||= told.has(momentOf(fact));
      for (const fact of facts) told.add(momentOf(fact));
    }
  }
}
