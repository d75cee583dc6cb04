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

function filesOf(command) {
  const { reads, writes, runs, searched } = shellIntent(command, null);
  return [...reads, ...writes, ...runs, ...searched];
}

test.each([
  ['grep -rn --include "*.ts" hush.js cart.ts', ['cart.ts']],
  ['grep -r --exclude-dir node_modules hush.js .', []],
  ['grep -e one -e hush.js cart.ts', ['cart.ts']],
  ['grep -rne hush.js cart.ts', ['cart.ts']],
  ['grep -A 3 hush.js cart.ts tax.ts', ['cart.ts', 'tax.ts']],
  ['grep -n -- --hush.js cart.ts', ['cart.ts']],
  ['grep $OPTIONS hush.js cart.ts', ['cart.ts']],
  ['grep say hush now cart.ts', ['cart.ts']],
  ['grep -J hush.js cart.ts', []],
  ['rg --max-columns 200 hush.js cart.ts', ['cart.ts']],
  ['rg -r hush.js one cart.ts', ['cart.ts']],
  ['rg --unheard-of one hush.js cart.ts', ['cart.ts']],
  ['Select-String -Path cart.ts -Pattern hush.js', ['cart.ts']],
  ["sed -i -e 's/a/b/' -e 's/one/hush/' .env", ['.env']],
  ["sed -i '' 's/one/hush/' cart.ts", ['cart.ts']],
  ["sed -i .bak 's/one/hush/' cart.ts", ['cart.ts']],
  ["sed -i.bak 's/one/hush/' cart.ts", ['cart.ts']],
  ["sed -n '1,80p' bin/deploy", ['bin/deploy']],
  ["perl -pi -e 's/a/b/' -e 's/hush/x.pl/' cart.ts", ['cart.ts']],
  ['less -p hush cart.ts', []],
  ['head -n 5 cart.ts Makefile', ['cart.ts', 'Makefile']],
  ['node --eval "hush.js"', []],
  ['python3 tool hush@example.com', []],
  ['python3 -u scripts/seed.py hush.py', ['scripts/seed.py']],
  [`git commit -m "$(cat <<'EOF'\nSay "it\ncat hush.js\nEOF\n)" && cat cart.ts`, ['cart.ts']],
])('`%s` keeps its files, and no pattern or script', (command, files) => {
  expect(filesOf(command)).toEqual(files);
});

test.each([
  ['echo Owner -> hush.example.com', 'echo'],
  ['echo Owner=>hush.js', 'echo'],
  [String.raw`echo $'don\'t; cat hush.js'`, 'echo'],
  ['names=(hush bob); ls', 'ls'],
  ['names+=(\n  hush # (first)\n  "a)" ./hush.sh\n)\nls', 'ls'],
  ['case $name in\n  hush | hush2) ls;;\nesac', 'ls'],
  ['(cd src && ls) | wc -l', 'ls'],
])('`%s` keeps no word of its text', (command, verb) => {
  const intent = shellIntent(command, '/work');
  expect(intent.verb).toBe(verb);
  expect(JSON.stringify(intent)).not.toContain('hush');
});
