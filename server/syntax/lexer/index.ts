// The pieces of a text, and of a document from one version to the next. The lexer never asks for a tree.
import { insertedSpans, type ChangeSet } from '../../text/changes.ts';
import type { Language } from '../language.ts';
import type { Analysis, Source } from '../source.ts';
import { inSlices } from '../yielding.ts';
import { AT_REST, kindAt, Piece, pieceAfter, STRIDE, type Pieces } from './pieces.ts';
import { lexerRulesOf } from './rules.ts';
import { Scanner } from './scanner.ts';

const STEPS_PER_SLICE = 4096;

export function piecesOf(text: string, language: Language): Pieces {
  const pieces: number[] = [];
  const scanner = new Scanner(text, lexerRulesOf(language), pieces);
  while (scanner.step());
  return pieces;
}

export const documentPieces: Analysis<Int32Array> = {
  compute: ({ text, language }) => inSlices(lexerRulesOf(language), text, () => scan(text, language)),
  update: rescan,
};

function* scan(text: string, language: Language): Generator<void, Int32Array> {
  const pieces: number[] = [];
  const scanner = new Scanner(text, lexerRulesOf(language), pieces);
  for (let steps = 1; scanner.step(); steps++) if (steps % STEPS_PER_SLICE === 0) yield;
  return new Int32Array(pieces);
}

/** Incremental lexing: restarts at a safe point above the changes, and stops at one that the earlier scan had too. */
function rescan(source: Source, earlier: Int32Array, changes: ChangeSet): Int32Array {
  const { text, language } = source;
  if (changes.length === 0) return earlier;
  const end = insertedSpans(changes).at(-1)!.to;
  const shift = end - changes.at(-1)!.to;
  // Rules look along their own line, so the changed lines are scanned whole.
  const top = text.lastIndexOf('\n', changes[0]!.from - 1);
  const bottom = text.indexOf('\n', end) + 1 || text.length;
  // The last piece above is scanned again, since what ends it may lie below it.
  let kept = Math.max(0, pieceAfter(earlier, top - 1) - STRIDE);
  while (kept > 0 && !isRestartPoint(earlier, kept - STRIDE, text)) kept -= STRIDE;

  const fresh: number[] = [];
  const scanner = new Scanner(text, lexerRulesOf(language), fresh, kept > 0 ? earlier[kept - 2] : 0);
  let rest = earlier.length;
  while (rest === earlier.length && scanner.step()) {
    const last = fresh.length - STRIDE;
    if (last < 0 || fresh[last]! < bottom || !isRestartPoint(fresh, last, text)) continue;
    const same = pieceAfter(earlier, fresh[last + 1]! - shift - 1);
    if (earlier[same + 1] === fresh[last + 1]! - shift && isRestartPoint(earlier, same, text, shift))
      rest = same + STRIDE;
  }

  const pieces = new Int32Array(kept + fresh.length + earlier.length - rest);
  pieces.set(earlier.subarray(0, kept));
  pieces.set(fresh, kept);
  pieces.set(earlier.subarray(rest), kept + fresh.length);
  for (let i = kept + fresh.length; i < pieces.length; i += STRIDE) {
    pieces[i]! += shift;
    pieces[i + 1]! += shift;
  }
  return pieces;
}

const WORD_NEXT = /\s*[a-z]/y;

/**
 * Whether a scan can restart at a piece's end. After a comment it may not: the code before the comment
 * decides whether a `/` after it divides or opens a regex. A word next needs no such context.
 */
function isRestartPoint(pieces: Pieces, index: number, text: string, shift = 0): boolean {
  if ((pieces[index + 2]! & AT_REST) === 0) return false;
  WORD_NEXT.lastIndex = pieces[index + 1]! + shift;
  return kindAt(pieces, index) !== Piece.comment || WORD_NEXT.test(text);
}
