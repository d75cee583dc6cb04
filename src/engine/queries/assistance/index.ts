import { agentScope, agentSession } from './agent-access';
import { branchCost, branches } from './branches';
import { dearFiles } from './dear-files';
import { fixes, noteSavedFixes, recordFix } from './fixes';
import { liveLoops } from './loops';
import { instructionPrices, serverPrices } from './standing-prices';

export const ASSISTANCE = {
  agentScope,
  agentSession,
  branchCost,
  branches,
  dearFiles,
  fixes,
  instructionPrices,
  liveLoops,
  noteSavedFixes,
  recordFix,
  serverPrices,
};
