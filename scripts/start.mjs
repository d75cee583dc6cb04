// `npm start`: builds the .vsix and opens it in VS Code. Without one, shows in the terminal what it would show.
import path from 'node:path';
import { findProgram, installDependencies, npm, ROOT, run } from './programs.mjs';

const VSIX = path.join(ROOT, 'turnmeter.vsix');
const EDITORS = [
  'code',
  '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code',
  'code-insiders',
  'codium',
];
const CAPTURED = { stdio: ['ignore', 'pipe', 'inherit'], encoding: 'utf8', maxBuffer: Infinity };

const turnmeter = (args, options) => run(process.execPath, ['dist/cli.js', ...args], options);

const latestSession = (flags) => JSON.parse(turnmeter(['sessions', '--json', ...flags], CAPTURED)).sessions[0];

function openInEditor(editor) {
  run(editor, ['--install-extension', VSIX, '--force']);
  run(editor, ['--new-window']);
  console.log(
    "\nTurnmeter is installed. Today's cost is in the status bar, and the gauge in the activity bar has the rest.",
  );
}

function showInTerminal() {
  console.log(`
No VS Code was found on the PATH. To install the extension, run "Extensions: Install from VSIX…" in VS Code and choose

  ${VSIX}

Meanwhile, here is the same from the command line, node dist/cli.js.
`);
  const own = latestSession([]);
  const flags = own ? [] : ['--sample'];
  if (!own)
    console.log(
      'No agent logs were found, so this is sample data. `node dist/cli.js doctor` lists the folders searched.\n',
    );
  turnmeter(['summary', ...flags]);
  console.log();
  const { agent, id } = own ?? latestSession(flags);
  turnmeter(['diagnose', `${agent}:${id}`, ...flags]);
}

installDependencies();
console.log('Building the extension…');
npm(['run', '--silent', 'package'], CAPTURED);
const editor = findProgram(...EDITORS);
if (editor) openInEditor(editor);
else showInTerminal();
