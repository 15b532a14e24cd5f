// What a capture held whole must still be whole where the new text puts it.
import { expressionAt, isList, itemOf, runOf } from '../../syntax/shape/places.ts';
import type { CodeNode, CodeTree } from '../../syntax/shape/tree.ts';
import type { Span } from '../../text/lines.ts';
import type { Comparison } from './comparison.ts';
import { isMisplaced, isSplit } from './parentheses.ts';

/** `split` is a value that parentheses would keep whole. `scattered` is anything else that fell apart. */
export type CaptureState = 'whole' | 'split' | 'scattered';

/** `was` is the code that the wildcard took, and `is` the same in the result. */
export function stateOfCapture({ old, now }: Comparison, was: Span, is: Span): CaptureState {
  const node = old.exactly(was);
  const isStatement = node?.wrappers.some(({ isInBlock }) => isInBlock);
  const value = expressionAt(old, was);
  if (value) {
    const state = stateOfValue(now, value, is);
    // A statement that a nested match has turned into several is judged with that match.
    return state === 'split' && isStatement && isRun(now, is) ? 'whole' : state;
  }
  if (node?.wrappers.some(({ type }) => old.facts.labelled.has(type)))
    return itemOf(now, is) || now.exactly(is)?.type === node.type ? 'whole' : 'scattered';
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
  const node = now.exactly(is);
  if (!node) return isSplit(now, is, was) && !(isRun(now, is) && !was.isOperation) ? 'split' : 'whole';
  // An object at the start of a statement or an arrow's body reads as a block.
  const becameBlock = node.isBlock && node.type !== was.type && now.source.text[is.from] === '{';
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
