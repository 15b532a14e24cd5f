// Parses code with tree-sitter, within limits, so that one text's failure costs no other text its tree.
import type { Query, Range, Tree } from 'web-tree-sitter';
import { OutOfTime } from '../text/deadline.ts';
import { limits } from '../text/limits.ts';
import { splitsCharacter } from '../text/lines.ts';
import { finishInSlices, runFor } from '../text/turns.ts';
import type { Language } from './language.ts';
import { Progress } from './parse-progress.ts';
import { isTrap, Runtime, type ReadAsset } from './runtime.ts';
import type { ParseFailure } from './source.ts';
import { finished, mayWait, waitFor } from './yielding.ts';

/** An incremental parse reads at scattered offsets, and each read copies a chunk into wasm memory, so chunks are small. */
const CHUNK = 256;
/** How often a parse starts again because its runtime was replaced. */
const RESTARTS = 3;

/** `interrupted`: the runtime was retired under the parse, perhaps through no fault of its text. */
type Outcome = Tree | ParseFailure | 'interrupted';

/** Wraps the loading of a grammar, for a host that has V8 compile grammars another way. */
export type AroundLoad = (load: () => Promise<void>) => Promise<void>;

export class Parsers {
  private runtime: Runtime | undefined;
  /** Loads and replacements take turns, so that a new runtime has every grammar of the old one. */
  private ready: Promise<void> = Promise.resolve();
  private readonly loading = new Map<string, Promise<void>>();
  private readonly homes = new WeakMap<Tree, Runtime>();

  /** `onRetired` must drop every tree, without freeing it. */
  constructor(
    private readonly read: ReadAsset,
    private readonly onRetired: () => void,
    private readonly aroundLoad: AroundLoad = (load) => load(),
  ) {}

  /** The wasm memory that trees have taken. */
  get bytes(): number {
    return this.runtime?.bytes ?? 0;
  }

  has({ id }: Language): boolean {
    return this.runtime?.grammars.has(id) ?? false;
  }

  /** Settles when a language can be parsed. */
  async load({ id }: Language): Promise<void> {
    if (!this.loading.has(id)) {
      const load = async (): Promise<void> => this.loadInto((this.runtime ??= await this.start()), id);
      this.loading.set(id, this.inTurn(load));
    }
    await this.loading.get(id);
    if (this.runtime!.retired) await this.ready;
  }

  /** Moves to a new runtime, and drops every tree. The old one serves until then, unless it is retired. */
  replaceRuntime(): Promise<void> {
    const old = this.runtime;
    return this.inTurn(async () => {
      if (!old || old !== this.runtime) return;
      const fresh = await this.start();
      for (const id of old.grammars.keys()) await this.loadInto(fresh, id);
      old.retired = true;
      this.runtime = fresh;
      this.onRetired();
    });
  }

  /** A new tree, or why there is none. Nothing when the language has no grammar. */
  parse(language: Language, text: string, edited?: Tree): Tree | ParseFailure | undefined {
    const { runtime } = this;
    if (!runtime?.grammars.has(language.id)) return undefined;
    if (text.length > limits.treeCharacters) return 'too-large';
    const known = finished<Tree | ParseFailure>(language, text)?.value;
    if (typeof known === 'string') return known;
    if (known && this.isAlive(known)) return known.copy();

    const slices = this.slices(runtime, language, text, edited);
    const first = runFor(mayWait() ? 0 : Infinity, slices);
    if (first.done && first.value !== 'interrupted') return first.value;
    if (!mayWait()) throw new OutOfTime('The parser is being restarted', 'Send the request again.');
    return waitFor(
      language,
      text,
      () => this.finish(language, text, first.done ? undefined : slices),
      (tree) => typeof tree !== 'string' && this.isAlive(tree) && tree.delete(),
    );
  }

  /** A tree of only a range, or nothing if that takes more than one slice. */
  parseRange(language: Language, text: string, range: Range, edited?: Tree): Tree | undefined {
    if (!this.has(language)) return undefined;
    const { value } = this.slices(this.runtime!, language, text, edited, range).next();
    return typeof value === 'object' ? value : undefined;
  }

  /** A query that is compiled again in each new runtime, so that it can be kept. It throws if the text is malformed. */
  compile({ id }: Language, text: string): Query | undefined {
    if (!this.runtime?.grammars.has(id)) return undefined;
    const owner = {};
    const compiled = (): Query => this.runtime!.query(owner, id, text);
    compiled();
    return new Proxy(owner as Query, {
      get(_owner, name) {
        const query = compiled();
        const member: unknown = Reflect.get(query, name);
        return typeof member === 'function' ? member.bind(query) : member;
      },
    });
  }

  private isAlive(tree: Tree): boolean {
    return this.homes.get(tree)?.retired === false;
  }

  private async finish(
    language: Language,
    text: string,
    begun: Iterator<void, Outcome> | undefined,
  ): Promise<Tree | ParseFailure> {
    let outcome = begun ? await finishInSlices(begun) : 'interrupted';
    for (let restarts = 0; outcome === 'interrupted'; restarts++) {
      if (restarts === RESTARTS) return 'out-of-memory';
      await this.ready;
      outcome = await finishInSlices(this.slices(this.runtime!, language, text));
    }
    // The caller goes on to parse other texts.
    await this.ready;
    return outcome;
  }

  private *slices(
    runtime: Runtime,
    { id }: Language,
    text: string,
    edited?: Tree,
    range?: Range,
  ): Generator<void, Outcome> {
    if (runtime.retired) return 'interrupted';
    const parser = runtime.borrow(runtime.grammars.get(id)!);
    const read = (at: number): string =>
      text.slice(at, at + CHUNK + Number(splitsCharacter(text, at + CHUNK)));
    const progress = new Progress();
    const options = { progressCallback: () => progress.report(), includedRanges: range && [range] };
    try {
      // The parser has hold of the earlier tree from the first slice on, and by the second it may be freed.
      let tree = parser.parse(read, edited, options);
      if (!tree && range) {
        parser.delete();
        return 'too-slow';
      }
      while (!tree) {
        const failure = progress.endSlice();
        if (failure) {
          // Freeing so many nodes one by one would hold up everyone.
          void this.replaceRuntime().catch(console.error);
          return failure;
        }
        yield;
        if (runtime.bytes > limits.parserBytes) this.retire(runtime);
        if (runtime.retired) return 'interrupted';
        progress.beginSlice();
        tree = parser.parse(read, undefined, options);
      }
      runtime.giveBack(parser);
      this.homes.set(tree, runtime);
      return tree;
    } catch (error) {
      runtime.unwindStack();
      if (isTrap(error)) this.retire(runtime);
      // The parser stopped half-way, in a state that is not safe to use again.
      else parser.delete();
      return 'crashed';
    }
  }

  private retire(runtime: Runtime): void {
    if (runtime.retired) return;
    runtime.retired = true;
    this.onRetired();
    void this.replaceRuntime().catch(console.error);
  }

  private async start(): Promise<Runtime> {
    const runtime: Runtime = await Runtime.start(this.read, () => this.retire(runtime));
    return runtime;
  }

  private loadInto(runtime: Runtime, id: string): Promise<void> {
    return this.aroundLoad(() => runtime.load(id, this.read(`dist/wasm/${id}.wasm`)!));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.ready.then(work);
    this.ready = done.catch(() => {});
    return done;
  }
}
