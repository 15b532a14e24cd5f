// The daemon's process: `node daemon.cjs ROOT`. Clients start it.
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { compiledCodeFile, loadBundle, scriptOf } from '../install/bundle.ts';
import { DENIED_STATUS, isDenial } from '../install/sandbox.ts';
import type * as Server from './index.ts';

const { exports: server, script } = loadBundle<typeof Server>('server');

/** Stores compiled code for the bundles that must start quickly. */
function compile(): void {
  writeFileSync(compiledCodeFile('server'), script.createCachedData());
  // A command runs much of its code just once, so every function is compiled ahead. V8 takes stored code only
  // under the flags that it was stored with, so the flag goes back first.
  for (const name of ['cli', 'hooks']) {
    setFlagsFromString('--no-lazy');
    const whole = scriptOf(name);
    setFlagsFromString('--lazy');
    writeFileSync(compiledCodeFile(name), whole.createCachedData());
  }
}

if (process.argv[2] === '--compile') compile();
else {
  server.runDaemon(process.argv[2]!).catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exit(isDenial(error) ? DENIED_STATUS : 1);
  });
}
