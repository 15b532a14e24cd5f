// Code that a grammar accepts and the language does not, such as `export default const`.
import { matchEnd } from '../../syntax/code/head.ts';
import { hasInvalidRules, invalidCode } from '../../syntax/code/invalid.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Problem } from '../../syntax/items.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { insertedSpans, type ChangeSet } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import { changedLines, widened } from './regions.ts';

/** More places than this are one rewrite made over and over. One query takes in all of them, or an even sample is checked. */
const MAX_REGIONS = 50;
/** A query of this many characters takes some 20 ms. */
const MAX_QUERIED = 100_000;
/** How far a changed line is queried on each side of the change. A minified file is all one line. */
const REACH = 2000;

/** The spans of the new text to query, and what to say if they leave places out. */
export function queriedSpans(before: Source, changes: ChangeSet): { spans: Span[]; notes: string[] } {
  if (!hasInvalidRules(before)) return { spans: [], notes: [] };
  const { lines } = before;
  const regions = widened(changes, ({ from, to }) => ({
    from: Math.max(from - REACH, lines.start(lines.numberAt(from))),
    to: Math.min(to + REACH, lines.end(lines.numberAt(to))),
  })).map((region) => region.new);
  if (regions.length <= MAX_REGIONS) return { spans: regions, notes: [] };
  const whole = { from: regions[0]!.from, to: regions.at(-1)!.to };
  if (whole.to - whole.from <= MAX_QUERIED) return { spans: [whole], notes: [] };
  const stride = Math.ceil(regions.length / MAX_REGIONS);
  const spans = regions.filter((_, i) => i % stride === 0);
  const note = `All was parsed, but only ${spans.length} of ${regions.length} places were checked for errors that the grammar accepts.`;
  return { spans, notes: [note] };
}

export function addedInvalidStatements(
  before: Source,
  after: Source,
  changes: ChangeSet,
  spans: readonly Span[],
): Problem[] {
  const starts = addedInvalidStarts(before, after, changes);
  return starts.length > 0 ? starts : addedInvalidCode(before, after, changes, spans);
}

/** A file that already has a fault of some kind is in another dialect, such as Python 2, and may have more. */
function addedInvalidCode(
  before: Source,
  after: Source,
  changes: ChangeSet,
  spans: readonly Span[],
): Problem[] {
  if (after.tree?.rootNode.hasError !== false) return [];
  const found = spans.flatMap((span) => invalidCode(after, span));
  // Only the whole file shows whether a fault was there before.
  if (found.length === 0 || after.parsedSpan) return found;
  // What a broken file hid, the edit that mends it has not added.
  if (before.tree?.rootNode.hasError !== false) return notInOldText(found, changes);
  const known = new Set(
    invalidCode(before, { from: 0, to: before.text.length }).map(({ message }) => message),
  );
  return found.filter(({ message }) => !known.has(message));
}

function notInOldText(found: readonly Problem[], changes: ChangeSet): Problem[] {
  const written = insertedSpans(changes);
  return found.filter((problem) => written.some((span) => contains(span, problem)));
}

function addedInvalidStarts(before: Source, after: Source, changes: ChangeSet): Problem[] {
  const invalid = outlineRulesOf(after)?.invalid;
  if (!invalid) return [];
  const foundIn = (source: Source, span: Span): Problem[] =>
    [...source.text.slice(span.from, span.to).matchAll(/(?:^|;)[ \t]*(?=\w)/gm)].flatMap(
      ({ index, 0: lead }) => {
        const from = span.from + index + lead.length;
        const to = matchEnd(invalid, source.text, from);
        const lexeme = to && readSource(source).at(from);
        const isCode = lexeme && lexeme.kind === 'word' && !lexeme.prose;
        return isCode
          ? [{ from, to, message: `No statement starts with "${source.text.slice(from, to)}"` }]
          : [];
      },
    );
  return changedLines(before, changes).flatMap((region) => {
    const found = foundIn(after, region.new);
    return found.length > 0 && found.length > foundIn(before, region.old).length ? found : [];
  });
}
