// Asks the tree where an operand, an argument, a statement or a body starts and ends.
// Where there is no tree, or it has an error there, every answer leaves the matter to the tokens.
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import { Operators } from '../../syntax/shape/operators.ts';
import {
  endsStatement,
  followsMember,
  isList,
  runOf,
  tightStart,
  type Run,
} from '../../syntax/shape/places.ts';
import { Precedence, type Fit } from '../../syntax/shape/precedence.ts';
import { CodeTree, sameSpan, type CodeNode } from '../../syntax/shape/tree.ts';
import { isLooserThanHolder } from '../../syntax/shape/unranked.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';

export class Extents {
  private parsed: { tree: CodeTree | undefined } | undefined;

  private readonly operators: Operators | undefined;

  constructor(private readonly source: Source) {
    this.operators = Operators.ranked(source);
  }

  /** Most matches never need it, and so a search parses few files. */
  get tree(): CodeTree | undefined {
    return (this.parsed ??= { tree: CodeTree.of(this.source) }).tree;
  }

  /** The end of the statement that goes on after a token. Nothing if the token ends its statement. */
  statementEnd(token: Span): number | undefined {
    const { tree } = this;
    const statement = tree?.around(token).closest(({ isInBlock }) => isInBlock);
    if (!statement || statement.isBroken || statement.to <= token.to) return undefined;
    const semicolon = tree!.reader.nextCode(statement.to);
    return semicolon?.text === ';' ? semicolon.to : statement.to;
  }

  /** How a capture between two tokens of the pattern lies in the tree. */
  fitOf(capture: Span, before: Lexeme, next: Lexeme | undefined): Fit {
    return this.operators ? this.operators.fitOf(capture) : this.fitInTree(capture, before, next);
  }

  private fitInTree(capture: Span, before: Lexeme, next: Lexeme | undefined): Fit {
    const { tree } = this;
    const span = tree?.code(capture);
    if (!tree || !span || tree.around(span.from < span.to ? span : before).isBroken) return 'fits';
    if (next?.text === '{' && !this.opensBody(before, next)) return 'cuts';
    if (span.from === span.to) return 'fits';
    if (next?.text === ',' && !this.partsItems(span, before, next)) return 'cuts';
    if (this.splitsStatement(span, before)) return 'cuts';
    const fit = Precedence.at(tree, span)?.fitOf(span);
    if (fit) return fit;
    const run = runOf(tree, span);
    if (!run || run.isWhole) return 'fits';
    if (run.parent.isOperation) return this.fitInOperation(run, span);
    return isList(tree, run) ? 'cuts' : 'fits';
  }

  /** After a whole statement, a capture takes whole statements, or a label such as `case 1:`. */
  private splitsStatement(span: Span, before: Lexeme): boolean {
    const tree = this.tree!;
    if (!endsStatement(tree, tree.code({ from: 0, to: before.to }).to)) return false;
    return !endsStatement(tree, span.to) && this.source.text[span.to - 1] !== ':';
  }

  /** How a whole match lies in the tree: `a + b` cuts an operand of `a + b * c`. */
  fitOfMatch(match: Span): Fit {
    if (this.operators) return this.operators.fitOf(match);
    const { tree } = this;
    const span = tree?.code(match);
    const fit = span && Precedence.at(tree!, span)?.fitOf(span);
    if (fit) return fit;
    const run = span && runOf(tree!, span);
    if (!run || run.isWhole || !run.parent.isOperation || run.parent.isBroken) return 'fits';
    // `size > 0` is the end of `list.size > 0`, as `size` is of `list.size`.
    if (run.last.to <= span.to && !run.first.isOperation && followsMember(tree!, span.from)) return 'fits';
    return this.fitInOperation(run, span);
  }

  /**
   * The start of the operand that ends before an operator. `none` if the token is no operator there, or has no
   * operand of its own, as the second of `a < b == c` has not.
   */
  operandStart(operator: Lexeme): number | 'none' | undefined {
    if (this.operators) return this.operators.operandStart(operator);
    const from = this.startInTree(operator);
    if (typeof from !== 'number') return from;
    return isLooserThanHolder(this.tree!, this.tree!.code({ from, to: operator.from })) ? 'none' : from;
  }

  private startInTree(operator: Lexeme): number | 'none' | undefined {
    const { tree } = this;
    const holder = tree?.around(operator).closest(({ from }) => from < operator.from);
    if (!holder || holder.isBroken) return undefined;
    const ranked = this.rankedStart(holder, operator);
    if (ranked !== undefined) return ranked;
    if (!holder.isExpression && !holder.isOperation) return operator.kind === 'word' ? 'none' : undefined;
    const span = tree!.code({ from: holder.from, to: operator.from });
    const operand = tree!.exactly(span);
    if (holder.isOperation) return this.firstOperand(holder, operator, operand);
    const isPostfix = operator.kind === 'mark' || operator.text !== '{';
    if (!isPostfix || tree!.reader.previousCode(operator.from)?.kind === 'open') return undefined;
    // `new a.B(…)` and `[a, b]` hold more than the operand before their marks.
    if (!operand?.isNamed) return holder.childAt(holder.from)?.isExpression ? span.from : undefined;
    // Some grammars read `a + b!.c` and `await a.b<T>()` with the looser operator first.
    return tightStart(operand);
  }

  /**
   * The end of the operand that starts after an operator. Nothing if the token is no operator there, and `none` if
   * more than an operand follows it, as after the `is` of `a is not b`.
   */
  operandEnd(operator: Span): number | 'none' | undefined {
    if (this.operators) return this.operators.operandEnd(operator);
    // The `*` of `p.*q` is no operator.
    const mark = this.tree?.around(operator);
    if (
      mark &&
      mark.from < operator.from &&
      this.tree!.facts.groupedIfHolds.some(({ inner }) => inner.has(mark.type))
    )
      return 'none';
    const to = this.endInTree(operator);
    if (typeof to !== 'number') return to;
    return isLooserThanHolder(this.tree!, this.tree!.code({ from: operator.to, to })) ? 'none' : to;
  }

  private endInTree(operator: Span): number | 'none' | undefined {
    const { tree } = this;
    const holder = tree?.around(operator).closest(({ to }) => to > operator.to);
    const operation = holder?.isNamed ? holder : holder?.parent;
    if (!operation || operation.isBroken || tree!.facts.openEnded.has(operation.type)) return undefined;
    const ranked = Precedence.at(tree!, operator)?.operandAfter(operator);
    if (ranked) return ranked.to;
    if (!operation.isOperation) return undefined;
    const own = operation.childAt(operator.from);
    if (!own || own.isExpression || own.type === ',') return undefined;
    return tree!.exactly(tree!.code({ from: operator.to, to: operation.to })) ? operation.to : 'none';
  }

  /** The `!` of `a!.b`, which `!…` does not mean. */
  isPostfix(operator: Span): boolean {
    const leaf = this.tree?.exactly(operator);
    const parent = leaf?.isNamed === false ? leaf.parent : undefined;
    return (
      !!parent?.isExpression &&
      parent.to === operator.to &&
      parent.childAt(parent.from)?.isExpression === true
    );
  }

  /** A grammar with no node for `a.b` has the `.b` in the operation around it, and then the tokens decide. */
  private firstOperand(
    operation: CodeNode,
    operator: Lexeme,
    operand?: CodeNode,
  ): number | 'none' | undefined {
    if (followsMember(this.tree!, operator.to) && operation.childAt(operator.from)?.isNamed) return undefined;
    return operand?.isNamed ? operand.from : 'none';
  }

  /** The start of an operator's left operand, where the grammar has not nested the operators as the language does. */
  private rankedStart(holder: CodeNode, operator: Lexeme): number | 'none' | undefined {
    const precedence = Precedence.at(this.tree!, operator);
    if (precedence?.isPrefix(operator)) return 'none';
    return (precedence?.operandBefore(operator) ?? this.chainAround(holder, operator))?.from;
  }

  /** What starts with an operator's left operand, where the grammar has nested the two apart. */
  private chainAround(part: CodeNode, operator: Lexeme): Span | undefined {
    const { facts, reader } = this.tree!;
    if (facts.nestedRight.isEmpty) return undefined;
    let chain: CodeNode | undefined;
    for (let node = part.holder; node; node = node.holder) {
      if (reader.nextCode(node.childAt(node.from)?.to ?? node.to)?.text !== operator.text) break;
      if (facts.nestedRight.has(node.type)) chain = node;
    }
    return chain;
  }

  private fitInOperation({ parent, first, last }: Run, span: Span): Fit {
    const { operator } = parent;
    const isRegrouped = (child: CodeNode, edge: number): boolean => {
      // The operation that the edge of the span falls in, beside its operator.
      const cut = this.tree!.around({ from: edge - 1, to: edge + 1 }).closest(
        ({ isOperation }) => isOperation,
      );
      return child.operator === operator && cut?.operator === operator && this.isOperandEdge(cut!, edge);
    };
    const regroups =
      this.tree!.facts.associative.has(operator ?? '') &&
      (first.from >= span.from || isRegrouped(first, span.from)) &&
      (last.to <= span.to || isRegrouped(last, span.to));
    return regroups ? 'regroups' : 'cuts';
  }

  private isOperandEdge(operation: CodeNode, edge: number): boolean {
    return operation.children.some(({ from, to, isNamed }) => isNamed && (from === edge || to === edge));
  }

  /** Whether a `{` opens the first body of the header that holds `before`, and no literal or type in that header. */
  private opensBody(before: Lexeme, brace: Lexeme): boolean {
    const { text } = this.source;
    const isBraced = (node: CodeNode): boolean => node.isNamed && text[node.from] === '{';
    let child = this.tree!.around(brace);
    for (let node = child.parent; node; node = node.parent) {
      if (node.from <= before.from) {
        const others = node.children.filter((other) => isBraced(other) && other.from >= before.to);
        if (others.some((other) => other.isBlock && other.to <= brace.from)) return false;
        if (child.from === brace.from && child.isBlock) return true;
        if (child.from < brace.from && others.some(({ from }) => from >= child.to)) return false;
        if (node.isInBlock) return true;
      }
      child = node;
    }
    return true;
  }

  /** Whether a comma parts the items of the list that the capture starts in, and not a lambda's parameters. */
  private partsItems(capture: Span, before: Lexeme, comma: Lexeme): boolean {
    if (!/^[([,]$/.test(before.text)) return true;
    const list = this.tree!.around(comma).parent!;
    if (list.from < capture.from || sameSpan(list, capture)) return true;
    const after = this.tree!.reader.nextCode(list.to);
    return after?.kind === 'close' || after?.text === ';';
  }
}
