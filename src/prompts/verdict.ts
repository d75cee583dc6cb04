/** Each question's answers, lowest first. An answer's index is its number in the database, so only add at the end. */
export const ANSWERS = {
  inScope: ['no', 'unclear', 'yes'],
  tier: ['low', 'medium', 'high'],
  activity: ['feature', 'debugging', 'refactoring', 'testing', 'review', 'exploration', 'docs', 'operations'],
} as const;

export type Question = keyof typeof ANSWERS;
export type Tier = (typeof ANSWERS.tier)[number];
export type Answers = { readonly [Q in Question]: (typeof ANSWERS)[Q][number] };

export interface Verdict extends Answers {
  readonly reason: string;
}

/** The lowest scope, the highest tier, and the activity that most judges named. */
export interface Consensus extends Omit<Answers, 'activity'> {
  readonly judges: number;
  /** `split` on a tie. */
  readonly activity: Answers['activity'] | 'split';
  /** The questions on which the judges differ. */
  readonly split: readonly Question[];
}
