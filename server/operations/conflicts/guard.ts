// The guards in a file with merge conflicts: none is cut in half, and each side's syntax is judged by itself.
import { field, say } from '../../protocol/message.ts';
import { conflictsOf, showingOnly, theirSideOf } from '../../syntax/conflicts/markers.ts';
import type { Source } from '../../syntax/source.ts';
import { overlaps, type ChangeSet } from '../../text/changes.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { contains, type Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import type { Check, Verdict } from '../guards/syntax.ts';
import { lineRange } from '../listing.ts';
import { Refusal } from '../refusal.ts';

const LISTED_LINES = 8;

/** The source whose tree shows the code that some changes touch. None does if they take a conflict's markers. */
export function shapeSourceOf(source: Source, changes: ChangeSet): Source | undefined {
  const touched = conflictsOf(source).real.filter((conflict) =>
    changes.some((change) => overlaps(change, conflict)),
  );
  const staysIn = (side: 'ours' | 'theirs'): boolean =>
    touched.every((conflict) =>
      changes.every((one) => !overlaps(one, conflict) || contains(conflict[side], one)),
    );
  if (staysIn('ours')) return source;
  return staysIn('theirs') ? theirSideOf(source) : undefined;
}

/** Refuses changes that take some of a conflict's markers and leave others. */
export function refuseCut(source: Source, changes: ChangeSet): Refusal | undefined {
  const cut = conflictsOf(source).real.find(({ markers }) => {
    const marks = markers.map(({ from, marks }) => ({ from, to: from + marks.length }));
    return changes.some(
      (change) =>
        marks.some((mark) => overlaps(change, mark)) && !marks.every((mark) => contains(change, mark)),
    );
  });
  if (!cut) return undefined;
  return new Refusal(
    'changes-meaning',
    `The edit would cut the merge conflict in ${lineRange(source.lines.covering(cut))} in half.`,
    { forcible: true, advice: say`Resolve that first, with ${field('conflict', true)}.` },
  );
}

/**
 * Runs a syntax check around any conflicts. Two of them may depend on each other, as when one opens a block and the
 * next closes it, so an edit is refused only if it breaks the text whichever side the others take.
 */
export function checkAroundConflicts(
  before: Source,
  after: Source,
  changes: ChangeSet,
  check: Check,
): Verdict {
  const then = conflictsOf(before);
  if (then.real.length === 0 && then.leftovers.length === 0) return check(before, after, changes);
  if (conflictsOf(after).leftovers.length > 0) return [];
  // What was there had no syntax to compare with.
  if (then.leftovers.length > 0) return notesOf(check(before, after, changes));
  const checkSide = (side: 'ours' | 'theirs'): Verdict => {
    const old = before.withText(oneSide(before, side));
    const difference = tighten(old.lines, diffLines(old.text, oneSide(after, side)));
    return check(old, old.edited(difference), difference);
  };
  const ours = checkSide('ours');
  if (!(ours instanceof Refusal)) return ours;
  const theirs = checkSide('theirs');
  return theirs instanceof Refusal ? ours : theirs;
}

function notesOf(verdict: Verdict): string[] {
  return verdict instanceof Refusal ? ['The file has a syntax error where its conflict was.'] : verdict;
}

function oneSide(source: Source, side: 'ours' | 'theirs'): string {
  return showingOnly(source.text, conflictsOf(source).real, side).replace(/^ +$/gm, '');
}

function startLines({ lines }: Source, places: readonly Span[]): string {
  const numbers = places.slice(0, LISTED_LINES).map(({ from }) => lines.numberAt(from));
  return `${places.length > 1 ? 'lines' : 'line'} ${numbers.join(', ')}${places.length > LISTED_LINES ? ', …' : ''}`;
}

/** Markers in a string or a fence do not count as a conflict. They may still be git's, so the answer names them. */
export function quotedConflictsNote(source: Source): string | undefined {
  const { quoted } = conflictsOf(source);
  if (quoted.length === 0) return undefined;
  return `Conflict markers stand in a string or a fence, at ${startLines(source, quoted)}, and are not counted.`;
}

/** What an edit's answer says of the conflicts and markers that are left. */
export function conflictNotes(before: Source, after: Source): string[] {
  const { real, leftovers } = conflictsOf(after);
  const hadSome = conflictsOf(before).real.length > 0;
  const at = (places: readonly Span[]): string => startLines(after, places);
  const notes: string[] = [];
  if (real.length > 0) notes.push(`${counted(real.length, 'merge conflict')} left, at ${at(real)}.`);
  if (leftovers.length > 0)
    notes.push(`${counted(leftovers.length, 'conflict marker')} left over, at ${at(leftovers)}.`);
  const uncounted = hadSome ? quotedConflictsNote(after) : undefined;
  if (uncounted) notes.push(uncounted);
  return hadSome && notes.length === 0 ? ['No merge conflict is left.'] : notes;
}
