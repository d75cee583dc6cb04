import type { Parser } from '../reader';
import { advise } from './advice';
import { agentHost } from './agent-host';
import { events } from './events';
import { otel } from './otel';
import { refine } from './refine';
import { sessionStore } from './session-store';
import { workspace } from './workspace';

export const parser: Parser = {
  formats: { events, otel, workspace, store: sessionStore, host: agentHost },
  refine,
  advise,
};
