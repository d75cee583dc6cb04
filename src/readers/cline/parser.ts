import type { Parser } from '../reader';
import { sessionLog } from './session-log';
import { settleSums } from './sums';
import { taskLog } from './task-log';
import { clineInput, rooInput } from './task-usage';

export const clineParser: Parser = { formats: { task: taskLog(clineInput), messages: sessionLog }, refine: settleSums };

export const rooParser: Parser = { formats: { task: taskLog(rooInput) }, refine: settleSums };
