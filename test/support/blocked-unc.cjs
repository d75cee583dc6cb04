// Imitates VS Code's own Node on Windows, for which a path on this host is out of bounds.
const fs = require('node:fs');

const { statSync } = fs;
fs.statSync = (file, ...rest) => {
  if (!String(file).includes('wsl.localhost')) return statSync(file, ...rest);
  throw Object.assign(new Error("UNC host 'wsl.localhost' access is not allowed"), {
    code: 'ERR_UNC_HOST_NOT_ALLOWED',
  });
};
