import { expect, test } from 'vitest';
import { canonicalRemote } from '../../../src/model/remote';

test.each([
  'https://github.com/Acme/Shop.git',
  'https://www.github.com/acme/shop/',
  'http://github.com:8080/acme/shop.git/',
  'git@github.com:acme/shop.git',
  'git@github.com:/acme/shop',
  'git@github.com-work:acme/shop.git',
  'ssh://git@ssh.github.com:443/acme/shop.git',
  'git+ssh://git@github.com/acme/shop',
  'https://ann:s3cret@github.com/acme/shop.git',
  'https://ann@example.com:s3/c?r#et@github.com/acme/shop.git',
  'https://github.com/acme/shop.git?access_token=s3cret',
  ' github.com/acme/shop\n',
])('%j is github.com/acme/shop', (address) => {
  expect(canonicalRemote(address)).toBe('github.com/acme/shop');
});

test.each([
  ['https://acme@dev.azure.com/acme/web/_git/shop', 'dev.azure.com/acme/web/shop'],
  ['git@ssh.dev.azure.com:v3/acme/web/shop', 'dev.azure.com/acme/web/shop'],
  ['https://acme.visualstudio.com/DefaultCollection/web/_git/shop', 'dev.azure.com/acme/web/shop'],
  ['https://dev.azure.com/acme/_git/shop', 'dev.azure.com/acme/shop/shop'],
  ['https://git.example.com/scm/web/shop.git', 'git.example.com/web/shop'],
  ['ssh://git@git.example.com:7999/web/shop.git', 'git.example.com/web/shop'],
  ['git@gitlab.com:acme/web/shop.git', 'gitlab.com/acme/web/shop'],
  ['nas:café.git', 'nas/café'],
])('%s is %s', (address, expected) => {
  expect(canonicalRemote(address)).toBe(expected);
});

test.each([
  undefined,
  '',
  'origin',
  '/srv/git/shop.git',
  '../shop',
  'C:/git/shop',
  'file:///srv/git/shop.git',
  'https://github.com/..git',
  'https://ann:s3cret@github.com',
])('%j names no repository on a host', (address) => {
  expect(canonicalRemote(address)).toBeNull();
});
