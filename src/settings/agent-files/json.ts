import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { withSetting } from '../edit';
import { lineAt, SettingsProblem, type Syntax } from './syntax';

/** `InvalidCommentToken` becomes `invalid comment token`. */
export const inWords = ({ error }: ParseError): string =>
  printParseErrorCode(error)
    .replace(/\B(?=[A-Z])/g, ' ')
    .toLowerCase();

/** An agent that takes strict JSON ignores a whole file over one comment, so an edit there would do nothing. */
export const json = (isStrict: boolean): Syntax => ({
  parse(text) {
    const errors: ParseError[] = [];
    const options = { disallowComments: isStrict, allowTrailingComma: !isStrict, allowEmptyContent: true };
    const tree = parseTree(text, errors, options);
    const [first] = errors;
    if (!first) return tree ? (getNodeValue(tree) as unknown) : {};
    const isComment = printParseErrorCode(first.error) === 'InvalidCommentToken';
    const reason = isComment ? 'the agent allows no comments here' : `this is not valid JSON (${inWords(first)})`;
    throw new SettingsProblem(reason, lineAt(text, first.offset));
  },
  write: (text, { path: [key] }, whole) => withSetting(text, key!, whole[key!]),
  lineOf(text, path) {
    const tree = parseTree(text);
    const nodes = path.map((_, i) => tree && findNodeAtLocation(tree, path.slice(0, i + 1)));
    return lineAt(text, (nodes.findLast(Boolean) ?? tree)?.offset ?? 0);
  },
});
