import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** What an editor needs in order to start. Any other variable might lead to real logs, or to the real history. */
const INHERITED =
  /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TEMP|TMP|TMPDIR|LANG|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|CODE_SERVER|CHROMIUM)$/i;

/** A zone in which it is about noon, so that no test sees the day turn. `Etc/GMT+3` is three hours behind. */
function noonZone() {
  const hoursBehind = new Date().getUTCHours() - 12;
  return `Etc/GMT${hoursBehind < 0 ? '' : '+'}${hoursBehind}`;
}

/** A new home folder with one repository in it, and the environment of a user who has nothing else. */
export function scratchHome() {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-test-')));
  const workspace = path.join(home, 'shop');
  fs.mkdirSync(path.join(workspace, '.git'), { recursive: true });
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    HOME: home,
    USERPROFILE: home,
    TZ: noonZone(),
  };
  return { home, workspace, env, remove: () => fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 }) };
}
