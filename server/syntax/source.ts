// A text with its language, and whatever has been parsed from it. It never changes and does no I/O.
import type { Point, Query, Range, Tree } from 'web-tree-sitter';
import { applyChanges, compose, type ChangeSet } from '../text/changes.ts';
import { indentUnit } from '../text/indent.ts';
import { Lines, type Span } from '../text/lines.ts';
import type { Dialect } from './dialect.ts';
import type { GrammarGap, Language } from './language.ts';
import { worthRetrying } from './time-limit.ts';

/** Why code that has a grammar has no tree. */
export type ParseFailure = 'too-large' | 'too-slow' | 'out-of-memory' | 'crashed';

/** What a source and its analyses need of `Grammars`, which documents each member. */
export interface LanguageServices {
  readonly withTrees: Set<Source>;
  languageOf(path: string, text?: string): Language;
  languageNamed(name: string): Language | undefined;
  open(path: string, text: string): Promise<Source>;
  demand(language: Language): boolean;
  parsedText(source: Source): string;
  parse(language: Language, text: string, edited?: Tree): Tree | ParseFailure | undefined;
  parseRange(language: Language, text: string, range: Range, edited?: Tree): Tree | undefined;
  compile(language: Language, query: string): Query | undefined;
  queryText(folder: string, name: string): string;
  dialect(name: string): Dialect;
  gaps(language: Language): GrammarGap[];
}

/** A value computed from a source on first use, and cached by `Source.get`. */
export interface Analysis<T> {
  compute(source: Source): T;
  /** An incremental computation, from the value for an earlier text and the changes since. It must not alter `earlier`. */
  update?(source: Source, earlier: T, changes: ChangeSet): T;
}

/** Past this many changes, tree-sitter is given one edit that spans them all. */
const MAX_TREE_EDITS = 200;

export class Source {
  private lineIndex: Lines | undefined;
  private unit: { value: string | undefined } | undefined;
  private readonly values = new Map<Analysis<unknown>, unknown>();
  private readonly earlier = new Map<Analysis<unknown>, { value: unknown; changes: ChangeSet }>();
  private held: Tree | undefined;
  /** Whether `held` is this text's own tree, and not an earlier one that awaits a re-parse. */
  private parsed = false;
  /** Whether `held` is of a text with blanks in place of some of this one. No later parse can build on it. */
  private isMasked = false;
  /** Set once a parse has failed, for this text or for an earlier one of `length` that was much the same. */
  private failure: { readonly why: ParseFailure; readonly length: number } | undefined;
  private part: Source | undefined;

  /** `text` has `\n` for every line ending, and no BOM. With `parsedSpan`, the tree is of only that much. */
  constructor(
    readonly path: string,
    readonly text: string,
    readonly language: Language,
    readonly grammars: LanguageServices,
    readonly parsedSpan?: Span,
  ) {}

  get lines(): Lines {
    return (this.lineIndex ??= new Lines(this.text));
  }

  /** Works out `lines` ahead of their use. */
  *indexLines(): Generator<void, void> {
    this.lineIndex ??= yield* Lines.inSteps(this.text);
  }

  /** One level of this text's indentation, if it or its language shows one. */
  get indentUnit(): string | undefined {
    return (this.unit ??= { value: indentUnit(this.text) ?? this.language.indent }).value;
  }

  /** The tree-sitter tree, if there is one. Hold no node across an `await`: the tree may be freed. */
  get tree(): Tree | undefined {
    if (!this.parsed && !this.failure) {
      const outcome = this.parsedSpan ? this.parseSpan(this.parsedSpan) : this.parseAll();
      this.release();
      if (typeof outcome === 'string') this.failure = { why: outcome, length: this.text.length };
      else this.hold(outcome);
      this.parsed = true;
    }
    return this.held;
  }

  /** Whether asking for the tree costs nothing. */
  get isParsed(): boolean {
    return this.parsed;
  }

  /** The same text, with a tree of only a span: see `code/excerpt.ts`. It starts with the analyses that this has. */
  excerpt(span: Span): Source {
    if (this.part?.parsedSpan!.from === span.from && this.part.parsedSpan.to === span.to) return this.part;
    this.part?.release();
    this.part = new Source(this.path, this.text, this.language, this.grammars, span);
    this.part.lineIndex = this.lines;
    for (const [analysis, value] of this.values) this.part.values.set(analysis, value);
    return this.part;
  }

  get lastExcerpt(): Source | undefined {
    return this.part;
  }

  /** Runs steps that keep nodes of this source's tree between them. It gives up, with nothing, once that is freed. */
  *whileHolding<T>(tree: Tree, steps: Iterator<void, T>): Generator<void, T | undefined> {
    while (this.held === tree) {
      const step = steps.next();
      if (step.done) return step.value;
      yield;
    }
    return undefined;
  }

  /** Why there is no tree, if the language has a grammar. */
  get parseFailure(): ParseFailure | undefined {
    return this.tree ? undefined : this.failure?.why;
  }

  get<T>(analysis: Analysis<T>): T {
    if (!this.values.has(analysis)) {
      const known = this.earlier.get(analysis);
      this.values.set(
        analysis,
        known ? analysis.update!(this, known.value as T, known.changes) : analysis.compute(this),
      );
      this.earlier.delete(analysis);
    }
    return this.values.get(analysis) as T;
  }

  /** The source after some changes. It re-parses only what they touch. */
  edited(changes: ChangeSet, text = applyChanges(this.text, changes)): Source {
    if (changes.length === 0) return this;
    const next = this.withText(text);
    next.lineIndex = this.lineIndex?.replaced({ from: changes[0]!.from, to: changes.at(-1)!.to }, text);
    for (const [analysis, known] of this.earlier) {
      next.earlier.set(analysis, { value: known.value, changes: compose(known.changes, changes, text) });
    }
    for (const [analysis, value] of this.values)
      if (analysis.update) next.earlier.set(analysis, { value, changes });
    next.inheritFailure(this);
    if (this.held && !this.isMasked) next.hold(this.editedTree(this.held, changes, text));
    return next;
  }

  /** Enables an incremental parse after the fact, for when `earlier` had no tree yet at the time of `edited`. */
  follow(earlier: Source, changes: ChangeSet): void {
    if (this.held || this.parsed || this.failure || changes.length === 0) return;
    const { tree } = earlier;
    if (!tree) this.inheritFailure(earlier);
    else if (!earlier.isMasked) this.hold(earlier.editedTree(tree, changes, this.text));
  }

  /** Another text in the same language. */
  withText(text: string): Source {
    return new Source(this.path, text, this.language, this.grammars);
  }

  /** Frees its trees. The source stays usable, and parses again if asked. */
  release(): void {
    this.held?.delete();
    this.dropTree();
    this.part?.release();
    this.part = undefined;
  }

  /** Forgets the tree without freeing it, when the whole of its runtime goes. */
  dropTree(): void {
    this.held = undefined;
    this.parsed = false;
    this.grammars.withTrees.delete(this);
  }

  /** Forgets what was computed from the text, to give back its memory. */
  dropAnalyses(): void {
    this.values.clear();
    this.earlier.clear();
    this.part = undefined;
  }

  private parseAll(): Tree | ParseFailure | undefined {
    const text = this.language.wasm ? this.grammars.parsedText(this) : this.text;
    this.isMasked = text !== this.text;
    return this.grammars.parse(this.language, text, this.isMasked ? undefined : this.held);
  }

  private parseSpan({ from, to }: Span): Tree | undefined {
    const [startPosition, endPosition] = [this.pointAt(from), this.pointAt(to)];
    const range = { startIndex: from, endIndex: to, startPosition, endPosition };
    return this.grammars.parseRange(this.language, this.text, range, this.held);
  }

  /** A crash is not inherited: it comes from one construct, which any edit may remove. */
  private inheritFailure({ failure }: Source): void {
    if (failure && failure.why !== 'crashed' && !worthRetrying(failure.length, this.text))
      this.failure = failure;
  }

  private hold(tree: Tree | undefined): void {
    this.held = tree;
    if (tree) this.grammars.withTrees.add(this);
  }

  private editedTree(tree: Tree, changes: ChangeSet, text: string): Tree {
    const copy = tree.copy();
    const { from } = changes[0]!;
    const { to } = changes.at(-1)!;
    const told =
      changes.length > MAX_TREE_EDITS
        ? [{ from, to, insert: text.slice(from, to + text.length - this.text.length) }]
        : changes;
    for (const change of told.toReversed()) {
      const startPosition = this.pointAt(change.from);
      const { line, character } = new Lines(change.insert).positionAt(change.insert.length);
      copy.edit({
        startIndex: change.from,
        oldEndIndex: change.to,
        newEndIndex: change.from + change.insert.length,
        startPosition,
        oldEndPosition: this.pointAt(change.to),
        newEndPosition: {
          row: startPosition.row + line,
          column: line ? character : startPosition.column + character,
        },
      });
    }
    return copy;
  }

  /** An offset as tree-sitter names it. */
  pointAt(offset: number): Point {
    const { line, character } = this.lines.positionAt(offset);
    return { row: line, column: character };
  }
}
