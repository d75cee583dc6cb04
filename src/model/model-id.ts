const BEDROCK = /^(?:[a-z-]+\.)?anthropic\./;

/** A model's id without what doesn't change its price. Two ids name one model only if this makes them equal. */
export const reducedId = (id: string): string =>
  id
    .toLowerCase()
    .replace(/\[[^\]]*\]$/, '')
    .replace(/^.*\//, '')
    .replace(BEDROCK, '')
    .replace(/-v\d(?::\d)?$/, '')
    .replace(/[-@](?:\d{8}|\d{4}-\d\d-\d\d)$/, '')
    .replace(/-(?:latest|preview(?:-[\d-]+)?)$/, '')
    .replaceAll('.', '-')
    .replace(/-0$/, '');

export const isBedrockId = (id: string): boolean => BEDROCK.test(id);
