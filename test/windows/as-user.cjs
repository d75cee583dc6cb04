// Loaded first in Windows' Node. Wine sets these variables itself at its start, so a test can't pass them in.
const profile = process.env.TEST_PROFILE;
process.env.USERPROFILE = profile;
process.env.APPDATA = `${profile}\\AppData\\Roaming`;
process.env.LOCALAPPDATA = `${profile}\\AppData\\Local`;
