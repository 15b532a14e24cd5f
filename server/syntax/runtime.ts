// The one tree-sitter wasm instance of a process, which every grammar shares.
import { Parser } from 'web-tree-sitter';

interface Imports {
  readonly env: { readonly __stack_pointer: { value: number } };
}

/** Node has this global, but only the browser's type definitions declare it. */
declare const WebAssembly: {
  instantiate(bytes: Uint8Array, imports: Imports): Promise<{ instance: unknown; module: unknown }>;
};

let started: Promise<void> | undefined;
let stack: { pointer: { value: number }; top: number } | undefined;

export function startRuntime(read: () => Uint8Array): Promise<void> {
  return (started ??= new Promise((resolve, reject) => {
    // Instantiating it here is the only way to get hold of its stack pointer.
    const instantiateWasm = (imports: Imports, done: (instance: unknown, module: unknown) => void): void => {
      const pointer = imports.env.__stack_pointer;
      stack = { pointer, top: pointer.value };
      WebAssembly.instantiate(read(), imports).then(({ instance, module }) => done(instance, module), reject);
    };
    Parser.init({ instantiateWasm, locateFile: (name: string) => name }).then(resolve, reject);
  }));
}

/** Resets the stack pointer, which an exception out of wasm does not. A hundred leaks would overflow the stack. */
export function unwindStack(): void {
  if (stack) stack.pointer.value = stack.top;
}
