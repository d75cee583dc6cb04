import { expect, test } from 'vitest';
import { shellIntent } from '../../../src/readers/shared/shell-intent';

test.each([
  ['kubectl --token abcdefgh get pods', 'kubectl get'],
  ['kubectl --context acme get pods', 'kubectl get'],
  ['helm --unheard-of Zq7Lw9 list', 'helm list'],
  ['sudo -u postgres psql', 'psql'],
  ['git --no-pager diff', 'git diff'],
  ['git -C shop commit', 'git commit'],
  ['npm run -s test:unit', 'npm run test:unit'],
  ['make -j4 test', 'make test'],
])('the verb of `%s` holds no option’s value', (command, verb) => {
  expect(shellIntent(command, null).verb).toBe(verb);
});
