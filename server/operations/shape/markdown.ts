// Markdown's row of the shape check: every other heading, table, task, container, definition and anchor stays.
import type { Definition } from '../../syntax/markdown/extensions.ts';
import { isUnparsed } from '../../syntax/markdown/blocks.ts';
import { labelUses } from '../../syntax/markdown/links.ts';
import { contents, countBefore } from '../../syntax/markdown/sections.ts';
import { isUnderlined } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import { insertedSpans, overlaps } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { clip } from '../listing.ts';
import type { Fault, PlannedEdit, Trial } from './rule.ts';

/** For each kind of block, where each one starts. */
function landmarks(source: Source): Record<string, number[]> {
  const { sections, tables, tasks, extensions } = source.get(contents);
  const starts = (spans: readonly Span[]): number[] => spans.map(({ from }) => from);
  return {
    'a heading': starts(sections.map(({ heading }) => heading)),
    'a table': starts(tables),
    'a task': starts(tasks),
    'the start of a closed block': starts([
      ...extensions.containers.map(({ opener }) => opener),
      ...extensions.verbatim,
    ]),
    'the end of an open block': starts(extensions.containers.map(({ closer }) => closer)),
    'a link definition': starts(extensions.definitions),
    'an anchor': starts(extensions.anchors),
  };
}

function isJudged({ before, after }: Trial): boolean {
  const hasSections = before.language.format === 'markdown' || isUnderlined(before);
  return hasSections && !isUnparsed(before) && !isUnparsed(after);
}

export function otherBlocks(trial: Trial): Fault[] {
  if (!isJudged(trial)) return [];
  const { before, after, changes } = trial;
  const written = insertedSpans(changes);
  const now = landmarks(after);
  return Object.entries(landmarks(before)).flatMap(([what, starts]) => {
    const kept = new Set(now[what]);
    const lost = starts.find((start) => {
      const line = { from: before.lines.start(before.lines.numberAt(start)), to: start };
      const last = countBefore(changes, start + 1) - 1;
      const change = changes[last];
      const next = changes[last + 1];
      // A line that a change rewrites, in whole or in part, is that change's own business.
      if (change && change.to > line.from) return false;
      if (next && next.from < before.lines.end(before.lines.numberAt(start))) return false;
      return !kept.has(change ? written[last]!.to + start - change.to : start);
    });
    const edit = lost === undefined ? undefined : nearestEdit(trial, lost);
    if (!edit) return [];
    const number = before.lines.numberAt(lost!);
    const shown = JSON.stringify(clip(before.lines.line(number).trim(), 60));
    return {
      edit,
      problem: `Line ${number}, ${shown}, would stop being ${what}.`,
      advice: 'Keep the lines that open and close a block in pairs.',
    };
  });
}

/** Beside an edit that spells its own result, a fault may be meant, and is not held against the others. */
function nearestEdit({ edits, spelt }: Trial, offset: number): PlannedEdit | undefined {
  const distance = ({ changes }: PlannedEdit): number =>
    changes.reduce((least, { from, to }) => Math.min(least, Math.max(from - offset, offset - to)), Infinity);
  const nearest = [...edits, ...spelt].reduce((a, b) => (distance(b) < distance(a) ? b : a));
  return edits.includes(nearest) ? nearest : undefined;
}

/** A definition that goes with a section or a task is put back, if its label is still used. */
export function usedDefinitions(trial: Trial): Fault[] {
  if (!isJudged(trial)) return [];
  const { before, after, edits } = trial;
  const defined = new Set(after.get(contents).extensions.definitions.map(({ label }) => label));
  const lost = before
    .get(contents)
    .extensions.definitions.filter(({ label }) => !defined.has(label) && after.get(labelUses).has(label));
  return edits.flatMap((edit) => {
    // A pattern names what it removes.
    const taken = lost.filter((one) => edit.changes.some((change) => overlaps(change, one)));
    if (taken.length === 0 || edit.step.pattern !== undefined) return [];
    const labels = clip(taken.map(({ label }) => `[${label}]`).join(', '), 120);
    const notes = [`Kept what defines ${labels}, which is still used.`];
    return {
      edit,
      problem: `What defines ${labels} would go, and it is still used.`,
      repair: { changes: withDefinitions(trial, edit, taken), notes },
    };
  });
}

function withDefinitions(
  { before: { text } }: Trial,
  { changes }: PlannedEdit,
  taken: readonly Definition[],
): PlannedEdit['changes'] {
  return changes.map((change) => {
    const own = taken.filter((one) => overlaps(change, one));
    if (own.length === 0) return change;
    const lines = own.map(({ from, to }) => text.slice(from, to).trimEnd()).join('\n');
    const above = (text.slice(Math.max(0, change.from - 2), change.from) + change.insert).slice(-2);
    const lead = above === '' ? '' : '\n\n'.slice(/\n*$/.exec(above)![0].length);
    const below = text[change.to] === '\n' ? '\n' : '\n\n';
    const ending = change.to === text.length ? /\n?$/.exec(text.slice(-1))![0] : below;
    return { ...change, insert: change.insert + lead + lines + ending };
  });
}
