import type { Register } from '../command';
import { context } from './context';
import { diagnose } from './diagnose';
import { doctor } from './doctor';
import { forget } from './forget';
import { savings } from './savings';
import { sessions } from './sessions';
import { summary } from './summary';
import { waste } from './waste';
import { attribution } from './attribution';
import { compare } from './compare';
import { limits } from './limits';
import { prices } from './prices';
import { prompts } from './prompts';
import { mcp } from './mcp';
import { portability } from './portability';

export const COMMANDS: readonly Register[] = [
  summary,
  sessions,
  savings,
  waste,
  context,
  diagnose,
  attribution,
  compare,
  limits,
  prices,
  prompts,
  mcp,
  portability,
  forget,
  doctor,
];
