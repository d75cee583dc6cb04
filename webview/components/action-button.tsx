import type { FindingView } from '../../src/queries/findings';
import { send } from '../host';
import { Button } from './controls';

const ICONS = { 'open-file': 'go-to-file', copy: 'copy', 'add-instruction': 'diff-added' };

/** What a finding proposes. */
export const ActionButton = ({ finding: { id, sessionKey, action } }: { finding: FindingView }) => (
  <Button
    icon={ICONS[action.type]}
    title={action.type === 'open-file' ? action.path : action.type === 'copy' ? action.text : action.line}
    onClick={() => send({ type: 'runAction', session: sessionKey, finding: id })}
  >
    {action.label}
  </Button>
);
