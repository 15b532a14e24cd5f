// Inserts beside a declaration, or inside its body.
import { allDeclarations, type Declaration } from '../../syntax/code/declarations.ts';
import { remarkEnd, type Body } from '../../syntax/code/extent.ts';
import { rulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import { indentOf, isBlank, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { coversLines, insertLines, textFor } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import { indentAt } from '../indent/reindent.ts';
import type { Plan, Step } from '../target.ts';
import { setAtDepth } from '../indent/depth.ts';
import { gapsAround, withTrimmings } from './spacing.ts';

const DEFAULT_UNIT = '    ';

export function insertOutside(source: Source, declaration: Declaration, step: Step): Plan {
  const span = withTrimmings(source, declaration);
  const before = step.at === 'before';
  const newText = step.newText!;
  if (!coversLines(source, span)) {
    const at = before ? span.from : span.to;
    return { changes: [{ from: at, to: at, insert: textFor(source, at, step) }] };
  }
  const whole = source.lines.around(span);
  const block = linesOf(source, newText, indentAt(source, span.from));
  const gap = '\n'.repeat(step.carried ? usualGap(source, declaration, before) : 0);
  return {
    changes: [insertLines(source, before ? whole.from : whole.to, `${before ? block + gap : gap + block}\n`)],
  };
}

/** New text at a depth, without its final newline. */
function linesOf(source: Source, newText: string, indent: string): string {
  return setAtDepth(source, newText.replace(/\n$/, ''), indent);
}

/** The blank lines that set a declaration off from its neighbours, on the given side if it has one there. */
function usualGap(source: Source, declaration: Declaration, above: boolean): number {
  const gaps = gapsAround(source, withTrimmings(source, declaration));
  const shown = (above ? [gaps.above, gaps.below] : [gaps.below, gaps.above]).find(
    ({ neighbour }) => neighbour,
  );
  return shown?.blanks ?? (declaration.parent ? 1 : rulesOf(source)!.spacing);
}

/** `opens` is false when another edit of the transaction spreads the same one-line body over lines. */
export function insertInside(
  source: Source,
  declaration: Declaration,
  step: Step,
  opens: boolean,
): Plan | Refusal {
  const { text, lines } = source;
  const { body } = declaration;
  if (!body) {
    return new Refusal('invalid-params', `${declaration.name} has no body to insert into.`, {
      advice: 'Use "at": "before" or "after", or replace it.',
    });
  }
  const atStart = step.at === 'start';
  const content = contentOf(source, body);
  const sameLine = (a: number, b: number): boolean => lines.numberAt(a) === lines.numberAt(b);
  const empty = content.from === content.to;
  // A docstring is one only while it comes first.
  const pastDocstring = atStart && body.docstringEnd !== undefined && !/^\s*r?["']/.test(step.newText!);
  const opening = pastDocstring ? remarkEnd(source, body.docstringEnd!) : remarkEnd(source, body.from);
  const at = atStart || empty ? opening : content.to;
  if (sameLine(body.from, body.to) && !coversLines(source, withTrimmings(source, declaration)))
    return { changes: [{ from: at, to: at, insert: textFor(source, at, step) }] };

  const outer = indentAt(source, declaration.from);
  const crowded = !empty && sameLine(body.from, content.from);
  const indent =
    (crowded || empty ? undefined : memberIndent(source, content)) ??
    outer + (source.indentUnit ?? DEFAULT_UNIT);
  const block = linesOf(source, step.newText!, indent);
  const gap = '\n'.repeat(step.carried && !empty ? memberGap(source, declaration, atStart) : 0);
  const spaced = atStart && !pastDocstring ? block + gap : gap + block;

  const spread: Change[] = [];
  if (crowded) spread.push({ from: body.from, to: content.from, insert: `\n${indent}` });
  // A Lisp's closing bracket stays on the last line of its body.
  const hugged = text[body.to] === ')' && !empty;
  const lastEnd = empty ? opening : content.to;
  if (body.closed && !hugged && sameLine(lastEnd, body.to))
    spread.push({ from: lastEnd, to: body.to, insert: `\n${outer}` });
  const line = lines.numberAt(at);
  const added =
    spread.length === 0 && isBlank(text.slice(at, lines.end(line)))
      ? insertLines(source, lines.start(line + 1), `${spaced}\n`)
      : { from: at, to: at, insert: `\n${spaced}` };
  return { changes: [added, ...(opens ? spread : [])].sort((a, b) => a.from - b.from || a.to - b.to) };
}

/** A body without the white space at its ends, or the comment on its opening line. */
function contentOf(source: Source, body: Body): Span {
  const from = remarkEnd(source, body.from);
  const to = Math.max(from, body.closed ? body.to : remarkEnd(source, body.to));
  return withoutBlanks(source.text, { from, to });
}

/** The indent of a body's first line that is no label, directive or comment in the margin. */
function memberIndent({ lines }: Source, content: Span): string | undefined {
  const [first, last] = lines.covering(content);
  for (let number = first; number <= last; number++) {
    const line = lines.line(number);
    if (!/^\s*(?:$|#(?!\[)|(?:public|private|protected)[ \w]*:\s*$)|^\/\//.test(line)) return indentOf(line);
  }
  return undefined;
}

function memberGap(source: Source, declaration: Declaration, first: boolean): number {
  const members = allDeclarations(source).filter(({ parent }) => parent?.nameAt === declaration.nameAt);
  const member = members.at(first ? 0 : -1);
  return member ? usualGap(source, member, first) : 0;
}
