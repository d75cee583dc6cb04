import type { Parser, SessionFacts } from '../reader';
import { withoutRepeatedListings } from './listed-tools';
import { markRestored } from './restored';
import { sessionLog } from './session-log';
import { settleSums } from './sums';
import { taskLog } from './task-log';
import { clineInput, rooInput } from './task-usage';

const refine = (family: SessionFacts[]) =>
  settleSums(family.map((session) => ({ ...session, facts: withoutRepeatedListings(session.facts) })));

export const clineParser: Parser = { formats: { task: taskLog(clineInput), messages: sessionLog }, refine };

export const rooParser: Parser = {
  formats: { task: taskLog(rooInput) },
  refine(family) {
    markRestored(family);
    return refine(family);
  },
};
