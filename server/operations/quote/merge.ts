// A three-way merge inside a line: what the edit changes is written, and the rest stays as the file has it.
import { diffLists, type Difference } from '../../text/diff.ts';
import { blanksBefore } from '../../text/indent.ts';
import { piecesOf } from './likeness.ts';

interface Splice extends Difference {
  readonly text: string;
}

/** A string is one piece, so that new content is never written between quotes of another style. */
const STRING = /("(?:\\.|[^"\\\n]){0,2000}"|(?<!\w\w)'(?:\\.|[^'\\\n]){0,2000}')/;

export function piecesWithStrings(text: string): string[] {
  return text.split(STRING).flatMap((part, i) => (i % 2 === 1 ? [part] : piecesOf(part)));
}

/** The changes from `base` to `other`. Two with only a space between them are joined. */
function splices(base: readonly string[], other: readonly string[]): Splice[] {
  const joined: Difference[] = [];
  for (const difference of diffLists(base, other)) {
    const last = joined.at(-1);
    const worded = (run: Difference): boolean => /\w/.test(other.slice(run.bFrom, run.bTo).join(''));
    if (
      last &&
      difference.aFrom === last.aTo + 1 &&
      base[last.aTo] === ' ' &&
      worded(last) &&
      worded(difference)
    ) {
      joined[joined.length - 1] = { ...difference, aFrom: last.aFrom, bFrom: last.bFrom };
    } else joined.push(difference);
  }
  return joined.map((run) => ({ ...run, text: other.slice(run.bFrom, run.bTo).join('') }));
}

/** Nothing, when the edit and the file differ from the quote in ways that conflict. */
export function merge(old: string, real: string, fresh: string, cut = piecesOf): string | undefined {
  if (old === real || real === fresh) return fresh;
  if (old === fresh) return real;
  const ending = ownEnding(old, real);
  if (ending !== '') {
    const merged = merge(old, real.slice(0, -ending.length), fresh, cut);
    return merged && keepEnding(old, real, merged);
  }
  const base = cut(old);
  const edits = splices(base, cut(fresh));
  const kept: Splice[] = [];
  let next = 0;
  for (const own of splices(base, cut(real))) {
    while (next < edits.length && edits[next]!.aTo < own.aFrom) next++;
    const fates = edits.slice(next, next + 2).map((edit) => fateOf(own, edit, base.length));
    if (fates.includes('conflict')) return undefined;
    if (!fates.includes('replaced')) kept.push(own);
  }
  let merged = '';
  let at = 0;
  for (const { aFrom, aTo, text } of [...edits, ...kept].sort((a, b) => a.aFrom - b.aFrom || a.aTo - b.aTo)) {
    if (aFrom < at) return undefined;
    merged += base.slice(at, aFrom).join('') + text;
    at = aTo;
  }
  return merged + base.slice(at).join('');
}

/** Ends new text with the separator or the spaces that only the file's line ends with, where they suit it. */
export function keepEnding(old: string, real: string, fresh: string): string {
  const ending = ownEnding(old, real);
  const suits = ending.trim() === '' ? /\S$/ : /[\p{L}\p{N}_)\]}'"`]$/u;
  return suits.test(fresh) || fresh.at(-1) === old.at(-1) ? fresh + ending : fresh;
}

function ownEnding(old: string, real: string): string {
  const ending = endingOf(real);
  return endingOf(old) === '' && endingOf(real.slice(0, real.length - ending.length)) === '' ? ending : '';
}

/** A line's last separator and its trailing spaces. */
function endingOf(line: string): string {
  const end = blanksBefore(line, line.length);
  return line.slice(/[,;]/.test(line[end - 1] ?? '') ? end - 1 : end);
}

/** What becomes of one of the file's own differences, given one change of the edit. */
function fateOf(own: Splice, edit: Splice, length: number): 'kept' | 'replaced' | 'conflict' {
  if (own.aFrom === own.aTo) {
    if (edit.aFrom < own.aFrom && own.aTo < edit.aTo) return 'replaced';
    const spaced =
      (edit.aFrom === own.aFrom && /^ /.test(edit.text)) || (edit.aTo === own.aTo && / $/.test(edit.text));
    // The change brings a space of its own to where the file has one more than the quote.
    if (spaced && own.text === ' ' && own.aFrom > 0 && own.aFrom < length) return 'replaced';
    if (edit.aFrom !== own.aFrom || edit.aTo !== own.aTo) return 'kept';
    if (edit.text === own.text) return 'replaced';
    // A separator or trailing space still belongs at the end of the line.
    return own.aFrom === length && /^[\s;,]*$/.test(own.text) ? 'kept' : 'conflict';
  }
  if (edit.aFrom <= own.aFrom && own.aTo <= edit.aTo) return 'replaced';
  return edit.aFrom < own.aTo && own.aFrom < edit.aTo ? 'conflict' : 'kept';
}
