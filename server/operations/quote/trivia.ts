// Trivia is what stands between two tokens: spaces, line breaks, comments, and here commas and semicolons too.
// Decides whether the quote's trivia means the same as the file's. Where that is in doubt, it does not.
import type { Dialect, InferredBreaks } from '../../syntax/dialect.ts';
import type { Unit } from './units.ts';

/** The file's tokens on both sides of some trivia. They know the brackets around it, which a quote may not. */
interface TokenPair {
  readonly before: Unit;
  readonly after: Unit;
}

/** Pairs of characters that become one token without a space between them: `+ +` is not `++`. */
const FUSES = /^(?:([-+*/&|<>=:.?])\1|[-+*/%&|^<>=!:]=|[-=]>|<-|\?\.|[=!]~|\/\*|\d\.|\.\d)$/;

/** `quoted` is the unit that the quote has in place of `sides.after`. */
export function triviaAgrees(dialect: Dialect, sides: TokenPair, quoted: Unit): boolean {
  const real = sides.after;
  if (real.marks === quoted.marks && real.breaks === quoted.breaks && real.spaced === quoted.spaced)
    return true;
  return (
    commasAgree(dialect, sides, quoted) &&
    endsAgree(dialect, sides, quoted) &&
    spacesAgree(dialect, sides, quoted)
  );
}

function commasAgree(
  { trailingCommas, tuples }: Dialect,
  { before, after }: TokenPair,
  quoted: Unit,
): boolean {
  const real = after.marks.replaceAll(';', '');
  const given = quoted.marks.replaceAll(';', '');
  if (real === given) return true;
  if (!trailingCommas || after.kind !== 'close' || before.kind === 'open' || real.length + given.length > 1)
    return false;
  const { bracket } = after;
  if (!tuples) return true;
  if (!bracket) return false;
  if (bracket.key === '{' || bracket.commas > real.length) return true;
  // Around one item, the comma makes a tuple of a group or a subscript, but not of a call or a list.
  const { head } = bracket;
  const followsOperand =
    head !== undefined &&
    (head.kind === 'word' ? !tuples.notCallees.has(head.key) : head.kind !== 'mark' && head.kind !== 'open');
  return bracket.key === '('
    ? followsOperand && !bracket.detached
    : !followsOperand || (bracket.detached && !bracket.outer);
}

const semicolons = ({ marks }: Unit): number => marks.replaceAll(',', '').length;

/** Whether a statement ends here on both sides or on neither. */
function endsAgree(dialect: Dialect, sides: TokenPair, quoted: Unit): boolean {
  const { before, after } = sides;
  const sameSemicolons = semicolons(after) === semicolons(quoted);
  const sameBreak = after.breaks > 0 === quoted.breaks > 0;
  if (before.verbatim || after.verbatim) return sameSemicolons && sameBreak;
  switch (dialect.breaks) {
    case 'space':
      return sameSemicolons || (dialect.lastSemicolon === true && after.key === '}');
    case 'kept':
      return sameBreak;
    case 'wrap':
      return sameBreak || isSoftBreak(sides, quoted);
    case 'bracketed':
      return after.bracket ? sameSemicolons : sameBreak && (sameSemicolons || after.breaks > 0);
    case 'inferred':
      if (sameSemicolons && (sameBreak || semicolons(after) > 0)) return true;
      return inferredEndsAgree(dialect, sides, quoted);
  }
}

/** A line break in prose that only wraps: it starts no paragraph, list item, heading or table row. */
function isSoftBreak({ before, after }: TokenPair, quoted: Unit): boolean {
  const startsBlock = /^(?:[-+*#>|=`~]|\d)/.test(after.key);
  return Math.max(after.breaks, quoted.breaks) === 1 && !startsBlock && before.key !== '|';
}

function inferredEndsAgree(dialect: InferredBreaks, sides: TokenPair, quoted: Unit): boolean {
  const { before, after } = sides;
  const sameSemicolons = semicolons(after) === semicolons(quoted);
  if (sameSemicolons && dialect.lastResort && !isRestricted(dialect, sides)) return true;
  if (Math.max(semicolons(after), semicolons(quoted)) > 1) return false;
  // The semicolons of `for (a; b; c)` are never inferred.
  if (after.bracket && after.bracket.key !== '{' && !sameSemicolons) return false;
  if (after.key === '}' && !awaitsBody(dialect, before)) return true;
  const ends = (unit: Unit): boolean =>
    semicolons(unit) > 0 || (unit.breaks > 0 && breakEnds(dialect, sides));
  return ends(after) === ends(quoted) || (sameSemicolons && before.key === '}' && after.kind === 'word');
}

/** Whether a token is the `)` of a head such as `if (a)`. */
function awaitsBody({ blockHeads }: InferredBreaks, { key, bracket }: Unit): boolean {
  return key === ')' && blockHeads.has(bracket?.head?.key ?? '');
}

/** A restricted production: a line break here always ends the statement, as after `return` or before `++`. */
function isRestricted({ endsAtBreak }: InferredBreaks, { before, after }: TokenPair): boolean {
  return endsAtBreak.has(before.key) || /^(?:\+\+|--)$/.test(after.key);
}

function breakEnds(dialect: InferredBreaks, sides: TokenPair): boolean {
  const { before, after } = sides;
  if (after.marks.includes(',') || after.kind === 'close') return false;
  if (isRestricted(dialect, sides)) return true;
  const complete =
    before.kind === 'mark'
      ? /^(?:\+\+|--|>|!)$/.test(before.key)
      : before.kind !== 'open' && !dialect.needsMore.has(before.key) && !awaitsBody(dialect, before);
  return complete && (after.key === '' || !dialect.continues.test(after.key));
}

function spacesAgree({ spaces }: Dialect, { before, after }: TokenPair, quoted: Unit): boolean {
  if (after.spaced === quoted.spaced || after.marks !== '' || quoted.marks !== '' || after.key === '')
    return true;
  const pair = before.key.at(-1)! + after.key[0]!;
  if (spaces) return spaces.test(pair) && !after.verbatim;
  if (before.verbatim && after.key === '(') return false;
  // Without its space, `r "a"` would be a string with a prefix.
  const prefixed = before.kind === 'word' && before.key.length <= 2 && after.kind === 'string';
  return !prefixed && (pair === '>>' || !FUSES.test(pair));
}
