import { blindEdit } from './blind-edit';
import { cacheExpired } from './cache-expired';
import { cacheBust } from './cache-bust';
import { compactionLoss } from './compaction-loss';
import { contextPressure } from './context-pressure';
import type { Detector } from './detector';
import { editRevert } from './edit-revert';
import { failureRun } from './failure-run';
import { heavyInstructions, systemPromptTax } from './instructions';
import { oversizedOutput } from './oversized-output';
import { pollLoop } from './poll-loop';
import { repeatRead } from './repeat-read';
import { retryLoop } from './retry-loop';
import { skillPinned, skillReload } from './skills';
import { staleContext } from './stale-context';

/** Of two findings that claim the same dollar, the earlier kind counts it. */
export const DETECTORS: readonly Detector[] = [
  cacheExpired,
  cacheBust,
  retryLoop,
  failureRun,
  editRevert,
  pollLoop,
  blindEdit,
  compactionLoss,
  repeatRead,
  skillReload,
  oversizedOutput,
  skillPinned,
  systemPromptTax,
  heavyInstructions,
  contextPressure,
  staleContext,
];
