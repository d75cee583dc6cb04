import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { maskSecrets } from '../../../src/model/secrets';

const noise = (seed, encoding, length) => createHash('sha512').update(`${seed}`).digest(encoding).slice(0, length);
const HEX = noise(0, 'hex', 40);

test.each([
  ['mysql -u root -p§ shop', 'tiger'],
  ['sshpass -p § ssh prod', 'tiger'],
  ['docker login -u bot -p § registry.example.com', 'tiger'],
  ['redis-cli -h cache -a § ping', 'tiger'],
  ['echo § | sudo -S reboot', 'tiger'],
  ['PGPASSWORD=§ psql', 'tiger'],
  ['Server=db;Uid=sa;Pwd=§;', 'tiger'],
  ['<password>§</password>', 'tiger'],
  ['CREATE USER bot IDENTIFIED BY §', "'two words'"],
  ['Log in with password § and look', 'Tiger2024'],
  ['The password for admin is §', 'Tiger2024'],
  ['**Password:** §', 'Tiger2024!'],
  ['**Password**: §', 'tigerlily'],
  ['__API key:__ §', 'abcd1234efgh5678'],
  ['my API key is: §', 'abcd1234efgh5678'],
  ['the password is: §', 'tigerlily'],
  ['the password for the staging database is § so use it', 'Tiger2024!'],
  ['Password (staging): §', 'Tiger2024!'],
  ['Password - §', 'Tiger2024!'],
  ['Password — §', 'Tiger@home'],
  ['login admin:§ on staging', 'Tiger2024!'],
  ['log in as admin / §', 'Tiger2024!'],
  ['The GitHub token I use: §', HEX],
  ['user: bot pass: §', 'Tiger2024'],
  ['postgres://bot:§@db/shop', 'a/b@c'],
  ['git clone https://§@example.com/shop', HEX],
  ['Authorization: token §', HEX],
  ['curl https://example.com/v1?key=§&page=2', HEX],
  ['The Heroku key §', '7d1c0b52-3f6e-4a89-b1d4-95e2c7a80f36'],
  ['AccountKey=§;', `${noise(1, 'base64', 86)}==`],
  ['Use § for it', `shpat_${HEX.slice(0, 32)}`],
  ['Use § for it', noise(2, 'hex', 32)],
  ['fix/login-§', '011CUe8kq3XoPq7ZyLh2mN4v'],
])('%s', (text, secret) => {
  const masked = text.replace('§', '[secret]');
  expect(maskSecrets(text.replace('§', secret))).toBe(masked);
  expect(maskSecrets(masked)).toBe(masked);
});

test.each(['hex', 'base64', 'base64url'])('nearly every random word of 32 characters in %s is found', (encoding) => {
  const words = Array.from({ length: 500 }, (_, seed) => noise(seed, encoding, 32));
  expect(words.filter((word) => maskSecrets(word) === word).length).toBeLessThan(15);
});

test.each([
  'Fix the password reset flow',
  'The token for each request is 128000 long',
  'The password for new users is generated',
  'The secret in the config is src/keys2.ts',
  'Password - validation rules',
  'login localhost:3000/admin fails',
  'Fix token: refresh logic',
  'password is required error on signup',
  'The login page ignores the -p option',
  'mysql -h db --port 3306',
  'docker run -u 1000:1000 -p 8080:80 shop',
  'Open http://localhost:3000/@vite/client',
  'Clone ssh://git@example.com:22/shop',
  'Drop pk_customer_orders_2024',
  'Upgrade OAuth2ClientCredentialsFlow',
  'Resume 7d1c0b52-3f6e-4a89-b1d4-95e2c7a80f36',
  `Revert ${HEX}`,
  'feature/SHOP-1234-add-OAuth2-to-iOS-UI',
  'dependabot/npm_and_yarn/webview/eslint-9.39.5',
  'db/migrate/20240101120000_add_api_key_to_users.rb',
])('"%s" holds no secret', (text) => {
  expect(maskSecrets(text)).toBe(text);
});
