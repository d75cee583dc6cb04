import { branchCost, branches } from './branches';
import { dearFiles } from './dear-files';
import { fixes, recordFix } from './fixes';
import { liveLoops } from './loops';
import { instructionPrices, serverPrices } from './standing-prices';

export const ASSISTANCE = {
  branchCost,
  branches,
  dearFiles,
  fixes,
  instructionPrices,
  liveLoops,
  recordFix,
  serverPrices,
};
