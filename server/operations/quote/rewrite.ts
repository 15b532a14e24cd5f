// Writes an edit into a place that is not quite its quote. Only what `oldText` → `newText` changes is written.
import type { Source } from '../../syntax/source.ts';
import { applyChanges, type Change } from '../../text/changes.ts';
import { diffLists } from '../../text/diff.ts';
import { isBlank, withoutBlanks } from '../../text/indent.ts';
import { removeLines } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import { layoutOf, type Layout, type Sides } from './layout.ts';
import { piecesOf, similarityOf } from './likeness.ts';
import { keepEnding, merge, piecesWithStrings } from './merge.ts';
import { pairLines } from './pairing.ts';
import { dialectOf, endsLine, type Fit } from './quote.ts';
import { lineEdits, regionsOf, type Region } from './regions.ts';
import { sameProgram } from './tokens.ts';
import { fold } from './typography.ts';
import { commentsOf, unitsOf, wordingOf } from './units.ts';

/** Lines `[start, end)` of the match give way to `lines`. */
interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

interface Work extends Sides {
  readonly source: Source;
  readonly fit: Fit;
  readonly layout: Layout;
}

const uncertain = (problem: string, advice = 'Quote the lines as the file has them.'): Refusal =>
  new Refusal('not-found', problem, { advice });

/** `newText` has had the quote's damage undone. */
export function rewrite(source: Source, fit: Fit, newText: string): Change[] | Refusal {
  const { text } = source;
  const { oldText } = fit.reading;
  const unended = /\n[ \t]*$/.test(oldText) && text[fit.to - 1] !== '\n';
  if (unended && newText === '' && !fit.otherComments && !fit.adopted) return [removeLines(source, fit)];
  const [old, fresh] = evenEnds(oldText, newText, unended).map((side) => side.split('\n')) as [
    string[],
    string[],
  ];
  const to = endOfStatement(source, fit, old, fresh);
  const real = text.slice(fit.from, to).split('\n');
  const sides = { at: fit.from, old, real, fresh, pairs: pairLines(old, real, fit) };
  const work = { ...sides, source, fit, layout: layoutOf(source, sides, fit.tier === 'exact') };
  if (work.layout.doubtful && !fit.adopted) {
    return uncertain(
      "The quote is not at the file's depth and the new text starts at yet another, so its depth is unclear.",
      'Send both with the indentation that they have in the file.',
    );
  }
  if (fit.otherComments && changesUnsharedLines(work)) return commentsDiffer();
  if (fit.adopted && changesUnsharedLines(work)) return crossed();

  const regions = regionsOf(lineEdits(old, fresh), sides.pairs, fresh);
  const replacements: Replacement[] = [];
  for (const region of regions) {
    const lines = linesFor(work, region);
    if (lines instanceof Refusal) return lines;
    replacements.push({ ...region, lines });
  }
  const changes = changesOf(work, replacements);
  if (fit.tier !== 'tokens' || meansTheSame(work, changes)) return changes;
  // The file's commas and semicolons suited its old lines, and may not suit their new neighbours.
  const punctuated = changesOf(work, withQuotedMarks(work, regions));
  return meansTheSame(work, punctuated)
    ? punctuated
    : uncertain('The code matches but for its formatting, and the new text does not fit that formatting.');
}

/** Whether the changed text is the program that `newText` is. */
function meansTheSame({ source, fit, real, fresh }: Work, changes: readonly Change[]): boolean {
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

/** Each region as it was sent, and the line above it with a comma or semicolon that only the quote gives it. */
function withQuotedMarks(work: Work, regions: readonly Region[]): Replacement[] {
  const { old, real, pairs } = work;
  return regions.flatMap((region, i) => {
    const sent = { ...region, lines: asSent(work, region) };
    const above = pairs.findLast(
      ({ from, to, end }) => from < to && end <= region.start && !isBlank(old[to - 1]!),
    );
    if (!above || above.start === above.end || above.end <= (regions[i - 1]?.end ?? 0)) return [sent];
    const [line, mark] = [real[above.end - 1]!.trimEnd(), /[,;]$/.exec(old[above.to - 1]!.trimEnd())?.[0]];
    if (!mark || line.endsWith(mark)) return [sent];
    return [{ start: above.end - 1, end: above.end, lines: [line + mark] }, sent];
  });
}

function asSent({ layout }: Work, { from, to, first, last }: Region): string[] {
  const near = (i: number): number => (from === to ? from - 1 : Math.min(from + i, to - 1));
  return Array.from({ length: last - first }, (_, i) => layout.fresh(first + i, near(i)));
}

function crossed(): Refusal {
  return uncertain(
    'The file differs from the quote just where the edit changes it, so the two cannot be merged.',
  );
}

function commentsDiffer(): Refusal {
  return uncertain('The code matches, but the file has other comments in the lines that the edit changes.');
}

/** Drops what the two texts say past the end of the match: the next line's indent, or a missing final newline. */
function evenEnds(oldText: string, newText: string, unended: boolean): [string, string] {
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
function changesUnsharedLines({ old, real, fresh, pairs }: Work): boolean {
  const [changed, between] = [new Set<number>(), new Set<number>()];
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

function linesFor(work: Work, region: Region): string[] | Refusal {
  const { source, fit, layout } = work;
  const { from, to, start, end } = region;
  const lines = asSent(work, region);
  if (from === to) return withoutDoubledBlanks(work, start, lines);

  const old = Array.from({ length: to - from }, (_, i) => layout.old(from + i)).join('\n');
  const [real, fresh] = [work.real.slice(start, end).join('\n'), lines.join('\n')];
  const comments = (text: string): string =>
    wordingOf(commentsOf(unitsOf(text, source.language, dialectOf(source)!)));
  if (
    fit.otherComments &&
    comments(old) !== comments(real) &&
    (region.widened || comments(real) !== comments(fresh))
  )
    return commentsDiffer();

  // A changed line is formatted as it was sent, unless that would lose characters that the quote could not spell.
  if (fit.tier === 'tokens' && !region.widened && fold(real) === real) {
    // A quote that stops short of its last line's semicolon says nothing about it.
    const stopsShort = to === work.old.length && lines.length > 0 && !isBlank(fresh);
    return stopsShort ? keepEnding(old, real, fresh).split('\n') : lines;
  }

  const altered =
    lines.length > 0 &&
    (region.widened || similarityOf(old, fresh) >= 0.4 || (to - from === 1 && lines.length === 1));
  const related = !fit.adopted || similarityOf(old, real) >= 0.5;
  const cut = fit.tier === 'tokens' ? piecesWithStrings : piecesOf;
  // Items added to a list that is wrapped otherwise would follow neither layout.
  const separators = (text: string): number => text.split(/[,;\n]/).length;
  const clashes = fit.tier === 'tokens' && to - from !== end - start && separators(old) !== separators(fresh);
  const merged = altered && related && !clashes && !isBlank(fresh) ? merge(old, real, fresh, cut) : undefined;
  if (merged !== undefined) return merged.split('\n');
  if (!fit.adopted) return altered ? keepEnding(old, real, fresh).split('\n') : lines;

  if (region.widened || (altered && related)) return crossed();
  return end - start > 2 * (to - from) + 2
    ? uncertain(
        `The edit would replace ${end - start} lines of the file, and quotes only ${to - from} of them.`,
      )
    : lines;
}

/** A blank line that the edit adds may be one that the quote had only left out. */
function withoutDoubledBlanks({ real, pairs }: Work, at: number, lines: string[]): string[] {
  const leftOut = (line: number): boolean =>
    isBlank(real[line] ?? 'end') && pairs.some(({ from, to, start }) => from === to && start === line);
  let kept = lines.length;
  while (kept > 0 && isBlank(lines[kept - 1]!) && leftOut(at + lines.length - kept)) kept--;
  return lines.slice(0, kept);
}

function changesOf({ at, real }: Work, replacements: readonly Replacement[]): Change[] {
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
      const [from, to] = [starts[start]!, starts[end]!];
      if (end < real.length) return { from, to, insert: lines.map((line) => `${line}\n`).join('') };
      // The match's last line has no newline of its own.
      if (start === end) return { from: to - 1, to: to - 1, insert: `\n${lines.join('\n')}` };
      return { from: lines.length > 0 ? from : Math.max(at, from - 1), to: to - 1, insert: lines.join('\n') };
    });
}
