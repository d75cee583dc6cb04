// Every number that decides whether a finding fires. docs/findings.md gives the rules that they belong to.
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../model/calendar';

export const THRESHOLDS = {
  estimate: { bytesPerToken: 4, imageTokens: 1500, mostGrowth: 2, leastGrowth: 0.5, heldShare: 0.8 },
  severity: { mediumUsd: 0.1, highUsd: 1 },
  retryLoop: { attempts: 3 },
  failureRun: { differentCalls: 3, turnsOfTwo: 6 },
  cache: { lostTokens: 10_000, lostShare: 0.2, expiredShare: 1 / 3, lifeMs: 5 * MINUTE_MS, longLifeMs: HOUR_MS },
  repeatRead: { tokens: 2000 },
  oversizedOutput: { generatedTokens: 2000, shellTokens: 5000, otherTokens: 10_000, excessTokens: 1000 },
  pollLoop: { calls: 5, longWaitMs: 4 * MINUTE_MS },
  blindEdit: { readWithinCalls: 2, perProject: 3 },
  skillReload: { tokens: 250 },
  skillPinned: { tokens: 2000, calls: 10 },
  systemPromptTax: { tokens: 40_000, comparedMs: 30 * DAY_MS },
  heavyInstructions: { tokens: 2500 },
  unusedTools: { sessions: 5, offeredMs: 7 * DAY_MS, unusedMs: 30 * DAY_MS },
  contextPressure: { share: 0.8 },
  staleContext: { gapMs: HOUR_MS, tokens: 100_000, files: 3 },
} as const;
