// The syntax guard: refuses an edit that adds an error. It never blames an edit for errors that were there.
import { excerptsOf } from '../../syntax/code/excerpt.ts';
import { realProblems, treeProblems } from '../../syntax/code/problems.ts';
import type { Source } from '../../syntax/source.ts';
import { problems, whyUnparsed } from '../../syntax/structure.ts';
import type { Problem } from '../../syntax/items.ts';
import { readSource } from '../../syntax/tokens.ts';
import { insertedSpans, touches, type ChangeSet } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { clip, listing } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { addedImbalance } from './balance.ts';
import { addedIndentFaults } from './indentation.ts';
import { addedInvalidStatements, queriedSpans } from './invalid.ts';
import { changedLines, notCarriedOver } from './regions.ts';
import { renderedCode, renderedData, type Rendering } from './templates.ts';

const LISTING_TOKENS = 220;
const CONTEXT_LINES = 2;

/** A refusal, or else the notes that go with the edit. */
export type Verdict = Refusal | string[];
export type Check = (before: Source, after: Source, changes: ChangeSet) => Verdict;

/** Judges a transaction's end result in one document. */
export function checkSyntax(before: Source, after: Source, changes: ChangeSet): Verdict {
  const { format } = after.language;
  if (format === 'text' || format === 'csv' || changes.length === 0) return [];
  if (format !== 'code') return checkData(before, after, changes);
  const verdict = checkCode(before, after, changes);
  const template = verdict instanceof Refusal && renderedCode(after, changes);
  return template ? checkTemplate(after, changes, template) : verdict;
}

/** An excerpt can only let an edit pass. Anything that is found there is judged again in the whole file. */
function checkCode(before: Source, after: Source, changes: ChangeSet): Verdict {
  const parts = after.isParsed ? undefined : excerptsOf(before, after, changes);
  const verdict = parts && checkTrees(parts.before, parts.after, changes);
  return Array.isArray(verdict) && verdict.length === 0 ? verdict : checkTrees(before, after, changes);
}

function checkTrees(before: Source, after: Source, changes: ChangeSet): Verdict {
  after.follow(before, changes);
  if (!after.tree) return checkUnparsed(before, after, changes);
  const fences = addedFences(before, after, changes);
  if (fences.length > 0) return refuse(after, changes, fences);
  const sample = queriedSpans(before, changes);
  const invalid = addedInvalidStatements(before, after, changes, sample.spans);
  if (invalid.length > 0) return refuse(after, changes, invalid);
  const misindented = addedIndentFaults(before, after, changes);
  if (!after.tree.rootNode.hasError && misindented.length === 0) {
    const strays = strayClosers(before, after, changes);
    return strays.length > 0 ? refuse(after, changes, strays) : sample.notes;
  }

  const certain = [...addedImbalance(before, after, changes), ...misindented];
  if (certain.length > 0) return refuse(after, changes, certain);
  if (!after.language.weak && before.tree?.rootNode.hasError === false) {
    const found = realProblems(after);
    return found.length > 0 ? refuse(after, changes, found) : [];
  }
  const regions = changedLines(before, changes);
  const near = (source: Source, side: 'old' | 'new'): Problem[] =>
    regions.flatMap((region) => treeProblems(source, region[side]));
  const now = near(after, 'new');
  return now.length > 0 && now.length > near(before, 'old').length ? [possibleErrorNote(after, now[0]!)] : [];
}

/** It may be the edit's own error that made the parse fail: recovering from one in a long table can be slow. */
function checkUnparsed(before: Source, after: Source, changes: ChangeSet): Verdict {
  const isSlowed = after.parseFailure === 'too-slow' && before.tree !== undefined;
  const unmated = isSlowed ? addedImbalance(before, after, changes) : [];
  return unmated.length > 0 ? refuse(after, changes, unmated) : uncheckedNotes(after);
}

function uncheckedNotes(source: Source): string[] {
  const why = whyUnparsed(source);
  return why ? [`${why}, so its syntax was not checked.`] : [];
}

/** A shell's grammar takes a stray `done` or `}` for a command, and shows no error. */
function strayClosers(before: Source, after: Source, changes: ChangeSet): Problem[] {
  const { commandNode } = after.language;
  if (!commandNode) return [];
  return addedImbalance(before, after, changes).filter(
    ({ from, to, kind }) =>
      kind === 'unopened' && after.tree!.rootNode.descendantForIndex(from, to)?.parent?.type === commandNode,
  );
}

/** A Markdown fence around new code. Where a backtick is a quote, it parses, and turns the code into a string. */
function addedFences(before: Source, after: Source, changes: ChangeSet): Problem[] {
  if (after.language.lexicon.markup || !changes.some(({ insert }) => insert.includes('```'))) return [];
  const fencesIn = (source: Source, { from, to }: Span): Problem[] =>
    [...source.text.slice(from, to).matchAll(/```[\w+#]*$/gm)]
      .map(({ index }) => ({
        from: from + index,
        to: from + index + 3,
        message: 'A Markdown fence is not code',
      }))
      .filter((fence) => {
        const lexeme = readSource(source).at(fence.from);
        return (
          lexeme?.from === fence.from && !lexeme.prose && lexeme.text.length <= 2 && lexeme.kind !== 'tail'
        );
      });
  return changedLines(before, changes).flatMap((region) =>
    fencesIn(before, region.old).length > 0 ? [] : fencesIn(after, region.new),
  );
}

function checkData(before: Source, after: Source, changes: ChangeSet): Verdict {
  const unchecked = uncheckedNotes(after);
  if (unchecked.length > 0) return unchecked;
  const now = problems(after);
  if (now.length === 0) return [];
  // An empty file is no valid JSON or XML, but does not count as one that already had errors.
  const earlier = before.text.trim() === '' ? [] : problems(before);
  const template = renderedData(after);
  if (template && earlier.length === 0) return checkTemplate(after, changes, template);
  if (earlier.length === 0) return refuse(after, changes, now);
  const unbalanced = after.language.format === 'json' ? addedImbalance(before, after, changes) : [];
  if (unbalanced.length > 0) return refuse(after, changes, unbalanced);
  return now.length > earlier.length
    ? [possibleErrorNote(after, notCarriedOver(earlier, now, changes)[0] ?? now[0]!)]
    : [];
}

function checkTemplate(after: Source, changes: ChangeSet, { source, hasLogic }: Rendering): Verdict {
  const found = problems(source);
  if (found.length === 0)
    return ['The file is valid only as a template. If it is none, put the tags in quotes.'];
  if (!hasLogic) return refuse(after, changes, found);
  const { from, message } = found[0]!;
  return [
    `Line ${after.lines.numberAt(from)} may have a syntax error (${clip(message, 80)}). The edit landed because the file is a template.`,
  ];
}

function possibleErrorNote({ lines, language }: Source, { from, message }: Problem): string {
  const why = language.weak ? 'the grammar rejects some valid code' : 'the file already showed errors';
  return `Line ${lines.numberAt(from)} may have a syntax error (${clip(message, 80)}). The edit landed because ${why}.`;
}

function refuse(after: Source, changes: ChangeSet, found: readonly Problem[]): Refusal {
  const { lines } = after;
  const written = insertedSpans(changes);
  const problem =
    found.find((one) => written.length > 50 || written.some((edit) => touches(one, edit))) ?? found[0]!;
  const lineAt = (offset: number): number => Math.max(1, Math.min(lines.numberAt(offset), lines.count));
  const edit = written.findLast(({ from }) => from <= problem.to) ?? written[0]!;
  // An error that spans much of the file says little, so point at the edit inside it.
  const line = lineAt(edit.from > problem.from && edit.from < problem.to ? edit.from : problem.from);
  const around = (first: number, last: number): [number, number] => [
    Math.max(1, first - CONTEXT_LINES),
    Math.min(lines.count, last + CONTEXT_LINES),
  ];
  const edited = around(lineAt(edit.from), lineAt(edit.to));
  const apart = line < edited[0] - CONTEXT_LINES || line > edited[1] + CONTEXT_LINES;
  const [first, last] = around(line, line);
  const ranges: [number, number][] = apart
    ? [[first, last], edited]
    : [[Math.max(Math.min(first, edited[0]), line - 6), Math.max(last, edited[1])]];
  const onlyDeletes = changes.every(({ insert }) => insert === '');
  const shown = ranges
    .sort((a, b) => a[0] - b[0])
    .map((range) => listing(lines, range, LISTING_TOKENS / ranges.length));
  return new Refusal(
    'syntax-error',
    `The edit would add a syntax error at line ${line}: ${clip(problem.message).replace(/\.$/, '')}. The result would read:\n${shown.join('\n…\n')}`,
    { forcible: true, advice: onlyDeletes ? 'Delete more or less, or replace it.' : 'Correct the new text.' },
  );
}
