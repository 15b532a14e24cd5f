// The languages and their tree-sitter parsers. It is handed its files, and reads none itself.
import { Language as Grammar, Parser, Query, type Tree } from 'web-tree-sitter';
import { limits } from '../text/limits.ts';
import { splitsCharacter } from '../text/lines.ts';
import { compileDialect, dialectRow, type Dialect, type DialectRows } from './dialect.ts';
import type { GrammarGap, Language, ManifestRow } from './language.ts';
import type { Lexicon } from './lexicon.ts';
import { startRuntime, unwindStack } from './runtime.ts';
import { Source } from './source.ts';

/** Gives a file of the package by its path from the package's root, or nothing if it has none. */
export type ReadAsset = (path: string) => Uint8Array | undefined;

/** An incremental parse reads at scattered offsets, and each read copies a chunk into wasm memory, so chunks are small. */
const CHUNK = 256;

function chunkAt(text: string, at: number): string {
  return text.slice(at, at + CHUNK + Number(splitsCharacter(text, at + CHUNK)));
}

export class Grammars {
  /** The sources that hold a tree now. Trees live in wasm memory, which no collector frees. */
  readonly withTrees = new Set<Source>();
  readonly languages: readonly Language[];
  /** The language of a file that no other claims. */
  private readonly plain: Language;
  private readonly loading = new Map<string, Promise<void>>();
  private readonly parsers = new Map<string, Parser>();
  private readonly dialects = new Map<string, Dialect>();
  private allGaps: readonly GrammarGap[] | undefined;

  constructor(private readonly read: ReadAsset) {
    const lexicons = this.data<Record<string, Lexicon>>('lexicons');
    this.languages = this.data<ManifestRow[]>('manifest').map((row) => {
      const lexicon = lexicons[row.lexicon];
      if (!lexicon) throw new Error(`grammars/lexicons.json has no row "${row.lexicon}", for ${row.id}.`);
      return { ...row, lexicon };
    });
    this.plain = this.languages.find(({ format }) => format === 'text')!;
  }

  languageOf(path: string, text = ''): Language {
    const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    const extension = /\.[^.]*$/.exec(name)?.[0].toLowerCase() ?? '';
    const interpreter = /^#!\s*\S*\/(?:env\s+(?:-\S+\s+)*)?([a-z]+)/.exec(text.slice(0, 200))?.[1] ?? '';
    return (
      this.languages.find((row) => row.filenames?.includes(name) || row.extensions.includes(extension)) ??
      this.languages.find((row) => row.interpreters?.includes(interpreter)) ??
      this.plain
    );
  }

  /** A text as a source, with its grammar loaded. Nothing is parsed until something asks. */
  async open(path: string, text: string): Promise<Source> {
    const language = this.languageOf(path, text);
    if (language.wasm) {
      if (!this.loading.has(language.id)) this.loading.set(language.id, this.load(language));
      await this.loading.get(language.id);
    }
    return new Source(path, text, language, this);
  }

  /** A new tree, or nothing when the language has no grammar, or its parser fails or runs too long. */
  parse(language: Language, text: string, edited?: Tree): Tree | undefined {
    const parser = this.parsers.get(language.id);
    if (!parser) return undefined;
    const end = performance.now() + limits.parseMs;
    try {
      const tree = parser.parse((at) => chunkAt(text, at), edited, {
        progressCallback: () => performance.now() > end,
      });
      if (!tree) parser.reset();
      return tree ?? undefined;
    } catch {
      unwindStack();
      // The parser stopped half-way, in a state that is not safe to use again.
      this.parsers.set(language.id, new Parser().setLanguage(parser.language));
      parser.delete();
      return undefined;
    }
  }

  /** Compiles a query, which the caller must `delete()` or keep. It throws if the query is malformed. */
  compile(language: Language, query: string): Query | undefined {
    const grammar = this.parsers.get(language.id)?.language;
    return grammar ? new Query(grammar, query) : undefined;
  }

  /** The text of `queries/<folder>/<name>.scm`, after that of the folder in its `; inherits:` line. */
  queryText(folder: string, name: string): string {
    const text = this.text(`queries/${folder}/${name}.scm`) ?? '';
    const inherited = /^; inherits: (\S+)/m.exec(text)?.[1];
    return inherited ? `${this.queryText(inherited, name)}\n${text}` : text;
  }

  /** A row of `grammars/dialects.json`. It is compiled on first use, as an exact quote needs none. */
  dialect(name: string): Dialect {
    if (!this.dialects.has(name))
      this.dialects.set(name, compileDialect(dialectRow(this.data<DialectRows>('dialects'), name)));
    return this.dialects.get(name)!;
  }

  gaps({ id }: Language): GrammarGap[] {
    this.allGaps ??= this.data<GrammarGap[]>('gaps');
    return this.allGaps.filter(({ languages }) => languages.includes(id));
  }

  private async load({ id }: Language): Promise<void> {
    await startRuntime(() => this.read('dist/wasm/tree-sitter.wasm')!);
    this.parsers.set(id, new Parser().setLanguage(await Grammar.load(this.read(`dist/wasm/${id}.wasm`)!)));
  }

  /** A file of `grammars/`. Tests check each against its type, so that no start-up has to. */
  private data<T>(name: string): T {
    return JSON.parse(this.text(`grammars/${name}.json`)!) as T;
  }

  private text(path: string): string | undefined {
    const bytes = this.read(path);
    return bytes && new TextDecoder().decode(bytes);
  }
}
