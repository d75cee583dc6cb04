// For what `JSON.parse` gives, where any value can be of any type.

export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
export const objectsIn = <T extends object>(list: unknown): T[] =>
  Array.isArray(list) ? (list.filter(isObject) as T[]) : [];
export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const asNumber = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

/** The value of a JSON text. Anything else, such as a patch or JSON that was cut short, is returned as it is. */
export function parseIfJson(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
