import { evidenceOf, instructionAction, issuingCalls, toolLabel, defineDetector } from './detector';
import { failureStreaks, MIN_LOOP_ATTEMPTS, repeatsIn } from './streaks';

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
        return {
          subject: toolLabel(first),
          ...issuingCalls(thread, attempts),
          message: `The same ${toolLabel(first)} call failed ${attempts.length} times in a row, with nothing changed between tries.`,
          evidence: [...evidenceOf('First attempt', first), ...evidenceOf('Last attempt', attempts.at(-1)!)],
          action: instructionAction(
            session,
            'When a command or tool call fails, read the error and change something before you run it again.',
          ),
          details: { tool: first.fact.name, attempts: attempts.length },
        };
      }),
});
