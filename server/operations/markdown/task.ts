// The `task` target: a list item with a box, found by its text.
import { atEither, field, say } from '../../protocol/message.ts';
import { contentStart } from '../../syntax/markdown/excerpt.ts';
import { bare, folded } from '../../syntax/markdown/inline.ts';
import type { TaskMark } from '../../syntax/markdown/marks.ts';
import { contents, startingIn } from '../../syntax/markdown/sections.ts';
import type { Analysis, Source } from '../../syntax/source.ts';
import { lineStart } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { nearestNames } from '../names.ts';
import { insertLines, removeLines } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import { indentAt, reindent } from '../indent/reindent.ts';
import { each, type Match, type Plan, type Search, type Step, type TargetKind } from '../target.ts';
import { invalid, quoted, unaddressable } from './refusals.ts';

/** The item from its marker to the end of its text. `extent` has what is nested in it too. */
interface TaskMatch extends Match {
  readonly task: TaskMark;
}

export const taskTarget: TargetKind<TaskMatch> = {
  actions: ['value', 'rename', 'delete', 'newText', 'at'],
  find,
  explain,
  change: each(change),
  read: ({ text }, { task }) => ({ value: isTicked(text[task.from + task.boxAt]!) }),
  carry: ({ lines }, { task }) => lines.around(task),
  overwrites: ({ text }, { match, step }) =>
    step.value !== undefined || step.at ? '' : text.slice(match.from, match.to),
};

/** A task with another mark, such as `[/]`, is not done. */
const isTicked = (mark: string): boolean => mark === 'x' || mark === 'X';

const WAYS = [(text: string): string => text, bare, folded];

/** For each way of comparing, the tasks by their text and by its first line. Made when first needed. */
const indexes: Analysis<Map<string, TaskMark[]>[]> = { compute: () => [] };

function linesOf({ text }: Source, { from, boxAt, textEnd }: TaskMark): string[] {
  const written = text.slice(from + boxAt + 2, from + textEnd).trim();
  return written.split(/\n[ \t>]*/).map((line) => line.trim());
}

function indexBy(source: Source, way: (text: string) => string): Map<string, TaskMark[]> {
  const index = new Map<string, TaskMark[]>();
  for (const task of source.get(contents).tasks) {
    const lines = linesOf(source, task);
    for (const key of new Set([way(lines.join(' ')), way(lines[0]!)])) addTo(index, key, task);
  }
  return index;
}

function matchOf(task: TaskMark): TaskMatch {
  return { from: task.from, to: task.from + task.textEnd, extent: { from: task.from, to: task.to }, task };
}

function find(source: Source, step: Step, { scope }: Search): TaskMatch[] | Refusal {
  const refusal = unaddressable(source, 'task');
  if (refusal) return refusal;
  const wanted = step.task!.trim().replace(/^(?:(?:[-+*]|\d+[.)])\s+)?\[\D\]\s+/, '');
  for (const [i, way] of WAYS.entries()) {
    const index = (source.get(indexes)[i] ??= indexBy(source, way));
    const found = startingIn(index.get(way(wanted)) ?? [], scope);
    if (found.length > 0) return found.map(matchOf);
  }
  return [];
}

function explain(source: Source, step: Step, { scope }: Search): Refusal {
  const tasks = startingIn(source.get(contents).tasks, scope);
  const textOf = (task: TaskMark): string => linesOf(source, task).join(' ');
  const candidates = nearestNames(step.task!, tasks, textOf).map((task) => {
    const { from, to } = matchOf(task);
    return { from, to, amend: { task: textOf(task) } };
  });
  const known =
    tasks.length === 0 ? ' There is no "- [ ]" item here.' : ` There are: ${quoted(tasks.map(textOf), 8)}.`;
  return new Refusal(
    'not-found',
    `No task is ${quoted([step.task!])}.${candidates.length > 0 ? '' : known}`,
    { candidates },
  );
}

/** In `- - [ ] a`, the task's line also opens the item around it. */
function deletion(source: Source, task: TaskMark): Plan | Refusal {
  const { text } = source;
  const markers =
    text.slice(lineStart(text, task.from), task.from + task.boxAt).match(/[-+*.)](?=\s)/g) ?? [];
  if (markers.length < 2) return { changes: [removeLines(source, task)] };
  return new Refusal('changes-meaning', 'The task shares its line with the marker of the item around it.', {
    advice: say`Edit these lines by ${field('oldText')}.`,
  });
}

function change(source: Source, match: TaskMatch, step: Step): Plan | Refusal {
  const { task } = match;
  const box = task.from + task.boxAt;
  const beside = step.at === 'before' || step.at === 'after';
  if (step.newText === undefined ? step.at : !beside) {
    return invalid(
      say`A task takes one of ${field('value')}, ${field('rename')}, ${field('delete')}, or ${field('newText')} with ${atEither('before', 'after')}.`,
    );
  }
  if (step.delete) return deletion(source, task);
  if (step.rename !== undefined) {
    const text = step.rename.replace(/\s+/g, ' ').trim();
    if (text === '') return invalid('A task needs some text.');
    return { changes: [{ from: box + 2, to: match.to, insert: ` ${text}` }] };
  }
  if (step.newText !== undefined) {
    const { from, to } = source.lines.around(task);
    const lines = reindent(source, step.newText, prefixFor(source, task, step.newText));
    return {
      changes: step.newText === '' ? [] : [insertLines(source, step.at === 'before' ? from : to, lines)],
    };
  }
  if (typeof step.value !== 'boolean') return invalid(say`A task's ${field('value')} is true or false.`);
  const mark = source.text[box]!;
  const stands = step.value ? isTicked(mark) : mark === ' ';
  return {
    changes: stands ? [] : [{ from: box, to: box + 1, insert: step.value ? 'x' : ' ' }],
  };
}

/** What the lines of a new task start with: its neighbour's indent, and its quote marks unless the text has its own. */
function prefixFor(source: Source, { from }: TaskMark, newText: string): string {
  const start = lineStart(source.text, from);
  const withMarks = source.text.slice(start, contentStart(source.text, start));
  return newText.trimStart().startsWith('>') ? indentAt(source, from) : withMarks;
}
