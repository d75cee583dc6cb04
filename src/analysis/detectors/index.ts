import { compactionLoss } from './compaction-loss';
import type { Detector } from './detector';
import { editRevert } from './edit-revert';
import { failureRun } from './failure-run';
import { retryLoop } from './retry-loop';

export const DETECTORS: readonly Detector[] = [retryLoop, failureRun, editRevert, compactionLoss];
