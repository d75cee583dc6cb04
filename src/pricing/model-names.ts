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

/** Claude's fast mode can be part of its id. */
export const withoutFastSuffix = (id: string): string => (id.includes('claude') ? id.replace(/-fast(?=$|\[)/, '') : id);

/** The ways in which the catalog may spell a logged id, likeliest first. */
export function spellingsOf(id: string): string[] {
  const bare = id
    .toLowerCase()
    .replace(/\[[^\]]*\]$/, '')
    .replace(/^.*\//, '');
  const name = bare.startsWith('claude') ? bare.replaceAll('.', '-') : bare;
  return [name, `${name}-preview`, name.replace(/-latest$/, ''), id];
}
