// Writes an edit into a match that differs from its quote. Only what `oldText` → `newText` changes is written.
import type { Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { applyChanges, type Change } from '../../text/changes.ts';
import { diffLists } from '../../text/diff.ts';
import { isBlank, withoutBlanks } from '../../text/indent.ts';
import { removeLines } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import { layoutOf, type Layout, type EditLines } from './layout.ts';
import { distanceOf, isNear, similarityOf } from './likeness.ts';
import { keepEnding, merge, piecesWithStrings } from './merge.ts';
import { pairLines } from './pairing.ts';
import { dialectOf, endsLine, type Fit } from './quote.ts';
import { lineEdits, editedRuns, type EditedRun } from './runs.ts';
import { sameProgram } from './tokens.ts';
import { fold } from './typography.ts';
import { commentsOf, unitsOf, wordingOf } from './units.ts';

/** `lines` replace lines `[start, end)` of the match. */
interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

interface RewriteContext extends EditLines {
  readonly source: Source;
  readonly fit: Fit;
  readonly layout: Layout;
}

const cannotRewrite = (problem: Message, advice = 'Quote the lines as the file has them.'): Refusal =>
  new Refusal('not-found', problem, { advice });

/** `newText` has had the quote's damage undone. */
export function rewrite(source: Source, fit: Fit, newText: string): Change[] | Refusal {
  const { text } = source;
  const { oldText } = fit.reading;
  const unended = /\n[ \t]*$/.test(oldText) && text[fit.to - 1] !== '\n';
  if (unended && newText === '' && !fit.otherComments && !fit.adopted) return [removeLines(source, fit)];
  const [trimmedOld, trimmedNew] = trimPastMatch(oldText, newText, unended);
  const old = trimmedOld.split('\n');
  const fresh = trimmedNew.split('\n');
  const to = endOfStatement(source, fit, old, fresh);
  const real = text.slice(fit.from, to).split('\n');
  const sides = { at: fit.from, old, real, fresh, pairs: pairLines(old, real, fit) };
  const context = { ...sides, source, fit, layout: layoutOf(source, sides, fit.tier === 'exact') };
  if (context.layout.ambiguous && !fit.adopted) {
    return cannotRewrite(
      "The quote is not at the file's depth and the new text starts at yet another, so its depth is unclear.",
      'Send both with the indentation that they have in the file.',
    );
  }
  if (fit.otherComments && changesUnsharedLines(context)) return commentsDiffer();
  if (fit.adopted && changesUnsharedLines(context)) return mergeConflict();

  const edited = editedRuns(lineEdits(old, fresh), sides.pairs, fresh);
  const replacements: Replacement[] = [];
  for (const run of edited) {
    const lines = linesFor(context, run);
    if (lines instanceof Refusal) return lines;
    replacements.push({ ...run, lines });
  }
  const changes = changesOf(context, replacements);
  if (fit.tier !== 'tokens' || meansTheSame(context, changes)) return changes;
  // The file's commas and semicolons suited its old lines, and may not suit their new neighbours.
  const punctuated = changesOf(context, withQuotedMarks(context, edited));
  return meansTheSame(context, punctuated)
    ? punctuated
    : cannotRewrite(
        'The code matches but for its formatting, and the new text does not fit that formatting.',
      );
}

/** Whether the changed text is the program that `newText` is. */
function meansTheSame({ source, fit, real, fresh }: RewriteContext, changes: readonly Change[]): boolean {
  const before = real.join('\n');
  const span = { from: fit.from, to: fit.from + before.length };
  const within = changes.map(({ from, to, insert }) => ({
    from: from - span.from,
    to: to - span.from,
    insert,
  }));
  return sameProgram(
    source,
    span,
    applyChanges(before, within),
    fresh.join('\n') + source.text.slice(fit.to, span.to),
  );
}

/** Each run as it was sent. The line above it gets the quote's comma or semicolon, if the file's has none. */
function withQuotedMarks(context: RewriteContext, edited: readonly EditedRun[]): Replacement[] {
  const { old, real, pairs } = context;
  return edited.flatMap((run, i) => {
    const sent = { ...run, lines: asSent(context, run) };
    const above = pairs.findLast(
      ({ from, to, end }) => from < to && end <= run.start && !isBlank(old[to - 1]!),
    );
    if (!above || above.start === above.end || above.end <= (edited[i - 1]?.end ?? 0)) return [sent];
    const line = real[above.end - 1]!.trimEnd();
    const mark = /[,;]$/.exec(old[above.to - 1]!.trimEnd())?.[0];
    if (!mark || line.endsWith(mark)) return [sent];
    return [{ start: above.end - 1, end: above.end, lines: [line + mark] }, sent];
  });
}

function asSent({ layout }: RewriteContext, { from, to, first, last }: EditedRun): string[] {
  const near = (i: number): number => (from === to ? from - 1 : Math.min(from + i, to - 1));
  return Array.from({ length: last - first }, (_, i) => layout.fresh(first + i, near(i)));
}

function mergeConflict(): Refusal {
  return cannotRewrite(
    'The file differs from the quote just where the edit changes it, so the two cannot be merged.',
  );
}

function commentsDiffer(): Refusal {
  return cannotRewrite(
    'The code matches, but the file has other comments in the lines that the edit changes.',
  );
}

/** Drops what the two texts say past the end of the match: the next line's indent, or a missing final newline. */
function trimPastMatch(oldText: string, newText: string, unended: boolean): [string, string] {
  if (unended) return [oldText.slice(0, withoutBlanks(oldText).to), newText.replace(/\n[ \t]*$/, '')];
  if (!/\n[ \t]+$/.test(oldText)) return [oldText, newText];
  const ended = (text: string): string => text.replace(/\n[ \t]*$/, '\n');
  return [ended(oldText), newText === '' || /\n[ \t]*$/.test(newText) ? ended(newText) : `${newText}\n`];
}

/** Lines added after the quote's last line go after its semicolon and its comment too. */
function endOfStatement(source: Source, fit: Fit, old: readonly string[], fresh: readonly string[]): number {
  const { text, lines, language } = source;
  const last = old.at(-1)!;
  if (isBlank(last) || fresh.at(-1) === last || !fresh.includes(last) || endsLine(text, fit.to))
    return fit.to;
  const end = lines.end(lines.numberAt(fit.to));
  const rest = text.slice(fit.to, end).replace(/^[ \t]*;?[ \t]*/, '');
  return rest === '' || language.lexicon.lineComments.some((open) => rest.startsWith(open)) ? end : fit.to;
}

/** Whether the edit changes a line that the file has not, or both neighbours of one that the quote left out. */
function changesUnsharedLines({ old, real, fresh, pairs }: RewriteContext): boolean {
  const changed = new Set<number>();
  const between = new Set<number>();
  for (const { aFrom, aTo } of diffLists(old, fresh)) {
    for (let i = aFrom; i < aTo; i++) changed.add(i);
    for (let i = aFrom + 1; i < aTo; i++) between.add(i);
  }
  return pairs.some(({ from, to, start, end }) =>
    from === to
      ? between.has(from) && !isBlank(real[start]!)
      : start === end && changed.has(from) && !isBlank(old[from]!),
  );
}

/** The lines that take a run's place in the file. */
function linesFor(context: RewriteContext, run: EditedRun): string[] | Refusal {
  const { source, fit, layout } = context;
  const { from, to, start, end } = run;
  const lines = asSent(context, run);
  if (from === to) return withoutDoubledBlanks(context, start, lines);

  const old = Array.from({ length: to - from }, (_, i) => layout.old(from + i)).join('\n');
  const real = context.real.slice(start, end).join('\n');
  const fresh = lines.join('\n');
  const comments = (text: string): string =>
    wordingOf(commentsOf(unitsOf(text, source.language, dialectOf(source)!)));
  if (
    fit.otherComments &&
    comments(old) !== comments(real) &&
    (run.widened || comments(real) !== comments(fresh))
  )
    return commentsDiffer();

  // A changed line is formatted as it was sent, unless that would lose characters that the quote could not spell.
  if (fit.tier === 'tokens' && !run.widened && fold(real) === real) {
    // A quote that stops short of its last line's semicolon says nothing about it.
    const stopsShort = to === context.old.length && lines.length > 0 && !isBlank(fresh);
    return stopsShort ? keepEnding(old, real, fresh).split('\n') : lines;
  }

  const texts = { old, real, fresh };
  if (fit.adopted) return mergeIntoOtherText(run, texts, lines);
  if (!isAltered(run, texts, lines)) return lines;
  return (mergeFormatting(fit, run, texts) ?? keepEnding(old, real, fresh)).split('\n');
}

/** One run as the quote, the file and `newText` have it. */
interface ThreeWay {
  readonly old: string;
  readonly real: string;
  readonly fresh: string;
}

/** Whether the edit changes these lines in part, as opposed to replacing or deleting them. */
function isAltered(
  { from, to, widened }: EditedRun,
  { old, fresh }: ThreeWay,
  lines: readonly string[],
): boolean {
  if (lines.length === 0) return false;
  return widened || similarityOf(old, fresh) >= 0.4 || (to - from === 1 && lines.length === 1);
}

/** Merges the edit with the file's own formatting. Nothing, where the two conflict. */
function mergeFormatting(
  fit: Fit,
  { from, to, start, end }: EditedRun,
  { old, real, fresh }: ThreeWay,
): string | undefined {
  if (isBlank(fresh)) return undefined;
  if (fit.tier !== 'tokens') return merge(old, real, fresh);
  // Items added to a list that is wrapped otherwise would follow neither layout.
  const separators = (text: string): number => text.split(/[,;\n]/).length;
  const conflicts = to - from !== end - start && separators(old) !== separators(fresh);
  return conflicts ? undefined : merge(old, real, fresh, piecesWithStrings);
}

/** For a candidate that the client chose. The file's content differs from the quote, so a conflict is refused. */
function mergeIntoOtherText(run: EditedRun, texts: ThreeWay, lines: string[]): string[] | Refusal {
  const { from, to, start, end } = run;
  const { old, real, fresh } = texts;
  if (isAltered(run, texts, lines) && similarityOf(old, real) >= 0.5) {
    const merged = isBlank(fresh) ? undefined : merge(old, real, fresh);
    if (merged === undefined) return mergeConflict();
    return isHybrid(texts, merged) ? lookalike() : merged.split('\n');
  }
  if (run.widened) return mergeConflict();
  return end - start > 2 * (to - from) + 2
    ? cannotRewrite(
        `The edit would replace ${end - start} lines of the file, and quotes only ${to - from} of them.`,
      )
    : lines;
}

/**
 * Whether a merge gives text that nobody wrote: it keeps some of the file's differences and overwrites others, or
 * the line was only like the quote. `delay + 10` → `delay - 5` would make `base - 5` of `base * 2`.
 */
function isHybrid({ old, real, fresh }: ThreeWay, merged: string): boolean {
  const differing = (a: string, b: string): number =>
    distanceOf(a.replace(/[,;'"]/g, ''), b.replace(/[,;'"]/g, ''));
  const kept = differing(merged, fresh);
  return kept > 0 && (kept < differing(old, real) || !isNear(old, real));
}

function lookalike(): Refusal {
  return cannotRewrite(
    'These lines only look like the quote: the edit would write what neither of them has.',
  );
}

/** Drops an added blank line where the file already has one that the quote left out. */
function withoutDoubledBlanks({ real, pairs }: RewriteContext, at: number, lines: string[]): string[] {
  const leftOut = (line: number): boolean =>
    isBlank(real[line] ?? 'end') && pairs.some(({ from, to, start }) => from === to && start === line);
  let kept = lines.length;
  while (kept > 0 && isBlank(lines[kept - 1]!) && leftOut(at + lines.length - kept)) kept--;
  return lines.slice(0, kept);
}

function changesOf({ at, real }: RewriteContext, replacements: readonly Replacement[]): Change[] {
  const starts = [at];
  for (const line of real) starts.push(starts.at(-1)! + line.length + 1);
  const runs: { start: number; end: number; lines: string[] }[] = [];
  for (const { start, end, lines } of replacements) {
    if (runs.at(-1)?.end !== start) runs.push({ start, end, lines: [] });
    runs.at(-1)!.end = end;
    for (const line of lines) runs.at(-1)!.lines.push(line);
  }
  return runs
    .filter(({ start, end, lines }) => start < end || lines.length > 0)
    .map(({ start, end, lines }) => {
      const from = starts[start]!;
      const to = starts[end]!;
      if (end < real.length) return { from, to, insert: lines.map((line) => `${line}\n`).join('') };
      // The match's last line has no newline of its own.
      if (start === end) return { from: to - 1, to: to - 1, insert: `\n${lines.join('\n')}` };
      return { from: lines.length > 0 ? from : Math.max(at, from - 1), to: to - 1, insert: lines.join('\n') };
    });
}
