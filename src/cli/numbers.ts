import { RequestError } from '../model/request-error';

/** `Number` alone would take an empty argument for zero. */
export function numberIn(text: string): number {
  if (!/^(?:\d+\.?\d*|\.\d+)$/.test(text)) throw new RequestError(`"${text}" is no number such as 20 or 0.25.`);
  return Number(text);
}
