// Indentation: whether a quote's agrees with the file's, and where the lines of `newText` belong.
import { opensBlock } from '../../syntax/keywords.ts';
import { isFreeText } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import { blanksBefore, indentOf, isBlank, opensLine } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { addTo, countWhile } from '../../text/lists.ts';
import { linesInsideStrings } from '../indent/fixed-lines.ts';

/** A line's indent in the quote and in the file. `line` counts the quote's lines from 0. */
export interface IndentPair {
  readonly line: number;
  readonly quoted: string;
  readonly real: string;
}

const TAB = 4;
/** The characters that open a block at the end of a line, a tag's `>` among them. */
const OPENERS = ':{[(>';

function width(indent: string, tab = TAB): number {
  let columns = 0;
  for (const character of indent) columns += character === '\t' ? tab : 1;
  return columns;
}

const unmoved = ({ quoted, real }: IndentPair): boolean => quoted === real;

/** Whether any two lines are in the same order of depth on both sides. */
function sameOrder(levels: readonly IndentPair[]): boolean {
  const widths = levels
    .map(({ quoted, real }) => [width(quoted, 8), width(real, 8)] as const)
    .sort((a, b) => a[0] - b[0]);
  return widths.every(
    ([quoted, real], i) =>
      i === 0 || Math.sign(quoted - widths[i - 1]![0]) === Math.sign(real - widths[i - 1]![1]),
  );
}

/** Whether the quote starts at its first non-blank character, and has its other lines at their true depth. */
function lacksFirstIndent([first, ...rest]: readonly IndentPair[]): boolean {
  return (
    first?.line === 0 &&
    first.quoted === '' &&
    rest.length > 0 &&
    rest.every(({ quoted, real }) => width(quoted) === width(real))
  );
}

export function levelsAgree(levels: readonly IndentPair[]): boolean {
  return sameOrder(levels) || lacksFirstIndent(levels);
}

/** Whether a quote whose non-blank lines go one to one with a place has its relative indentation, if that matters. */
export function depthsAgree(source: Source, oldText: string, place: Span): boolean {
  const { text, language } = source;
  if (!language.indentMatters || !oldText.includes('\n')) return true;
  const whole = opensLine(text, place.from);
  const real = text
    .slice(whole ? blanksBefore(text, place.from) : place.from, place.to)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const quoted = oldText.replaceAll('\u00a0', ' ').split('\n');
  const levels = quoted
    .flatMap((content, line) => (content.trim() === '' ? [] : [line]))
    .map((line, i) => ({ line, quoted: indentOf(quoted[line]!), real: indentOf(real[i] ?? '') }));
  if (!whole) {
    // The first line's depth is that of the line it is cut from.
    const own = indentOf(source.lines.line(source.lines.numberAt(place.from)));
    levels[0] = { ...levels[0]!, real: own };
  }
  if (levelsAgree(levels)) return true;
  const free = linesInStrings(source, place.from, oldText);
  const isComment = (line: number): boolean =>
    language.lexicon.lineComments.some((open) => quoted[line]!.trimStart().startsWith(open));
  return levelsAgree(levels.filter(({ line }) => !free.has(line) && !isComment(line)));
}

/** The lines, from 0, that start inside a string when `text` stands at an offset of the file. */
export function linesInStrings(source: Source, at: number, text: string): Set<number> {
  return isFreeText(source.language) ? new Set() : linesInsideStrings(source, text, at);
}

/** Gives the indent for a line of `newText` that stands where the quote has line `near`. */
export type Depths = (indent: string, near: number) => string;

/** The levels that say where `newText` belongs: without the first, if the quote only left its indent off. */
export function reliableLevels(
  { language }: Source,
  levels: readonly IndentPair[],
  fresh: readonly string[],
): readonly IndentPair[] {
  const [first] = levels;
  if (first?.line !== 0 || first.quoted !== '' || first.real === '') return levels;
  if (levels.length > 1) return lacksFirstIndent(levels) ? levels.slice(1) : levels;
  const later = fresh.slice(1).filter((line) => !isBlank(line));
  const depths = later.map((line) => width(indentOf(line)));
  const own = width(first.real);
  const absolute =
    depths.length > 0 &&
    depths.every((depth) => depth >= own) &&
    (!opensBlock(language, fresh[0]!, OPENERS) || depths[0]! > own);
  return absolute ? [{ ...first, quoted: ' '.repeat(own) }] : levels;
}

/**
 * The true indent of the quote's first line, if only that line is off and `newText` goes on at true depths.
 * A new line with this indent then belongs where it is.
 */
export function trueFirstIndent(
  { language }: Source,
  [first, ...rest]: readonly IndentPair[],
  old: readonly string[],
  fresh: readonly string[],
): string | undefined {
  if (first?.line !== 0 || unmoved(first) || rest.length === 0 || !rest.every(unmoved)) return undefined;
  const quoted = new Set(old);
  const relative =
    (indentOf(fresh[0]!) === first.quoted && opensBlock(language, fresh[0]!, OPENERS)) ||
    fresh.slice(1).some((line) => !isBlank(line) && !quoted.has(line) && indentOf(line) === first.quoted);
  return relative ? undefined : first.real;
}

/** How many of the file's columns one column of the quote stands for. */
function scaleOf(source: Source, levels: readonly IndentPair[], fresh: readonly string[]): number {
  const widths = [...new Map(levels.map(({ quoted, real }) => [width(quoted), width(real)]))].sort(
    (a, b) => a[0] - b[0],
  );
  const [quoted, real] = widths[0]!;
  const deeper = widths.find((other) => other[0] - quoted >= 2 && other[1] > real);
  if (deeper) return (deeper[1] - real) / (deeper[0] - quoted);

  const { indentUnit, language } = source;
  if (!indentUnit || isFreeText(language)) return 1;
  if (levels.every(unmoved) && quoted > 0) return 1;
  const filled = fresh.filter((line) => !isBlank(line));
  const step = filled
    .map((line, i) =>
      opensBlock(language, line, OPENERS) ? width(indentOf(filled[i + 1] ?? '')) - width(indentOf(line)) : 0,
    )
    .find((step) => step > 0);
  return step !== undefined && [2, 3, 4, 8].includes(step) ? width(indentUnit) / step : 1;
}

/** Without `fresh`, lines are only shifted, and their levels keep their width. */
export function depthsFrom(source: Source, levels: readonly IndentPair[], fresh?: readonly string[]): Depths {
  if (levels.length === 0) return (indent) => indent;
  const scale = fresh ? scaleOf(source, levels, fresh) : 1;
  const tabs = (levels.find(({ real }) => real !== '')?.real ?? source.indentUnit ?? '').startsWith('\t');
  const spell = (columns: number): string =>
    tabs ? '\t'.repeat(Math.floor(columns / TAB)) + ' '.repeat(columns % TAB) : ' '.repeat(columns);
  const byIndent = new Map<string, IndentPair[]>();
  for (const level of levels) addTo(byIndent, level.quoted, level);

  return (indent, near) => {
    const same = byIndent.get(indent);
    if (same) return nearest(same, near).real;
    const base = nearest(levels, near);
    const offset = width(indent) - width(base.quoted);
    if (unmoved(base) && scale === 1 && indent.startsWith('\t') === tabs) return indent;
    // An offset that does not scale to whole columns is alignment, such as the space before ` * `, and is kept.
    const scaled = Number.isInteger(offset * scale) && Math.abs(offset) > 1 ? offset * scale : offset;
    return scaled > 0 && !base.real.endsWith(' ')
      ? base.real + spell(scaled)
      : spell(Math.max(0, width(base.real) + scaled));
  };
}

/** The last level at or before a line, or else the first. */
function nearest(levels: readonly IndentPair[], line: number): IndentPair {
  return levels[Math.max(0, countWhile(levels, (level) => level.line <= line) - 1)]!;
}

/**
 * Whether the file, the quote and `newText` start at three depths, and the last two share no line.
 * It may then mean its own depth or one relative to the quote's.
 */
export function startsElsewhere(
  levels: readonly IndentPair[],
  old: readonly string[],
  fresh: readonly string[],
): boolean {
  const [first] = levels;
  const start = fresh.find((line) => !isBlank(line));
  if (!first || start === undefined || indentOf(start) === indentOf(old.find((line) => !isBlank(line))!))
    return false;
  if (levels.every(({ quoted, real }) => width(quoted) === width(real))) return false;
  const quoted = new Set(old);
  return !fresh.some((line) => !isBlank(line) && quoted.has(line));
}
