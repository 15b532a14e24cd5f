// V8's settings. Given on the daemon's command line, they would make V8 refuse the stored compiled code.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let loadsRunning = 0;

/**
 * Loads a grammar so that V8 never optimises it. Its lexer is one huge function, and optimising Swift's takes five
 * seconds on Node 20 and all memory on Node 24. A module keeps the tiering that it was compiled under, so the parser,
 * where the time goes, and the wasm of a program that runs stet in its own process are still optimised.
 */
export async function withoutOptimising(load: () => Promise<void>): Promise<void> {
  // This one stays off: V8 reads it whenever it first compiles a function that has no dynamic tiering.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  loadsRunning++;
  try {
    await load();
  } finally {
    if (--loadsRunning === 0) setFlagsFromString('--wasm-dynamic-tiering');
  }
}

/** On a machine with much memory, V8 lets garbage grow to several times what is in use. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=100');
}

export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}
