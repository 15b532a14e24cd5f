// The `section` target: the body under a heading.
// This folder edits Markdown's sections, tables and tasks by name. It splices, and never prints a document anew.
import { field, say } from '../../protocol/message.ts';
import { bodyStart } from '../../syntax/markdown/blocks.ts';
import { splitMarkers } from '../../syntax/markdown/links.ts';
import { contents, startingIn, type Section } from '../../syntax/markdown/sections.ts';
import type { Source } from '../../syntax/source.ts';
import { ordered } from '../../text/changes.ts';
import { addTo } from '../../text/lists.ts';
import { Refusal } from '../refusal.ts';
import type { Match, Selection, Plan, Search, Step, TargetKind } from '../target.ts';
import { newTable } from './new-table.ts';
import { ownSection, type OwnSection } from './own-lines.ts';
import { renameHeading } from './rename.ts';
import { placeLines, withBlankLines, skipBlanksUp } from './blank-lines.ts';
import { bodyOf, writeSection } from './section-text.ts';
import { findSections, noSuchTitle, pathOf } from './titles.ts';
import { invalid, quoted, unaddressable } from './refusals.ts';

/** The body, without the blank lines around it. `addTable` with no target matches with no section. */
interface SectionMatch extends Match {
  readonly section?: OwnSection;
}

export const sectionTarget: TargetKind<SectionMatch> = {
  actions: ['newText', 'at', 'delete', 'rename', 'addTable', 'align'],
  find,
  explain,
  change(source, selections) {
    const tail = deletedTail(source, selections);
    const outcomes = inOrder(
      selections,
      selections.map(({ match, step }) => change(source, match, step, tail)),
    );
    const { text } = source;
    const endGoes = tail !== undefined && tail < text.length && !text.endsWith('\n');
    return endGoes ? unended(outcomes, skipBlanksUp(text, tail)) : outcomes;
  },
  carry: (_, match) => match.extent ?? match,
  overwrites: ({ text }, { match, step }) =>
    step.delete || (step.newText !== undefined && !step.at) ? text.slice(match.from, match.to) : '',
};

function find(source: Source, step: Step, { scope }: Search): SectionMatch[] | Refusal {
  const refusal = unaddressable(source, step.section === undefined ? 'addTable' : 'section');
  if (refusal) return refusal;
  if (step.section === undefined) return [scope];
  const found = findSections(source, step.section, ({ from }) => from >= scope.from && from < scope.to);
  return found
    .map((whole) => ownSection(source, whole))
    .map((section) => ({
      ...bodyOf(source, section),
      section,
      label: pathOf(section),
      extent: { from: section.from, to: section.to },
    }));
}

function explain(source: Source, step: Step, { scope }: Search): Refusal {
  const sections = startingIn(source.get(contents).sections, scope);
  const miss = noSuchTitle('section', step.section!, sections, (section) =>
    bodyOf(source, ownSection(source, section)),
  );
  if (!sections.some(({ heading }) => splitMarkers(heading.written)[1] === step.rename)) return miss;
  return new Refusal('already-applied', say`${miss.problem} One is already ${quoted([step.rename!])}.`);
}

/** Where the sections start that a transaction deletes up to the end of the file. */
function deletedTail({ text }: Source, selections: readonly Selection<SectionMatch>[]): number | undefined {
  let tail = text.length;
  const deleted = selections.flatMap(({ match, step }) => (step.delete && match.section) || []);
  for (const { from, to } of deleted.sort((a, b) => b.from - a.from)) if (to === tail) tail = from;
  return selections.some(({ match, step }) => step.at === 'before' && match.section?.from === tail)
    ? undefined
    : tail;
}

/** Orders insertions at one offset: the end of a subsection comes before the end of its parent. */
function inOrder(
  selections: readonly Selection<SectionMatch>[],
  outcomes: (Plan | Refusal)[],
): (Plan | Refusal)[] {
  const meeting = new Map<number, { index: number; rank: number; insert: string }[]>();
  outcomes.forEach((outcome, index) => {
    const [only, more] = outcome instanceof Refusal ? [] : outcome.changes;
    if (!only || more || only.from < only.to) return;
    const { match, step } = selections[index]!;
    const depth = 3 * (match.section?.heading.level ?? 0);
    const rank = step.at === 'before' ? depth : { start: 0, end: 1, after: 2 }[step.at ?? 'end'] - depth;
    addTo(meeting, only.from, { index, rank, insert: only.insert });
  });
  for (const [at, insertions] of meeting) {
    const sorted = insertions.toSorted((a, b) => a.rank - b.rank);
    insertions.forEach(({ index }, i) => {
      outcomes[index] = { ...outcomes[index], changes: [{ from: at, to: at, insert: sorted[i]!.insert }] };
    });
  }
  return outcomes;
}

/** Takes the newline off whatever will stand last, when all after `end` is deleted. */
function unended(outcomes: (Plan | Refusal)[], end: number): (Plan | Refusal)[] {
  if (end === 0 || outcomes.some((outcome) => outcome instanceof Refusal)) return outcomes;
  const plans = outcomes as Plan[];
  const changes = ordered(plans.flatMap((plan) => plan.changes));
  const writer = changes.findLast(({ to, insert }) => to === end && insert !== '');
  const last = writer ?? changes.find(({ to }) => to >= end)!;
  const cut = writer ? { ...last, insert: last.insert.slice(0, -1) } : { ...last, from: last.from - 1 };
  return plans.map((plan) => ({ ...plan, changes: plan.changes.map((one) => (one === last ? cut : one)) }));
}

function change(source: Source, match: SectionMatch, step: Step, tail: number | undefined): Plan | Refusal {
  const { section } = match;
  if (step.at && step.rename !== undefined)
    return invalid(
      say`${field('at')} goes with ${field('newText')}, ${field('from')} or ${field('addTable')}.`,
    );
  if (section && step.rename !== undefined) return renameHeading(source, section.heading, step.rename);
  if (section?.heading.containerEnd !== undefined) {
    return new Refusal(
      'invalid-params',
      'That heading is inside a list or a quote, so has no lines of its own.',
      {
        advice: say`Use ${field('oldText')}, with the section as ${field('within')}.`,
      },
    );
  }
  if (step.newText === undefined && !step.delete && !step.addTable)
    return invalid(
      say`A section takes one of ${field('newText')}, ${field('rename')}, ${field('delete')} and ${field('addTable')}.`,
    );
  if (step.addTable) return addTable(source, match, step);
  return step.delete ? remove(source, section!, tail) : writeSection(source, section!, step);
}

function remove(source: Source, section: Section, tail: number | undefined): Plan {
  const { text } = source;
  const { to } = section;
  if (tail === undefined || section.from < tail) return { changes: [placeLines(source, section, '')] };
  // With nothing left below them, the blank lines above the deleted sections go too.
  const above = skipBlanksUp(text, tail);
  return { changes: [{ from: section.from === tail ? above : section.from, to, insert: '' }] };
}

function addTable(source: Source, match: SectionMatch, step: Step): Plan | Refusal {
  const table = newTable(step.addTable!, step.align);
  if (table instanceof Refusal) return table;
  const { section } = match;
  const { from, to } = match.from < match.to ? source.lines.around(match) : match;
  const start = step.at === 'before' && section ? section.from : Math.max(from, bodyStart(source.text));
  const at = step.at === 'start' || step.at === 'before' ? start : to;
  return { changes: [placeLines(source, { from: at, to: at }, withBlankLines(source, at, table))] };
}
