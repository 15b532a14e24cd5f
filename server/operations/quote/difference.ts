// How the file differs from a quote, for a refusal: only the lines that differ, as `[-quoted-]{+in the file+}`.
import { diffLists } from '../../text/diff.ts';
import { clip } from '../listing.ts';
import { piecesOf, similarityOf } from './likeness.ts';

const MOST_LINES = 4;
const WIDTH = 140;
const INVISIBLE = /(?![ \n])[\p{C}\p{Z}\p{M}\u2010-\u2015\u2212\u115f\u1160\u3164]/gu;

function spell(text: string): string {
  return text
    .replace(INVISIBLE, (character) =>
      character === '\t'
        ? '<TAB>'
        : `<U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}>`,
    )
    .replaceAll('\n', '⏎');
}

/** A letter from another script may look just like the one that was quoted. */
function spellLookalikes(text: string, other: string): string {
  if (!/^\w+$/.test(other) || text.length !== other.length) return spell(text);
  return spell(text).replace(
    /[\p{sc=Cyrillic}\p{sc=Greek}]/gu,
    (letter) => `<U+0${letter.codePointAt(0)!.toString(16).toUpperCase()}>`,
  );
}

function marked(quoted: string, real: string): string {
  const ours = clip(spellLookalikes(quoted, real), 80);
  const theirs = clip(spellLookalikes(real, quoted), 80);
  return (ours && `[-${ours}-]`) + (theirs && `{+${theirs}+}`);
}

function inline(quoted: string, real: string): string {
  if (similarityOf(quoted, real) < 0.5) return marked(quoted, real);
  const a = piecesOf(quoted);
  const b = piecesOf(real);
  let shown = '';
  let at = 0;
  for (const { aFrom, aTo, bFrom, bTo } of diffLists(a, b)) {
    shown += a.slice(at, aFrom).join('') + marked(a.slice(aFrom, aTo).join(''), b.slice(bFrom, bTo).join(''));
    at = aTo;
  }
  shown += a.slice(at).join('');
  return clip(shown.replaceAll('\n', '⏎'), WIDTH, shown.search(/\[-|\{\+/));
}

function differingLines(a: readonly string[], b: readonly string[]): string[] {
  const runs = diffLists(a, b).flatMap(({ aFrom, aTo, bFrom, bTo }) =>
    aTo - aFrom === bTo - bFrom
      ? a.slice(aFrom, aTo).map((line, i) => [line, b[bFrom + i]!])
      : [[a.slice(aFrom, aTo).join('\n'), b.slice(bFrom, bTo).join('\n')]],
  );
  const shown = runs
    .slice(0, MOST_LINES)
    .map(([quoted, real]) => inline(quoted!.slice(0, 20_000), real!.slice(0, 20_000)));
  return runs.length > MOST_LINES ? [...shown, `and ${runs.length - MOST_LINES} more`] : shown;
}

/** Indentation is shown only when nothing else differs. */
export function differenceOf(quoted: string, real: string): string | undefined {
  const filledLines = (text: string): string[] => text.split('\n').filter((line) => /[^ \t]/.test(line));
  const a = filledLines(quoted);
  const b = filledLines(real);
  const content = (line: string): string => line.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, '');
  const differing = differingLines(a.map(content), b.map(content));
  return (differing.length > 0 ? differing : differingLines(a, b)).join('\n') || undefined;
}
