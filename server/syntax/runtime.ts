// One instance of tree-sitter, with its wasm memory and the grammars loaded into it. That memory never shrinks, and
// a trap leaves it in no known state, so the only way to give it back or to mend it is to start another instance.
import { compileFunction } from 'node:vm';
import type * as TreeSitter from 'web-tree-sitter';

type Library = typeof TreeSitter;

/** Gives a file of the package by its path from the package's root, or nothing if it has none. */
export type ReadAsset = (path: string) => Uint8Array | undefined;

interface Imports {
  readonly env: {
    readonly __stack_pointer: { value: number };
    readonly memory: { readonly buffer: ArrayBuffer };
    /** Grammars are linked against this object, once the library has added its own exports to it. */
    calloc: (count: number, size: number) => number;
  };
}

/** Node has this global, but only the browser's type definitions declare it. */
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  instantiate(module: object, imports: Imports): Promise<unknown>;
  RuntimeError: new () => Error;
};

/** Every instance runs this one compiled module, so that a new one is as well optimised as the last. */
let compiled: Promise<object> | undefined;

export class Runtime {
  readonly grammars = new Map<string, TreeSitter.Language>();
  /** A parser for each language, while no parse is using it. */
  private readonly idleParsers = new Map<TreeSitter.Language, TreeSitter.Parser>();
  private readonly queries = new WeakMap<object, TreeSitter.Query>();
  private readonly stackTop: number;
  /** Set once nothing more may run in this instance. */
  retired = false;

  private constructor(
    private readonly library: Library,
    private readonly env: Imports['env'],
  ) {
    this.stackTop = env.__stack_pointer.value;
    // The Swift scanner keeps its state in `calloc(0, size)`, which clears nothing, so each parse would start with
    // whatever an earlier one left in the heap.
    const { calloc } = env;
    env.calloc = (count, size) => calloc(Math.max(1, count), size);
  }

  /** `onAbort` is called when the instance gives up, as it does when its memory is full. */
  static async start(read: ReadAsset, onAbort: () => void): Promise<Runtime> {
    const module = await (compiled ??= WebAssembly.compile(read('dist/wasm/tree-sitter.wasm')!));
    const library = evaluate(new TextDecoder().decode(read('dist/wasm/tree-sitter.cjs')));
    return new Promise((resolve, reject) => {
      let env: Imports['env'];
      // Instantiating it here is the only way to get hold of its stack pointer and its memory.
      const instantiateWasm = (imports: Imports, done: (instance: unknown, module: object) => void): void => {
        ({ env } = imports);
        WebAssembly.instantiate(module, imports).then((instance) => done(instance, module), reject);
      };
      library.Parser.init({ instantiateWasm, onAbort, locateFile: (name: string) => name }).then(
        () => resolve(new Runtime(library, env)),
        reject,
      );
    });
  }

  /** The size of its memory, which is the most that it has ever needed at once. */
  get bytes(): number {
    return this.env.memory.buffer.byteLength;
  }

  async load(id: string, wasm: Uint8Array): Promise<void> {
    this.grammars.set(id, await this.library.Language.load(wasm));
  }

  /** A parser that is the caller's alone until `giveBack`, since a parse that is paused keeps its state there. */
  borrow(grammar: TreeSitter.Language): TreeSitter.Parser {
    const parser = this.idleParsers.get(grammar) ?? new this.library.Parser().setLanguage(grammar);
    this.idleParsers.delete(grammar);
    return parser;
  }

  giveBack(parser: TreeSitter.Parser): void {
    if (this.idleParsers.has(parser.language!)) parser.delete();
    else this.idleParsers.set(parser.language!, parser);
  }

  /** The query that `owner` stands for, compiled once in this instance. */
  query(owner: object, id: string, text: string): TreeSitter.Query {
    if (!this.queries.has(owner))
      this.queries.set(owner, new this.library.Query(this.grammars.get(id)!, text));
    return this.queries.get(owner)!;
  }

  /** Resets the stack pointer, which an exception out of wasm does not. A hundred leaks would overflow the stack. */
  unwindStack(): void {
    this.env.__stack_pointer.value = this.stackTop;
  }
}

/** Whether wasm itself failed, and not a function that it called. Its memory may then hold anything. */
export function isTrap(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError;
}

/** The library keeps its instance in a variable of its module, so each instance needs a copy of that module. */
function evaluate(source: string): Library {
  const module = { exports: {} };
  const run = compileFunction(source, ['module', 'exports', 'require', '__dirname'], {
    filename: 'tree-sitter.cjs',
  });
  // It requires `fs` and `path` only to read wasm files, and is handed their bytes.
  run(module, module.exports, () => ({}), '');
  return module.exports as Library;
}
