import { agentScope, agentSession } from '../../engine/agent-access';
import { branchCost, branches } from './branches';
import { expensiveFiles } from '../expensive-files';
import { fixes, noteSavedFixes, recordFix } from './fixes';
import { liveLoops } from './loops';
import { instructionPrices, serverPrices } from './standing-prices';

export const ASSISTANCE = {
  agentScope,
  agentSession,
  branchCost,
  branches,
  expensiveFiles,
  fixes,
  instructionPrices,
  liveLoops,
  noteSavedFixes,
  recordFix,
  serverPrices,
};
