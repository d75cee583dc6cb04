import { formatCost, formatPercent } from '../format/units';
import type { Cost } from '../model/cost';
import type { Shipped } from '../queries/pull-requests/rows';

export const NO_COMMIT_NOTE = 'That is not waste: it includes reviews, questions, and work that was committed by hand.';

export const formatShare = ({ costUsd }: Cost, total: Cost): string =>
  formatPercent(costUsd === null || !total.costUsd ? null : costUsd / total.costUsd);

/** What a summary by pull request says besides its rows. */
export const shippedSentences = ({ median, withoutCommit }: Shipped, total: Cost): string[] => [
  ...(median.costUsd === null ? [] : [`The median pull request cost ${formatCost(median)}.`]),
  ...(withoutCommit.costUsd
    ? [`${formatShare(withoutCommit, total)} of the cost led to no commit that the logs show.`, NO_COMMIT_NOTE]
    : []),
];
