// A new value must be one operand where the old one was, and leave the operands beside it whole.
import {
  endsStatement,
  expressionAt,
  isList,
  itemOf,
  runOf,
  startsStatement,
} from '../../syntax/shape/places.ts';
import { Precedence } from '../../syntax/shape/precedence.ts';
import { sameSpan, type CodeNode, type CodeTree } from '../../syntax/shape/tree.ts';
import { hasUnrankedMark } from '../../syntax/shape/unranked.ts';
import { tokensIn } from '../../syntax/tokens.ts';
import type { Span } from '../../text/lines.ts';
import type { Plan } from '../target.ts';
import { quoted, type Comparison } from './comparison.ts';
import {
  breaksOutsideBrackets,
  grownTo,
  isMisplaced,
  lacksParenthesesAsReceiver,
  withParentheses,
  type Rewrite,
} from './parentheses.ts';
import type { Finding } from './rule.ts';
import type { Subject } from './subject.ts';

export function checkValues(
  trees: Comparison,
  rewrite: Rewrite,
  subjects: readonly Subject[],
): Finding | undefined {
  const loose = subjects.filter((subject) => isLoose(trees, subject));
  if (loose.length === 0) return undefined;
  const { was, is, widened } = loose[0]!;
  const pieces = loose.filter((subject) => !subject.widened).map(({ piece }) => piece);
  return {
    problem: `${quoted(trees.now, is)} would not take the place of ${quoted(trees.old, was)} as one value.`,
    advice: 'Put the code around it in the target too.',
    repair: widened ? widenedParentheses(trees, rewrite, loose[0]!) : withParentheses(trees, rewrite, pieces),
  };
}

/** Whether the neighbours of a new value take a part of it. */
function isLoose(trees: Comparison, subject: Subject): boolean {
  const { was, is, piece, widened } = subject;
  const { old, now } = trees;
  const value = expressionAt(old, was);
  if (!value || is.from === is.to || (piece.grouped && !widened)) return false;
  if (sameSpan(value, was) && value.wrappers.some(({ isStatement }) => isStatement)) return false;
  if (hasUnrankedMark(now, is) && !hasUnrankedMark(old, was)) return true;
  const fit = Precedence.at(now, is)?.fitOf(is);
  if (fit) return fit === 'cuts' || (fit === 'regroups' && !widened) || breaksOutsideBrackets(now, is);
  return isLooseInTree(trees, subject, value);
}

function isLooseInTree(trees: Comparison, { was, is, widened }: Subject, value: CodeNode): boolean {
  const { old, now } = trees;
  if (lacksParenthesesAsReceiver(now, is)) return true;
  const node = now.exactly(is);
  if (node) return (isMisplaced(now, node) && !isMisplaced(old, value)) || leavesItsStatement(trees, is);
  const run = runOf(now, is);
  if (!run) return true;
  if (expressionAt(now, is)) return false;
  if (!widened && takesSuffix(trees, is, run.parent)) return true;
  if (run.isWhole && !run.parent.isBlock) return run.parent.isOperation && !itemOf(old, was);
  if (widened && continuesChain(trees, value, run.parent)) return false;
  return !addsSiblings(trees, value, is);
}

/** `new A` before `()`, which were a call of the old value and would be its own arguments. */
function takesSuffix({ now }: Comparison, is: Span, around: CodeNode): boolean {
  const isConstruction = now.facts.constructs.has(now.reader.at(is.from)!.text);
  return isConstruction && around.from === is.from && now.reader.nextCode(is.to)?.text === '(';
}

/** A comment's line break after `return` ends the statement, and so does the `}` of `match a { … } - 1`. */
function leavesItsStatement(trees: Comparison, is: Span): boolean {
  const { old, now } = trees;
  const before = now.reader.previousCode(is.from);
  const after = now.reader.nextCode(is.to);
  const beforeWas = before && trees.origin(before.to - 1);
  const afterWas = after && trees.origin(after.from);
  return (
    (beforeWas !== undefined && endsStatement(now, before!.to) && !endsStatement(old, beforeWas + 1)) ||
    (afterWas !== undefined && startsStatement(now, after!.from) && !startsStatement(old, afterWas))
  );
}

/** `a && b`, as a part of `x && a && b`, may become `c && d`. */
function continuesChain(trees: Comparison, was: CodeNode, is: CodeNode): boolean {
  const { operator } = is;
  return operator !== undefined && operator === was.operator && trees.old.facts.associative.has(operator);
}

/** The last value of a statement or an item may bring more after it: `f(); g()`, or `1, retries=3`. */
function addsSiblings(trees: Comparison, value: CodeNode, is: Span): boolean {
  const { old, now } = trees;
  const run = runOf(now, is)!;
  const { parent, first, last } = run;
  if (last.to !== is.to || last.from <= is.from) return false;
  const own = value.parent?.closest((node) => node.isStatement || itemOf(old, node) !== undefined);
  if (own?.to !== value.to || first.from !== trees.start(own.from)) return false;
  if (!parent.isBlock) return isList(now, run) && !last.isExpression;
  // What follows the body of `lambda: f()` is no part of it.
  const owner = value.parent!.closest((node) => sameSpan(node, own) || isFunction(old, node))!;
  const kept = sharedWords(trees, value, { from: is.from, to: first.to });
  const moved = sharedWords(trees, value, { from: first.to, to: is.to });
  return own.wrappers.some(({ isInBlock }) => isInBlock) && !isFunction(old, owner) && moved <= kept;
}

function isFunction({ facts }: CodeTree, { type }: CodeNode): boolean {
  return facts.kinds.function.has(type);
}

/** How many of an old value's words some new text has. `x = f(a)` must not become `x = trace(); f(a)`. */
function sharedWords({ old, now }: Comparison, was: Span, is: Span): number {
  const wordsOf = ({ source }: CodeTree, span: Span): Set<string> =>
    new Set(tokensIn(source, span).flatMap(({ kind, text }) => (kind === 'word' ? [text] : [])));
  const words = wordsOf(now, is);
  return [...wordsOf(old, was)].filter((word) => words.has(word)).length;
}

function widenedParentheses(trees: Comparison, rewrite: Rewrite, { was }: Subject): Plan {
  const grown = grownTo(trees, rewrite, was);
  return withParentheses(trees, grown, grown.pieces);
}

/** The operands beside a replaced operator stay whole: `a * b + c` cannot have its `+` made `**`. */
export function checkOperands(trees: Comparison, { was, piece, widened }: Subject): Finding | undefined {
  const { old, now } = trees;
  const unit = widened ? old.exactly(was) : undefined;
  if (!unit?.isExpression) return undefined;
  const { origin } = piece;
  const split = unit.children.find(
    (child) =>
      child.isOperation &&
      (child.to <= origin.from || child.from >= origin.to) &&
      !now.exactly(trees.span(child)),
  );
  if (!split || continuesChain(trees, split, now.around(trees.span(split)))) return undefined;
  return {
    problem: `${quoted(old, split)}, which is outside the match, would no longer be one operand.`,
    advice: 'Put it in the target too.',
  };
}
