// V8's settings. Given on the daemon's command line, they would make V8 refuse the stored compiled code.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** All are on by default. With them off, every function is compiled at once, by the baseline compiler and for good. */
const TIERING = ['wasm-lazy-compilation', 'wasm-dynamic-tiering', 'wasm-tier-up'];

let loadsRunning = 0;

/**
 * Loads a grammar so that V8 never optimises it. Its lexer is one huge function, and optimising Swift's takes five
 * seconds on Node 20 and all memory on Node 24. The flags are off only meanwhile, so the parser, where the time
 * goes, and the wasm of a program that runs stet in its own process are still optimised.
 */
export async function withoutOptimising(load: () => Promise<void>): Promise<void> {
  for (const flag of TIERING) setFlagsFromString(`--no-${flag}`);
  loadsRunning++;
  try {
    await load();
  } finally {
    if (--loadsRunning === 0) for (const flag of TIERING) setFlagsFromString(`--${flag}`);
  }
}

/** On a machine with much memory, V8 lets garbage grow to several times what is in use. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=100');
}

/** Most of an edit's code runs once for each edit, and V8 would leave it unoptimised for thousands of edits. */
export function compileEagerly(): void {
  setFlagsFromString('--always-sparkplug');
  // Later Nodes do not know this flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=2000');
}

/** V8 keeps the hidden classes of optimised code for two more collections, and with them a whole retired wasm memory. */
export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  setFlagsFromString('--retain-maps-for-n-gc=0');
  (runInNewContext('gc') as () => void)();
  setFlagsFromString('--retain-maps-for-n-gc=2');
}
