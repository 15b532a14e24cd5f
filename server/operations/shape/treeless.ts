// The shape check where there is no tree: in a language that goes by tokens, and in a file too long to parse.
import { shapeFactsOf } from '../../syntax/shape/facts.ts';
import { Operators } from '../../syntax/shape/operators.ts';
import { readSource } from '../../syntax/tokens.ts';
import { insertedSpans, insertion, type Change } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import type { Piece } from '../target.ts';
import { parenthesized, placeOf, rewriteAt } from './parentheses.ts';
import type { Fault, PlannedEdit, Trial } from './rule.ts';

export function checkOperators({ before, after, changes }: Trial, edits: readonly PlannedEdit[]): Fault[] {
  const facts = shapeFactsOf(before);
  if (!facts) return [];
  const old = new Operators(before, facts);
  const now = new Operators(after, facts);
  const written = insertedSpans(changes);
  const endOf = (offset: number): number => {
    const last = countWhile(changes, ({ from, to }) => to <= offset && from < offset) - 1;
    return last < 0 ? offset : offset - changes[last]!.to + written[last]!.to;
  };
  const fallsApart = ({ role, origin }: Piece, place: Span): boolean => {
    const fit = now.isJoined(place) ? 'cuts' : now.fitOf(place);
    if (fit === 'fits' || !old.isValue(origin, role === 'capture')) return false;
    return fit === 'cuts' || old.fitOf(origin) === 'fits';
  };
  return edits.flatMap((edit) => {
    const rewrite = edit.step.at ? undefined : rewriteAt(edit, endOf);
    if (!rewrite) return [];
    const split = rewrite.pieces.filter(
      (piece) => !piece.grouped && fallsApart(piece, placeOf(rewrite, piece)),
    );
    if (split.length === 0) return [];
    // A capture's parentheses may leave the replacement with no need of its own.
    const captures = split.filter(({ role }) => role === 'capture');
    const around = (piece: Piece): Change[] => {
      const codeEnd = readSource(after).previousCode(rewrite.start + piece.to)!.to - rewrite.start;
      const isJoined = readSource(after).at(rewrite.start + piece.to - 1)?.kind === 'word';
      return [insertion(piece.from, '('), insertion(isJoined ? piece.to : codeEnd, ')')];
    };
    return {
      edit,
      problem: `Line ${before.lines.numberAt(edit.match.from)}: a value would not stay whole.`,
      repair: parenthesized(rewrite, captures.length > 0 ? captures : split, around),
    };
  });
}
