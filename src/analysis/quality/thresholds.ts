import { MINUTE_MS } from '../../model/calendar';

/** Every number that the quality signals depend on. docs/quality.md gives the same in words. */
export const THRESHOLDS = {
  recentMs: 10 * MINUTE_MS,
  /** A longer gap between two calls is no active time. */
  idleMs: 5 * MINUTE_MS,
  /** With fewer calls a session gets no grade, and is never called abandoned for being left open. */
  fewestCalls: 3,
  callsForHighConfidence: 10,
  closingFailures: 3,
  /** A shorter prompt with no cue goes on with the turn before. */
  ownCueWords: 5,
  /** Of a turn's main-thread output, for the turn to belong to one model. */
  modelShare: 0.8,
  fewestEditTurnsRanked: 20,
  health: {
    outcome: { errored: 35, abandoned: 15, unfinished: 10 },
    /** Past this many tool calls, what is counted one by one weighs less. */
    fullWeightToolCalls: 100,
    'retry-loop': { each: 8, most: 24 },
    'failure-run': { each: 5, most: 15 },
    'edit-revert': { each: 4, most: 12 },
    compaction: { each: 5, most: 15 },
    failures: { fewestToolCalls: 10, freePercent: 10, percentPerPoint: 2, most: 15 },
    context: { share: 0.9, points: 5 },
    waste: { percentPerPoint: 2, most: 25 },
    /** The cap whose saving is weighed as waste is. */
    compactAtTokens: 200_000,
    grades: { A: 90, B: 75, C: 60, D: 40, F: 0 },
  },
} as const;
