import { listOf } from '../../format/text';
import { distinct } from '../../model/collections';
import type { ToolCall } from '../../model/session';
import { evidenceOf, instructionAction, issuingCalls, toolLabel, defineDetector } from './detector';
import { failureStreaks, outsideLoops, repeatsIn } from './streaks';

const FEWEST_DIFFERENT_CALLS = 3;
/** For two calls that fail by turns. */
const FEWEST_ALTERNATIONS = 6;
/** A shorter run is an agent finding its way past an obstacle, such as a sandbox or a missing program. */
const FEWEST_CALLS_ASTRAY = 6;
const MOST_SHOWN = 4;

function isRun(failures: readonly ToolCall[]): boolean {
  if (failures.length < Math.min(FEWEST_DIFFERENT_CALLS, FEWEST_ALTERNATIONS)) return false;
  const different = new Set(failures.map(({ fact }) => `${fact.args} ${fact.name}`)).size;
  return different >= FEWEST_DIFFERENT_CALLS || repeatsIn(failures).length >= FEWEST_ALTERNATIONS;
}

export const failureRun = defineDetector({
  kind: 'failure-run',
  label: 'Run of failures',
  detect: ({ thread }, session) =>
    failureStreaks(thread)
      .map(outsideLoops)
      .filter(isRun)
      .map((failures) => {
        const labels = listOf(distinct(failures.map(toolLabel)).slice(0, MOST_SHOWN));
        return {
          subject: labels,
          ...issuingCalls(thread, failures),
          message: `${failures.length} tool calls failed in a row (${labels}).`,
          evidence: failures.slice(0, MOST_SHOWN).flatMap((failure, i) => evidenceOf(`Failure ${i + 1}`, failure)),
          action: instructionAction(
            session,
            'After two failed tool calls in a row, stop and find the cause before you try a third.',
          ),
          isActionable: distinct(failures.map(({ call }) => call)).length >= FEWEST_CALLS_ASTRAY,
          details: { length: failures.length, tools: distinct(failures.map(({ fact }) => fact.name)) },
        };
      }),
});
