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
