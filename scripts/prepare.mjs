// npm runs this in a checkout, and in its own clone of a git URL. For a global install it prepares that clone with
// --global too (npm 11.19), which leaves the clone without packages and the install as a link to the clone.
import fs from 'node:fs';
import path from 'node:path';
import { installDependencies, ROOT, run } from './programs.mjs';

/** npm is about to unpack the package there, and then to delete the clone. */
function replaceLinkToClone() {
  const packages = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const install = path.join(process.env.npm_config_global_prefix, packages, process.env.npm_package_name);
  if (!fs.existsSync(install) || fs.realpathSync(install) !== ROOT) return;
  fs.unlinkSync(install);
  fs.mkdirSync(install);
}

if (process.env.npm_config_global && path.basename(ROOT).startsWith('git-clone')) {
  installDependencies();
  replaceLinkToClone();
}
run(process.execPath, ['esbuild.mjs']);
