import { lazily } from '../../model/ask';

/** Nothing of the analysis is loaded until it is asked for. */
export const PROMPTS = {
  promptReport: lazily(async () => (await import('./report')).promptReport),
  promptBuild: lazily(async () => (await import('./clusters')).promptBuild),
  promptClusters: lazily(async () => (await import('./clusters')).promptClusters),
  promptCluster: lazily(async () => (await import('./clusters')).promptCluster),
  promptRepeats: lazily(async () => (await import('./repeats')).promptRepeats),
  promptTiers: lazily(async () => (await import('./tiers')).promptTiers),
  judgePlan: lazily(async () => (await import('./plan')).judgePlan),
  judgeRequest: lazily(async () => (await import('./verdicts')).requestFor),
  judgeSample: lazily(async () => (await import('./verdicts')).judgeSample),
  saveVerdict: lazily(async () => (await import('./verdicts')).saveVerdict),
};
