// `npm test` runs every check. `editor` or `browser` runs that suite alone, and passes further arguments to its runner.
import { CODE_SERVER, desktopEditor, installCodeServer, OLDEST_CODE_SERVER } from './editors.mjs';
import { fail, installDependencies, npm } from './programs.mjs';

const [only, ...runnerArguments] = process.argv.slice(2);
if (![undefined, 'editor', 'browser'].includes(only))
  fail(`There is no suite "${only}". Name editor or browser, or none.`);

function step(title, args, env = {}) {
  console.log(`\n== ${title}`);
  npm(args, { env: { ...process.env, ...env } });
}

/** Returns whether it ran on a desktop. */
async function editorSuite() {
  const desktop = await desktopEditor();
  const command = ['exec', '--', 'vscode-test', ...runnerArguments];
  if (desktop) {
    step('Editor tests, in desktop VS Code', command);
    return true;
  }
  for (const codeServer of process.env.CODE_SERVER ? [CODE_SERVER] : [CODE_SERVER, OLDEST_CODE_SERVER]) {
    await installCodeServer(codeServer);
    step(`Editor tests, in the code-server in ${codeServer.prefix}`, command, { CODE_SERVER: codeServer.prefix });
  }
  return false;
}

async function browserSuite() {
  for (const codeServer of [CODE_SERVER, OLDEST_CODE_SERVER]) await installCodeServer(codeServer);
  step('Package', ['run', '--silent', 'package']);
  const vitest = ['vitest', 'run', '--config', 'test/browser/vitest.config.mjs'];
  step('Browser tests of the packaged extension', ['exec', '--', ...vitest, ...runnerArguments]);
}

installDependencies();
if (only === 'browser') {
  await browserSuite();
} else if (only === 'editor') {
  step('Build', ['run', '--silent', 'build']);
  await editorSuite();
} else {
  step('Types', ['run', '--silent', 'typecheck']);
  step('Lint and format', ['run', '--silent', 'lint']);
  step('Unit tests', ['run', '--silent', 'test:unit']);
  step('Build, and system tests', ['run', '--silent', 'test:system']);
  if (await editorSuite())
    console.log('\nThe browser tests did not run, as they need code-server: npm run test:browser');
  else await browserSuite();
}
