// What a capture held whole must still be whole where the new text puts it.
import { expressionAt, isBetweenCommas, isList, itemOf, runOf } from '../../syntax/shape/places.ts';
import { Precedence } from '../../syntax/shape/precedence.ts';
import type { CodeNode, CodeTree } from '../../syntax/shape/tree.ts';
import { hasUnrankedMark } from '../../syntax/shape/unranked.ts';
import type { Span } from '../../text/lines.ts';
import { quoted, type Comparison } from './comparison.ts';
import {
  breaksOutsideBrackets,
  isMisplaced,
  isSplit,
  placeOf,
  withParentheses,
  type Rewrite,
} from './parentheses.ts';
import type { Finding } from './rule.ts';

/**
 * `split` is a value that parentheses would keep whole. `unlisted` is an argument such as `key: a` that is no longer
 * one. `scattered` is anything else that fell apart.
 */
type CaptureState = 'whole' | 'split' | 'unlisted' | 'scattered';

export function checkCaptures(trees: Comparison, rewrite: Rewrite): Finding | undefined {
  const { old, now } = trees;
  const captures = rewrite.pieces.filter(({ role, grouped }) => role === 'capture' && !grouped);
  const states = captures.map((piece) => {
    const was = old.code(piece.origin);
    const is = now.code(placeOf(rewrite, piece));
    return was.from < was.to && is.from < is.to ? stateOfCapture(trees, was, is) : 'whole';
  });
  const split = captures.filter((_, i) => states[i] === 'split');
  const first = split[0] ?? captures.find((_, i) => states[i] !== 'whole');
  if (!first) return undefined;
  return {
    problem: `the capture ${quoted(old, first.origin)} would not stay whole where the new text puts it.`,
    advice: 'Put brackets around its …, or leave this match out.',
    repair: split.length > 0 ? withParentheses(trees, rewrite, split) : undefined,
    isCertain: states.includes('unlisted'),
  };
}

/** `was` is the code that the wildcard took, and `is` the same in the result. */
function stateOfCapture({ old, now }: Comparison, was: Span, is: Span): CaptureState {
  const node = old.exactly(was);
  const isStatement = node?.wrappers.some(({ isInBlock }) => isInBlock);
  const value = node && old.facts.labelled.has(node.type) ? undefined : expressionAt(old, was);
  if (value) {
    const state = stateOfValue(now, value, is);
    // A statement that a nested match has turned into several is judged with that match.
    return state === 'split' && isStatement && isRun(now, is) ? 'whole' : state;
  }
  if (node?.wrappers.some(({ type }) => old.facts.labelled.has(type))) {
    const isArgument = isBetweenCommas(now, is) || now.exactly(is)?.holder?.type === node.holder?.type;
    return isArgument || itemOf(now, is) ? 'whole' : 'unlisted';
  }
  if (isStatement) return now.exactly(is) || isRun(now, is) ? 'whole' : 'scattered';
  return stateOfRun(old, now, was, is);
}

function stateOfRun(old: CodeTree, now: CodeTree, was: Span, is: Span): CaptureState {
  const run = runOf(old, was);
  if (run?.isWhole && isBracketedValue(old, run.parent, was))
    return now.exactly(is) || isBracketedValue(now, now.around(is), is) ? 'whole' : 'split';
  const heldSeveral = run?.isWhole && run.first.isNamed && (run.parent.isBlock || isList(old, run));
  if (!heldSeveral) return 'whole';
  return now.exactly(is) || isRun(now, is) ? 'whole' : 'scattered';
}

function stateOfValue(now: CodeTree, was: CodeNode, is: Span): CaptureState {
  if (hasUnrankedMark(now, is)) return 'split';
  const fit = Precedence.at(now, is)?.fitOf(is);
  if (fit) return fit !== 'fits' || breaksOutsideBrackets(now, is) ? 'split' : 'whole';
  const node = now.exactly(is);
  if (!node) return isSplit(now, is, was) && !(isRun(now, is) && !was.isOperation) ? 'split' : 'whole';
  // An object at the start of a statement or an arrow's body reads as a block.
  const isBlock = node.isBlock || now.facts.kinds.function.has(node.type);
  const becameBlock = isBlock && node.type !== was.type && now.source.text[is.from] === '{';
  return becameBlock || isMisplaced(now, node) ? 'split' : 'whole';
}

/** Whole statements of one block, or whole items of one list. */
function isRun(tree: CodeTree, span: Span): boolean {
  const run = runOf(tree, span);
  return !!run?.isWhole && (run.parent.isBlock || isList(tree, run));
}

/** The inside of brackets that are part of the value: `x for x in y` in `sum(x for x in y)`. */
function isBracketedValue(tree: CodeTree, node: CodeNode, inside: Span): boolean {
  const { reader } = tree;
  const run = runOf(tree, inside);
  return (
    node.isExpression &&
    !!run &&
    !isList(tree, run) &&
    reader.previousCode(inside.from)?.from === node.from &&
    reader.nextCode(inside.to)?.to === node.to &&
    node.childAt(node.from)?.isNamed === false &&
    (tree.source.text[node.from] === '(' ||
      node.type !== tree.around(inside).type ||
      run.first.from < run.last.from)
  );
}
