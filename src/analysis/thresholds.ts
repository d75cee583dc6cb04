// Every number that decides whether a finding fires. docs/findings.md gives the rules that they belong to.
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export const THRESHOLDS = {
  estimate: { bytesPerToken: 4, imageTokens: 1500, mostGrowth: 2, leastGrowth: 0.5, heldShare: 0.8 },
  severity: { mediumUsd: 0.1, highUsd: 1 },
  retryLoop: { attempts: 3 },
  failureRun: { differentCalls: 3, turnsOfTwo: 6 },
  cache: { lostTokens: 10_000, lostShare: 0.2, lifeMs: 5 * MINUTE, longLifeMs: HOUR },
  repeatRead: { tokens: 2000 },
  oversizedOutput: { generatedTokens: 2000, shellTokens: 5000, otherTokens: 10_000 },
  pollLoop: { calls: 5, longWaitMs: 4 * MINUTE },
  blindEdit: { perProject: 3 },
  skillPinned: { tokens: 2000, calls: 10 },
  systemPromptTax: { tokens: 30_000, comparedMs: 30 * DAY },
  heavyInstructions: { tokens: 2500 },
  unusedTools: { sessions: 5, offeredMs: 7 * DAY, unusedMs: 30 * DAY },
  contextPressure: { share: 0.8, largerWindow: 1_000_000 },
  staleContext: { gapMs: HOUR, tokens: 100_000, files: 3 },
} as const;
