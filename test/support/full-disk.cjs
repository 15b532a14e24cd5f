// Preloaded into a process, this fails every sync of a file as a full disk does.
process.getBuiltinModule('node:fs').fsyncSync = () => {
  throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
};
