import { groupBy } from '../../model/collections';
import type { ToolRole } from '../../model/facts';
import type { ToolCall } from '../../model/session';
import { evidenceOf, instructionAction, issuingCalls, toolLabel, defineDetector } from './detector';
import { failureStreaks, MIN_LOOP_ATTEMPTS, repeatsIn } from './streaks';

/** What rests on a service can work at the next try, so a few tries are sensible. */
const FEWEST_ATTEMPTS_ON_A_SERVICE = 5;
const SERVICE_ROLES: readonly ToolRole[] = ['fetch', 'mcp', 'subagent'];
const SERVICE_VERB = /^(?:gh|glab|curl|wget|ssh|scp|docker|kubectl|git (?:push|pull|fetch|clone))(?: |$)/;

/** A commit can wait for a signing key or a lock. */
const restsOnService = ({ fact }: ToolCall) =>
  fact.commits || SERVICE_ROLES.includes(fact.role) || SERVICE_VERB.test(fact.verb ?? '');

/** It is no fault to try again after a prompt or a sleep, since the cause may have been dealt with meanwhile. */
function isStuck(attempts: readonly ToolCall[]): boolean {
  const first = attempts[0]!;
  const fewest = restsOnService(first) ? FEWEST_ATTEMPTS_ON_A_SERVICE : MIN_LOOP_ATTEMPTS;
  const byTurn = [...groupBy(attempts, ({ turn }) => turn).values()];
  return first.fact.waitMs === null && byTurn.some(({ length }) => length >= fewest);
}

export const retryLoop = defineDetector({
  kind: 'retry-loop',
  label: 'Retry loop',
  // An agent that is stuck costs its user time too.
  smallUsd: 0.1,
  detect: ({ thread }, session) =>
    failureStreaks(thread)
      .filter((streak) => streak.length >= MIN_LOOP_ATTEMPTS)
      .flatMap(repeatsIn)
      .filter((attempts) => attempts.length >= MIN_LOOP_ATTEMPTS)
      .map((attempts) => {
        const first = attempts[0]!;
        const { name, verb } = first.fact;
        // A chain of commands is logged by its first, which need not be the one that failed.
        const what = verb === null ? `${name} call` : `command, which began with ${verb},`;
        return {
          subject: toolLabel(first),
          ...issuingCalls(thread, attempts),
          message: `The same ${what} failed ${attempts.length} times in a row, with nothing changed between tries.`,
          evidence: [...evidenceOf('First attempt', first), ...evidenceOf('Last attempt', attempts.at(-1)!)],
          action: instructionAction(
            session,
            'When a command or tool call fails, read the error and change something before you run it again.',
          ),
          isActionable: isStuck(attempts),
          details: { tool: name, attempts: attempts.length },
        };
      }),
});
