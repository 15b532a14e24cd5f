// Tells an edit of a notebook's JSON from one of its code, where the target could match either.
import { field, say, type Message } from '../../protocol/message.ts';
import { treeProblems } from '../../syntax/code/problems.ts';
import { childAt, notebookOf, type Notebook } from '../../syntax/notebook/cells.ts';
import type { Source } from '../../syntax/source.ts';
import { contains, type Span } from '../../text/lines.ts';
import type { Match, Selection, Step } from '../target.ts';

/** In characters. */
const LONG_OUTPUTS = 20_000;

/** The long outputs, such as images, if they do not hold a quote as it is. Matching it loosely there would take seconds. */
export function unquotedOutputs(source: Source, { oldText }: Step): Span[] {
  if (oldText === undefined || source.text.includes(oldText)) return [];
  return notebookOf(source)!
    .cells.flatMap(({ node }) => childAt(node, 'outputs') ?? [])
    .filter(({ from, to }) => to - from > LONG_OUTPUTS);
}

/** Whether a `symbol` is a key path from the notebook's top, such as `metadata.kernelspec` or `cells[0]`. */
export function namesKey({ root }: Notebook, { symbol, within }: Step): boolean {
  return symbol !== undefined && within?.cell === undefined && !!childAt(root, /^\w*/.exec(symbol)![0]);
}

/** `matches` are those in the cells' code, and there is at least one. */
export function isForJson(source: Source, step: Step, matches: readonly Match[]): boolean {
  const { oldText = step.hunk?.oldText, regex, occurrence = 0, count = matches.length } = step;
  if (oldText === undefined && regex === undefined) return false;
  // The outputs may hold the others.
  if (occurrence > matches.length || count > matches.length) return true;
  if (oldText !== undefined && !source.text.includes(oldText)) return false;
  return (oldText !== undefined && matches[0]!.code !== oldText) || isEscaped(step, matches[0]!);
}

/** For a match in the JSON. If its quote has no escape, it is a guess that those of the new text are JSON's. */
export function escapeNotes(source: Source, { match, step }: Selection): Message[] {
  const { oldText = step.regex, newText = '' } = step;
  if (oldText === undefined || /["\\]/.test(oldText) || !newText.includes('\\')) return [];
  const cell = notebookOf(source)?.cells.find(({ sourceNode }) => contains(sourceNode, match));
  if (!cell) return [];
  return [
    say`Took the backslashes in ${field('newText')} for JSON's escapes. If they are the code's, undo, and add ${field('cell', cell.number)}.`,
  ];
}

/** Whether `newText` is written with JSON's escapes, as in `print(\"a\")`. In `print('a\n')`, the escape is the code's. */
function isEscaped({ newText = '', at }: Step, { inner }: Match): boolean {
  const unescaped = newText.includes('\\') ? unescapedOf(newText) : undefined;
  if (unescaped === undefined) return false;
  const { source } = inner!.region;
  const { from, to } = inner!.match;
  const place = { from: at === 'after' ? to : from, to: at === 'before' ? from : to };
  const errorsWith = (insert: string): number => {
    const result = source.edited([{ ...place, insert }]);
    const { length } = treeProblems(result);
    result.release();
    return length;
  };
  if (source.tree)
    return errorsWith(unescaped) <= errorsWith(newText) && !breaksString(source, place, unescaped);
  // In prose, `\theta` and `\nabla` are TeX.
  return /\\["\\]|\\n"/.test(newText) && !/(?<!\\)\\[bfnrt][a-z]/.test(newText);
}

/** A grammar may let a line break pass in a string of one line. */
function breaksString({ text }: Source, { from }: { from: number }, insert: string): boolean {
  const lines = (text.slice(text.lastIndexOf('\n', from - 1) + 1, from) + insert).split('\n');
  return lines.length > 1 && /^[^'"#]*(?:(?:'[^']*'|"[^"]*")[^'"#]*)*['"](?!['"])[^'"]*$/.test(lines[0]!);
}

/** It may run over several strings of the list. */
function unescapedOf(text: string): string | undefined {
  try {
    return (JSON.parse(`["${text}"]`) as unknown[]).join('');
  } catch {
    return undefined;
  }
}
