// Preloaded into a process, this kills it just before the nth call of one fs function: DIE_AT="renameSync 2".
const fs = process.getBuiltinModule('node:fs');

const [name, n] = process.env.DIE_AT.split(' ');
const real = fs[name];
let calls = 0;
fs[name] = (...args) => {
  // Whether the lock has a spare file to rename depends on what ran before.
  const counts = !args.some((arg) => String(arg).endsWith('lock.spare'));
  if (counts && ++calls === Number(n)) process.kill(process.pid, 'SIGKILL');
  return real(...args);
};
