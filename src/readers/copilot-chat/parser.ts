import type { Parser } from '../reader';
import { advise } from './advice';
import { operationLog, sessionDocument } from './chat-formats';
import { debugLog } from './debug-log';
import { refine } from './refine';
import { traces } from './traces';

export const parser: Parser = {
  formats: { session: sessionDocument, operations: operationLog, debug: debugLog, traces },
  refine,
  advise,
};
