// A syntax tree, asked where operands, items and statements start and end, in the same terms for every language.
// A node's span is that of its code: grammars differ on white space, comments and a closing `;`, so those are left out.
import type { Node } from 'web-tree-sitter';
import type { Span } from '../../text/lines.ts';
import { kindAt, Piece, pieceAfter } from '../lexer/pieces.ts';
import type { LexemeReader } from '../lexer/reader.ts';
import type { Source } from '../source.ts';
import { readSource } from '../tokens.ts';
import { shapeFactsOf, type ShapeFacts } from './facts.ts';

export const sameSpan = (a: Span, b: Span): boolean => a.from === b.from && a.to === b.to;

/** It holds tree-sitter nodes, so it must not outlive an `await`. */
export class CodeTree {
  readonly reader: LexemeReader;
  private readonly embedded = new Map<number, Node | undefined>();
  /** Each question to tree-sitter is slow, and the rules ask the same ones, so a node keeps its answers. */
  private readonly nodes = new Map<number, CodeNode>();
  readonly hasError: boolean;

  private constructor(
    readonly source: Source,
    readonly facts: ShapeFacts,
    private readonly root: Node,
  ) {
    this.reader = readSource(source);
    this.hasError = root.hasError;
  }

  /** Nothing for a language with no `shape.scm` or one that goes by tokens, and for a text that its parser gave up on. */
  static of(source: Source): CodeTree | undefined {
    const facts = shapeFactsOf(source);
    if (!facts || facts.byTokens) return undefined;
    const root = source.tree?.rootNode;
    return root && new CodeTree(source, facts, root);
  }

  /** A span without the white space and comments at its ends, or a closing `;`. It is empty if it holds no code. */
  code({ from, to }: Span): Span {
    const start = this.isCode(from) ? from : (this.reader.nextCode(from)?.from ?? to);
    let end = this.codeEnd(to);
    if (end - 1 > start && this.source.text[end - 1] === ';' && this.reader.at(end - 1)!.text === ';')
      end = this.codeEnd(end - 1);
    return start < end ? { from: start, to: end } : { from, to: from };
  }

  /** The smallest node that holds a span. */
  around({ from, to }: Span): CodeNode {
    let node = this.nodeOf(this.root.descendantForIndex(from, to) ?? this.root, undefined);
    for (let host = this.hostOf(node); host; host = this.hostOf(node)) {
      const inner = this.parsed(host)?.descendantForIndex(from - host.from, to - host.from);
      if (!inner || sameSpan(host, { from, to })) break;
      node = this.nodeOf(inner, host);
    }
    return node;
  }

  /** The smallest node that is exactly a span of code. */
  exactly(span: Span): CodeNode | undefined {
    const node = this.around(span);
    return sameSpan(node, span) ? node : undefined;
  }

  /** `host` is the node whose text was parsed by itself to give this one. */
  nodeOf(node: Node, host: CodeNode | undefined): CodeNode {
    const known = this.nodes.get(node.id);
    // Two hosts with the same long text may share one parse, and so its ids.
    if (known && known.host === host) return known;
    const made = new CodeNode(this, node, host?.from ?? 0, host);
    this.nodes.set(node.id, made);
    return made;
  }

  private isCode(offset: number): boolean {
    const { pieces, text } = this.reader;
    const index = pieceAfter(pieces, offset);
    const inComment = pieces[index]! <= offset && kindAt(pieces, index) === Piece.comment;
    return !inComment && text.charCodeAt(offset) > 32;
  }

  private codeEnd(offset: number): number {
    return this.isCode(offset - 1) ? offset : Math.min(offset, this.reader.previousCode(offset)?.to ?? 0);
  }

  /** The outermost brackets around a node that the grammar left as tokens, in the node's own tree. */
  private hostOf(node: CodeNode): CodeNode | undefined {
    const { embedded } = this.facts;
    if (embedded.isEmpty) return undefined;
    let host: CodeNode | undefined;
    let next = embedded.has(node.type) ? node : node.parent;
    // A string's content lies two levels below the brackets.
    if (next && !embedded.has(next.type)) next = next.parent;
    for (; next && embedded.has(next.type) && next.host === node.host; next = next.parent) host = next;
    return host;
  }

  /** `(a, b)`, `[a; n]` and `{ a }` are each an expression, and with a `;` a program. */
  private parsed({ from, to }: Span): Node | undefined {
    if (!this.embedded.has(from)) {
      const root = this.source.withText(`${this.source.text.slice(from, to)};`).tree?.rootNode;
      this.embedded.set(from, root?.hasError ? undefined : root);
    }
    return this.embedded.get(from);
  }
}

export class CodeNode implements Span {
  readonly type: string;
  readonly isNamed: boolean;
  private span: Span | undefined;
  private above: CodeNode | null | undefined;

  /** `offset` is where the text of `host` starts. */
  constructor(
    private readonly tree: CodeTree,
    private readonly node: Node,
    private readonly offset: number,
    readonly host: CodeNode | undefined,
  ) {
    this.type = node.type;
    this.isNamed = node.isNamed;
  }

  get from(): number {
    return this.code.from;
  }

  get to(): number {
    return this.code.to;
  }

  get hasError(): boolean {
    return this.node.hasError;
  }

  /** Whether it holds an error, or lies in text that the parser could not place. */
  get isBroken(): boolean {
    if (!this.tree.hasError) return false;
    return this.hasError || this.closest(({ node }) => node.isError) !== undefined;
  }

  get parent(): CodeNode | undefined {
    if (this.above === undefined) {
      const parent = this.node.parent;
      this.above = parent && this.relative(parent);
      // The brackets of embedded code take the place of their host.
      if (this.host && (!this.above || sameSpan(this, this.host))) this.above = this.host.parent ?? null;
    }
    return this.above ?? undefined;
  }

  /** Without comments. */
  get children(): CodeNode[] {
    return (this.node.children as Node[])
      .filter(({ isExtra }) => !isExtra)
      .map((child) => this.relative(child));
  }

  /** The child that holds the character at an offset. */
  childAt(offset: number): CodeNode | undefined {
    const leaf = this.node.descendantForIndex(offset - this.offset, offset - this.offset + 1);
    const child = leaf && leaf.id !== this.node.id && this.node.childWithDescendant(leaf);
    return child ? this.relative(child) : undefined;
  }

  /** Itself, or its nearest ancestor that passes a test. */
  closest(test: (node: CodeNode) => boolean): CodeNode | undefined {
    if (test(this)) return this;
    let node = this.parent;
    while (node && !test(node)) node = node.parent;
    return node;
  }

  /** Itself and the ancestors that have the same span, innermost first: a call, and the statement that it makes. */
  get wrappers(): CodeNode[] {
    const nodes: CodeNode[] = [this];
    for (let node = this.parent; node && sameSpan(node, this); node = node.parent) nodes.push(node);
    return nodes;
  }

  /** The nearest ancestor that is longer. */
  get holder(): CodeNode | undefined {
    return this.wrappers.at(-1)!.parent;
  }

  get isExpression(): boolean {
    return this.isNamed && this.tree.facts.expressions.has(this.type);
  }

  get isOperation(): boolean {
    return this.tree.facts.operations.has(this.type) && this.node.childCount > 1;
  }

  get isBlock(): boolean {
    return this.tree.facts.blocks.has(this.type) && this.isNamed;
  }

  /** Whether it is one of the statements or members of a block. */
  get isInBlock(): boolean {
    return this.isNamed && this.parent?.isBlock === true;
  }

  get isStatement(): boolean {
    return this.isInBlock || (this.isNamed && this.tree.facts.statements.has(this.type));
  }

  /** An operation's first operator. */
  get operator(): string | undefined {
    return this.isOperation ? this.children.find(({ isNamed }) => !isNamed)?.type : undefined;
  }

  private get code(): Span {
    return (this.span ??= this.tree.code({
      from: this.node.startIndex + this.offset,
      to: Math.min(this.node.endIndex + this.offset, this.host?.to ?? Infinity),
    }));
  }

  private relative(node: Node): CodeNode {
    return this.tree.nodeOf(node, this.host);
  }
}
