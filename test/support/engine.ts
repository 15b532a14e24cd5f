// As in the daemon, the grammars' wasm is not optimised: that takes longer than the tests that use it.
import { stopOptimisingWasm } from '../../server/daemon/engine.ts';

stopOptimisingWasm();
