/** Token counts that mean the same for every agent. Null is a count that the agent doesn't report. */
export interface Tokens {
  /** Uncached input only. */
  input: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  /** Includes `reasoning`. */
  output: number | null;
  reasoning: number | null;
}

/** A rough measure of text, for where no count of tokens is logged. */
export const BYTES_PER_TOKEN = 4;

export const TOKEN_COUNTS = ['input', 'cacheRead', 'cacheWrite', 'output', 'reasoning'] as const;

export const noTokens = (): Tokens => ({
  input: null,
  cacheRead: null,
  cacheWrite: null,
  output: null,
  reasoning: null,
});

/** A sum that is null only when both parts are. */
export const plus = (a: number | null, b: number | null): number | null => (a === null ? b : b === null ? a : a + b);

export function sumOf<T>(items: readonly T[], value: (item: T) => number | null): number | null {
  let sum: number | null = null;
  for (let i = 0; i < items.length; i++) sum = plus(sum, value(items[i]!));
  return sum;
}

export function addTokens(sum: Tokens, part: Readonly<Tokens>): void {
  sum.input = plus(sum.input, part.input);
  sum.cacheRead = plus(sum.cacheRead, part.cacheRead);
  sum.cacheWrite = plus(sum.cacheWrite, part.cacheWrite);
  sum.output = plus(sum.output, part.output);
  sum.reasoning = plus(sum.reasoning, part.reasoning);
}

/** All that the model was sent. */
export const contextTokens = (tokens: Readonly<Tokens>): number =>
  (tokens.input ?? 0) + (tokens.cacheRead ?? 0) + (tokens.cacheWrite ?? 0);

export const totalTokens = (tokens: Readonly<Tokens>): number | null =>
  plus(plus(tokens.input, tokens.cacheRead), plus(tokens.cacheWrite, tokens.output));

export function cacheHitRate(tokens: Readonly<Tokens>): number | null {
  const context = contextTokens(tokens);
  return tokens.cacheRead === null || context === 0 ? null : tokens.cacheRead / context;
}
