// No wasm is optimised: for the grammars, that takes longer than the tests that use them.
import { setFlagsFromString } from 'node:v8';

setFlagsFromString('--no-wasm-dynamic-tiering');
setFlagsFromString('--no-wasm-tier-up');
