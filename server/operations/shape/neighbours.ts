// A value must not join the tokens beside it in a way that it did not, as `a?.b` does before `.c`.
import {
  callsName,
  clashesWithNext,
  countMarks,
  endsInCalledName,
  firstCallOf,
  followsConstruct,
  losesBlockToCall,
  losesCallToKeyword,
  readsAsMethod,
  skipsSuffix,
  skipsSuffixPastGroups,
  suffixOf,
} from '../../syntax/shape/neighbours.ts';
import type { Names } from '../../syntax/facts.ts';
import { expressionAt, isBetweenCommas } from '../../syntax/shape/places.ts';
import { isTakenAsName } from '../../syntax/shape/references.ts';
import { sameSpan, type CodeTree } from '../../syntax/shape/tree.ts';
import { contains, type Span } from '../../text/lines.ts';
import type { Piece } from '../target.ts';
import { quoted, type Comparison } from './comparison.ts';
import { placeOf, withParentheses, type Rewrite } from './parentheses.ts';
import type { Finding } from './rule.ts';

/** A capture or a replacement, before and after. */
interface Value {
  readonly piece: Piece;
  readonly was: Span;
  readonly is: Span;
}

export function checkNeighbours(trees: Comparison, rewrite: Rewrite): Finding | undefined {
  const { old, now } = trees;
  const values = rewrite.pieces
    .map((piece) => ({ piece, was: old.code(piece.origin), is: now.code(placeOf(rewrite, piece)) }))
    .filter(({ was, is }) => was.from < was.to && is.from < is.to);
  const joined = values.filter(
    (value) => !value.piece.grouped && isJoined(trees, value) && expressionAt(old, value.was),
  );
  if (joined.length === 0) return checkChains(trees, values) ?? checkConstructed(trees, values);
  // Parentheses around the inner one mostly serve the outer one too.
  const innermost = joined.filter(
    ({ is }) => !joined.some((other) => contains(is, other.is) && !sameSpan(is, other.is)),
  );
  return {
    problem: `${quoted(now, innermost[0]!.is)} would join the code beside it, and mean something else.`,
    advice: 'Put the code around it in the target too.',
    repair: withParentheses(
      trees,
      rewrite,
      innermost.map(({ piece }) => piece),
    ),
  };
}

function isJoined(trees: Comparison, value: Value): boolean {
  const { old, now } = trees;
  const { was, is } = value;
  return (
    skipsMore(trees, value, now.facts.shortCircuits) ||
    becomesMethod(trees, value) ||
    becomesName(trees, value) ||
    clashesAnew(trees, value) ||
    [losesCallToKeyword, losesBlockToCall].some((loses) => loses(now, is) && !loses(old, was))
  );
}

function skips(tree: CodeTree, span: Span, marks: Names): boolean {
  const test = marks === tree.facts.shortCircuits ? skipsSuffix : skipsSuffixPastGroups;
  return test(tree, span, marks);
}

/** New text that adds a `?.`, as `a.b` to `a?.b` does, is meant to guard the rest of its chain. */
function skipsMore({ old, now }: Comparison, { was, is }: Value, marks: Names): boolean {
  return (
    skips(now, is, marks) &&
    !skips(old, was, marks) &&
    countMarks(now, is, marks) <= countMarks(old, was, marks)
  );
}

/** `load` to `self.load`, in `load(x)`, is meant to call a method. */
function becomesMethod({ old, now }: Comparison, { was, is }: Value): boolean {
  if (!readsAsMethod(now, is)) return false;
  return !endsInCalledName(old, was) || old.facts.variables.has(old.around(was).type);
}

/** A constant that was passed or computed with. A name that the new text spells is meant as it reads. */
function becomesName({ old, now }: Comparison, { piece, was, is }: Value): boolean {
  if (piece.role !== 'capture' || now.facts.constants.isEmpty) return false;
  if (!isTakenAsName(now, is) || isTakenAsName(old, was)) return false;
  return isBetweenCommas(old, was) || old.exactly(was)?.holder?.isOperation === true;
}

function clashesAnew({ old, now }: Comparison, { piece, was, is }: Value): boolean {
  if (now.facts.groupedBefore.length === 0) return false;
  // The clash may keep a capture from being a node.
  const node = now.exactly(is) ?? (piece.role === 'capture' ? old.exactly(was) : undefined);
  return clashesWithNext(now, is, node) && !clashesWithNext(old, was, old.exactly(was));
}

/** The changes to what a `?.` skips that no parentheses undo. */
function checkChains(trees: Comparison, values: readonly Value[]): Finding | undefined {
  const { old, now } = trees;
  const { shortCircuits, shortCircuitsPastGroups } = now.facts;
  const isValue = ({ was }: Value): boolean => expressionAt(old, was) !== undefined;
  const advice = 'Put the rest of the chain in the target too.';
  const longer = values.find((value) => skipsMore(trees, value, shortCircuitsPastGroups) && isValue(value));
  if (longer)
    return { problem: `a null in ${quoted(now, longer.is)} would skip the code after it too.`, advice };
  const shorter = values.find(
    (value) =>
      [shortCircuits, shortCircuitsPastGroups].some((marks) => skipsLess(trees, value, marks)) &&
      isValue(value),
  );
  return (
    shorter && {
      problem: `a null in ${quoted(old, shorter.was)} skips the code after it, and would no longer do so.`,
      advice,
    }
  );
}

/** `a?.b` to `f(a?.b)`, in `a?.b.c`. New text that drops a `?.` does so on purpose. */
function skipsLess({ old, now }: Comparison, { piece, was, is }: Value, marks: Names): boolean {
  if (piece.role !== 'replacement' || !skips(old, was, marks)) return false;
  const suffix = suffixOf(old, was);
  const onlyAsserts = suffix?.text === '!' && !suffixOf(old, { from: was.from, to: suffix.to });
  return !onlyAsserts && !skips(now, is, marks) && countMarks(now, is, marks) >= countMarks(old, was, marks);
}

/** In `new A(1)`, the new text of `A(…)` must start with the same call, or be one call of another name. */
function checkConstructed(trees: Comparison, values: readonly Value[]): Finding | undefined {
  const moved = values.find((value) => constructsOther(trees, value, values));
  return (
    moved && {
      problem: `the keyword before ${quoted(trees.now, moved.is)} would apply to the start of it.`,
      advice: 'Put the keyword in the target too.',
    }
  );
}

function constructsOther({ old, now }: Comparison, { was, is }: Value, values: readonly Value[]): boolean {
  if (!followsConstruct(old, was) || !followsConstruct(now, is)) return false;
  const before = firstCallOf(old, was);
  const after = firstCallOf(now, is);
  if (!before || before.name.text === after?.name.text) return false;
  // `A(…)` to `…` would construct an argument.
  if (values.some((other) => other.is.from === is.from && other.was.from > before.name.from)) return true;
  if (!after) return now.exactly(is) === undefined || now.reader.at(is.from)!.kind !== 'word';
  // `A(…)` to `wrap(A(…))`. An `A(…)` among the arguments is a match of its own, or is left as it was.
  const own = values.find((other) => other.piece.role === 'capture' && other.is.from > after.name.to);
  const head = { from: after.name.to, to: own?.is.from ?? is.to };
  return !after.isAll || callsName(now, head, before.name.text);
}
