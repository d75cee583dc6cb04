import { plainLine } from '../format/text';
import { RequestError } from '../model/request-error';

const LONGEST_NAME = 100;
export const PERSON_NAME_RULE = `A person's name is one line of 1 to ${LONGEST_NAME} characters.`;

export const isPersonName = (name: unknown): name is string =>
  typeof name === 'string' && name.trim() !== '' && name.length <= LONGEST_NAME && plainLine(name) === name;

export function personNamed(name: string | undefined): string | undefined {
  if (name === undefined || isPersonName(name)) return name?.trim();
  throw new RequestError(PERSON_NAME_RULE);
}
