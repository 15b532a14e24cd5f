// From a match of a quote to the changes that an edit makes there, and the notes that go with them.
import { isFreeText } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import { blanksBefore, indentOf, isBlank, opensLine, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { checkReplaced } from './applied.ts';
import { lineRange } from '../listing.ts';
import { linesInsideStrings } from '../indent/fixed-lines.ts';
import { removeLines } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import type { Plan } from '../target.ts';
import { takesPartOfIndent } from './exact.ts';
import { candidateOf, readingFor } from './explain.ts';
import { refuseMisnamed } from './misnamed.ts';
import { splitsWord, widen, type Fit, type Reading } from './quote.ts';
import { rewrite } from './rewrite.ts';
import { withoutLookalikes } from './typography.ts';

/** How far the next line that is not blank is looked for, in characters. */
const LOOKAHEAD = 1000;

/** Makes a match of a place whose content differs from the quote. */
export function adoptPlace(source: Source, written: Reading, candidate: Span): Fit {
  const place = withoutBlanks(source.text, candidate);
  const reading = withoutLookalikes(source, readingFor(source, written, place), place);
  return { ...widen(source.text, place, reading.oldText), reading, adopted: true };
}

/** `newText` has had the quote's damage undone. */
export function planReplacement(source: Source, fit: Fit, newText: string, force = false): Plan | Refusal {
  const applied = force || fit.adopted ? undefined : checkReplaced(source, fit, newText);
  if (applied) return applied;
  const planned = fit.tier === 'exact' ? replaceExact(source, fit, newText) : rewrite(source, fit, newText);
  const isMerged = fit.adopted && !force && !(planned instanceof Refusal);
  const changes = (isMerged && refuseMisnamed(source, fit, planned)) || planned;
  if (!(changes instanceof Refusal))
    return { changes, notes: [...notesOn(source, fit), ...leftBlockNotes(source, fit, newText)] };
  const { from, to, diff } = candidateOf(source, fit.reading.oldText, withoutBlanks(source.text, fit));
  return changes.with({ candidates: [{ from, to, diff }] });
}

function replaceExact(source: Source, fit: Fit, newText: string): Change[] | Refusal {
  const { text } = source;
  const { oldText } = fit.reading;
  const { from, to } = fit;
  if (takesPartOfIndent(text, fit, oldText)) {
    const oneLine =
      !/\n/.test(oldText + newText) && newText !== '' && indentOf(newText) === indentOf(oldText);
    if (!oneLine) return rewrite(source, { ...fit, from: blanksBefore(text, from) }, newText);
  }
  // An indent left behind would be added to the next line's.
  const wholeLines =
    oldText.endsWith('\n') && !isBlank(oldText.slice(0, oldText.indexOf('\n'))) && opensLine(text, from);
  if (wholeLines && newText === '') return [removeLines(source, fit)];
  const unended = to - from < oldText.length;
  return [{ from, to, insert: unended ? newText.replace(/\n$/, '') : newText }];
}

/** `check()` → `check()⏎done()` puts `done()` at the margin, since an exact match's new text is written as it is. */
function leftBlockNotes(source: Source, fit: Fit, newText: string): string[] {
  const { lines, language } = source;
  const { oldText } = fit.reading;
  if (fit.tier !== 'exact' || isFreeText(language) || !newText.includes('\n')) return [];
  const number = lines.numberAt(fit.from);
  const depth = indentOf(lines.line(number)).length;
  // One who quotes the indent means the new depth, but may not mean to part the block from its later lines.
  const below = /\n([ \t]*)\S/.exec(source.text.slice(fit.to - 1, fit.to + LOOKAHEAD))?.[1] ?? '';
  if (/^\s/.test(oldText) && below.length < depth) return [];
  const firstOutside = (given: string): number => {
    const fixed = linesInsideStrings(source, given);
    return given
      .split('\n')
      .findIndex((line, i) => i > 0 && !isBlank(line) && !fixed.has(i) && indentOf(line).length < depth);
  };
  const outside = depth > 0 && firstOutside(oldText) < 0 ? firstOutside(newText) : -1;
  // A closing bracket shows that leaving the block is meant.
  if (outside < 0 || /^\s*[)\]}#]/.test(newText.split('\n')[outside]!)) return [];
  return [
    `The new text's line ${outside + 1} is less indented than line ${number}, where the edit starts. It was written as it was sent: indent it if it belongs to that block.`,
  ];
}

const FORGIVEN = {
  whitespace: 'indentation, trailing spaces or blank lines',
  typography: 'quotes, dashes, spaces or accents',
  tokens: 'formatting',
};

/** What was forgiven, and whether the match cuts a word. */
export function notesOn(source: Source, fit: Fit): string[] {
  const { text } = source;
  const { damage, oldText } = fit.reading;
  const undone = damage.length > 0 ? `${damage.join(' and ')}, undone in the new text too` : undefined;
  if (fit.adopted) {
    const where = lineRange(source.lines.covering(withoutBlanks(text, fit)));
    return [
      `Edited ${where}, where the file differs from the quote; only the edit's own change was written.`,
    ];
  }
  if (fit.tier !== 'exact') {
    const own = fit.otherComments ? 'formatting or comments' : FORGIVEN[fit.tier!];
    const forgiven =
      fit.tier === 'typography' ? (undone ?? own) : [own, undone].filter(Boolean).join(' and ');
    return [`Matched by ${fit.tier}, forgiving ${forgiven}.`];
  }
  const cut = [fit.from, fit.to].find((offset) => splitsWord(text, offset));
  if (cut !== undefined) {
    const head = /[\p{L}\p{N}\p{M}_]*$/u.exec(text.slice(Math.max(0, cut - 30), cut))![0];
    const tail = /^[\p{L}\p{N}\p{M}_]*/u.exec(text.slice(cut, cut + 30))![0];
    return [`The match ${cut === fit.from ? 'starts' : 'ends'} inside the word "${head}${tail}".`];
  }
  return takesPartOfIndent(text, fit, oldText)
    ? ["The quote had only part of its line's indent; the new text has all of it."]
    : [];
}
