import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutHomes } from '../../../src/model/paths';
import { maskSecrets } from '../../../src/model/secrets';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';
import { storeText } from '../../support/store-files';

const TAIL = 'Zq7Lw9Xk2Mv4Rt8Bn3Hs';
const SECRETS = [
  `sk-ant-api03-${TAIL}`,
  `ghp_${TAIL}`,
  `DB_PASSWORD=${TAIL}`,
  `https://bot:${TAIL}@example.com`,
  `Bearer ${TAIL}`,
  `${TAIL}${TAIL}`,
  `live_${TAIL}${TAIL}`,
  `STRIPE_KEY=${TAIL}`,
  `DB_PASS=${TAIL}`,
  `gsk_${TAIL}`,
  `SG.${TAIL}.${TAIL}`,
  `https://hooks.slack.com/services/T01/B02/${TAIL}`,
  `curl -u bot:${TAIL}`,
  `the key is ${TAIL}`,
];

function plantedHome() {
  const home = scratchHome();
  SECRETS.forEach((secret, i) => {
    new ClaudeLog(`s${i}`, { entrypoint: 'sdk-cli' })
      .prompt(`Use ${secret} to deploy`)
      .bash(`curl -H "${secret}" -u ${secret} | tee log`, { result: secret })
      .bash(`export KEY=${secret}; echo ${secret} > .env`)
      .bash(`kubectl --token ${TAIL} get pods`)
      .bash(`helm --unheard-of ${TAIL} list`)
      .edit('/work/shop/.env', '', secret)
      .call({ text: secret })
      .saveIn(home);
    new CodexLog(100 * (i + 1))
      .prompt(`${secret} is the key`)
      .script(`tools.exec_command({cmd: "login --token ${secret}"})`)
      .saveIn(home);
  });
  return home;
}

test('the store holds no secret that was planted in prompts, commands, results, edits or replies', async () => {
  const home = plantedHome();
  expect((await home.ask('sessions')).sessions.map(({ title }) => title)).toContain('Use [secret] to deploy');
  expect(storeText(home)).not.toContain(TAIL);
});

test('ordinary words, paths and hashes are no secrets, and masking any text ends', () => {
  const text =
    'Fix the token counter in src/auth/passwordReset.ts, see 53908743c7d539d9cfc9a2433853b409671ba6d8 and sk-learn-examples';
  expect(maskSecrets(text)).toBe(text);
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('a', 'B', '1', '-', '://', ':', 'token', '=', 'sk-'), size: 'large' }),
      (any) => typeof maskSecrets(any) === 'string',
    ),
  );
});

test('a path in an answer names no user', () => {
  const text =
    'Read /home/dev/shop/a.ts, /Users/dev/b.ts and c:/users/dev/c.ts, not src/home/x/y.ts or /users/42/orders';
  expect(withoutHomes(text)).toBe('Read ~/shop/a.ts, ~/b.ts and ~/c.ts, not src/home/x/y.ts or /users/42/orders');
});
