// A round with the shared folder, as every door runs it. It goes in steps, so that other queries get their turn.
import type { Problem } from '../export/share/folder';
import type { SharingPlan } from '../export/share/setup';
import type { Round } from '../reports/sharing';
import type { AnswerOf, Ask } from './requests';

/** A history that keeps changing must not keep a round going. The next round does the rest. */
const MOST_WRITE_STEPS = 200;

const once = (problems: readonly Problem[]) => [...new Map(problems.map((one) => [one.message, one])).values()];

export async function writeRound(ask: Ask): Promise<Pick<Round, 'written' | 'problems'>> {
  const written: string[] = [];
  const problems: Problem[] = [];
  for (let steps = 0; steps < MOST_WRITE_STEPS; steps++) {
    const step = await ask('writeShared', {});
    if (step.month !== null) written.push(step.month);
    problems.push(...step.problems);
    if (!step.hasMore) break;
  }
  return { written: written.sort(), problems: once(problems) };
}

/** Writes first, so that what was forgotten leaves the folder without waiting for a long read. */
export async function shareRound(ask: Ask, { writes = true } = {}): Promise<Round> {
  const { written, problems: ofWriting } = writes ? await writeRound(ask) : { written: [], problems: [] };
  const problems = [...ofWriting];
  const counts = { received: 0, removed: 0 };
  for (let after: string | null = ''; after !== null;) {
    const step: AnswerOf<'readShared'> = await ask('readShared', { after });
    counts.received += step.received;
    counts.removed += step.removed;
    problems.push(...step.problems);
    after = step.next;
  }
  return { written, ...counts, problems: once(problems) };
}

export async function leaveFolder(ask: Ask): Promise<Round> {
  await ask('stopSharing', {});
  return shareRound(ask);
}

/** Only for a plan that the user has agreed to. */
export async function joinFolder(ask: Ask, { choices, leaves }: SharingPlan): Promise<Round> {
  const left = leaves === null ? null : await leaveFolder(ask);
  await ask('startSharing', choices);
  const round = await shareRound(ask);
  if (!left?.problems.length) return round;
  const stays = { path: leaves!, message: `This machine's files may still be in ${leaves}.` };
  return { ...round, problems: [...left.problems, stays, ...round.problems] };
}
