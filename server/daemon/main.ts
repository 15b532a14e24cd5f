// The daemon's process: `node daemon.cjs ROOT`. Clients start it.
import { writeFileSync } from 'node:fs';
import { DENIED_STATUS, isDenial } from '../install/address.ts';
import { compiledCodeFile, loadBundle } from '../install/bundle.ts';
import type * as Server from './index.ts';

const { exports: server, script } = loadBundle<typeof Server>('server');

if (process.argv[2] === '--compile') writeFileSync(compiledCodeFile('server'), script.createCachedData());
else {
  server.runDaemon(process.argv[2]!).catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exit(isDenial(error) ? DENIED_STATUS : 1);
  });
}
