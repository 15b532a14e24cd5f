// The languages and their tree-sitter parsers. It is handed its files, and reads none itself.
import type { Query, Range, Tree } from 'web-tree-sitter';
import { compileDialect, dialectRow, type Dialect, type DialectRows } from './dialect.ts';
import { isFileKind, type GrammarGap, type Language, type ManifestRow } from './language.ts';
import type { Lexicon } from './lexicon.ts';
import { parsedText } from './parsed-text.ts';
import { Parsers, type AroundLoad } from './parsers.ts';
import type { ReadAsset } from './runtime.ts';
import { Source, type ParseFailure } from './source.ts';
import { mayWait, waitFor } from './yielding.ts';

export class Grammars {
  /** The sources that hold a tree now. Trees live in wasm memory, which no collector frees. */
  readonly withTrees = new Set<Source>();
  readonly languages: readonly Language[];
  /** The language of a file that no other claims. */
  private readonly plain: Language;
  /** The same for a file of sentences, in which a quotation is no string and a `#` no comment. */
  private readonly prose: Language;
  readonly parsers: Parsers;
  private readonly dialects = new Map<string, Dialect>();
  private allGaps: readonly GrammarGap[] | undefined;

  constructor(
    private readonly read: ReadAsset,
    aroundLoad?: AroundLoad,
  ) {
    this.parsers = new Parsers(read, () => this.withTrees.forEach((source) => source.dropTree()), aroundLoad);
    const lexicons = this.data<Record<string, Lexicon>>('lexicons');
    this.languages = this.data<ManifestRow[]>('manifest').map((row) => {
      const lexicon = lexicons[row.lexicon];
      if (!lexicon) throw new Error(`grammars/lexicons.json has no row "${row.lexicon}", for ${row.id}.`);
      return { ...row, lexicon };
    });
    this.plain = this.languages.find(({ format }) => format === 'text')!;
    this.prose = { ...this.plain, lexicon: lexicons[this.plain.proseLexicon!]! };
  }

  languageOf(path: string, text = ''): Language {
    const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    const extension = /\.[^.]*$/.exec(name)?.[0].toLowerCase() ?? '';
    const interpreter = /^#!\s*\S*\/(?:env\s+(?:-\S+\s+)*)?([a-z]+)/.exec(text.slice(0, 200))?.[1] ?? '';
    return (
      this.languages.find((row) => row.filenames?.includes(name) || row.extensions.includes(extension)) ??
      this.languages.find((row) => row.interpreters?.includes(interpreter)) ??
      this.languages.find(
        ({ guess }) => guess && fits(name, guess.name) && fits(text.slice(0, 200), guess.text),
      ) ??
      (isFileKind({ path, language: this.plain }, 'prose') ? this.prose : this.plain)
    );
  }

  /** The language that a file names for text inside it: `ts`, `Python`, `python3` or `text/css`. */
  languageNamed(given: string): Language | undefined {
    const name = given.toLowerCase().replace(/^(?:(?:text|application)\/(?:x-)?|\.)/, '');
    const named = (word: string): Language | undefined =>
      this.languages.find(
        ({ id, extensions, interpreters }) =>
          id === word || extensions.includes(`.${word}`) || interpreters?.includes(word),
      );
    const language = named(name) ?? named(name.replace(/\d+$/, ''));
    return language === this.plain || language?.notebook ? undefined : language;
  }

  /** Whether a language can be parsed. If not, its grammar is loaded, and work under `yielding` waits for that. */
  demand(language: Language): boolean {
    if (!language.wasm || this.parsers.has(language)) return true;
    if (mayWait()) waitFor(this, language.id, () => this.parsers.load(language));
    this.parsers.load(language).catch(console.error);
    return false;
  }

  parsedText(source: Source): string {
    return parsedText(source);
  }

  /** A text as a source, with its grammar loaded. Nothing is parsed until something asks. */
  async open(path: string, text: string): Promise<Source> {
    const language = this.languageOf(path, text);
    if (language.wasm) await this.parsers.load(language);
    return new Source(path, text, language, this);
  }

  /** A new tree, or why there is none. Nothing when the language has no grammar. */
  parse(language: Language, text: string, edited?: Tree): Tree | ParseFailure | undefined {
    return this.parsers.parse(language, text, edited);
  }

  /** A tree of only a range, if that takes no more than a moment. */
  parseRange(language: Language, text: string, range: Range, edited?: Tree): Tree | undefined {
    return this.parsers.parseRange(language, text, range, edited);
  }

  /** Compiles a query, which the caller must `delete()` or keep. It throws if the query is malformed. */
  compile(language: Language, query: string): Query | undefined {
    return this.parsers.compile(language, query);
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

  /** A file of `grammars/`. Tests check each against its type, so that no start-up has to. */
  private data<T>(name: string): T {
    return JSON.parse(this.text(`grammars/${name}.json`)!) as T;
  }

  private text(path: string): string | undefined {
    const bytes = this.read(path);
    return bytes && new TextDecoder().decode(bytes);
  }
}

function fits(text: string, pattern = ''): boolean {
  return new RegExp(pattern).test(text);
}
