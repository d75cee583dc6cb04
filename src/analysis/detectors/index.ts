import type { FindingOf } from '../../model/finding';
import { blindEdit } from './blind-edit';
import { cacheExpired } from './cache-expired';
import { cacheBust } from './cache-bust';
import { compactionLoss } from './compaction-loss';
import { contextPressure } from './context-pressure';
import { editRevert } from './edit-revert';
import { failureRun } from './failure-run';
import { heavyInstructions, systemPromptTax } from './instructions';
import { oversizedOutput } from './oversized-output';
import { pollLoop } from './poll-loop';
import { repeatRead } from './repeat-read';
import { retryLoop } from './retry-loop';
import { skillPinned, skillReload } from './skills';
import { staleContext } from './stale-context';
import { unusedTools } from './unused-tools';

/** Claims on calls are settled before claims on pieces. Within each sort, the earlier detector counts the dollar. */
export const DETECTORS = [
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

/** Unused tools show only across a project's sessions, so they are looked for when a query asks. */
const KINDS = [...DETECTORS, unusedTools];

export type FindingKind = (typeof KINDS)[number]['kind'];
export type Finding = FindingOf<FindingKind>;

export const FINDING_KINDS: readonly FindingKind[] = KINDS.map(({ kind }) => kind);

const LABELS = Object.fromEntries(KINDS.map(({ kind, label }) => [kind, label])) as Record<FindingKind, string>;

export const isFindingKind = (name: string): name is FindingKind => Object.hasOwn(LABELS, name);

export const formatFindingKind = (kind: FindingKind): string => LABELS[kind];
