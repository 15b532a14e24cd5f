// Inserts beside a declaration, or inside its body.
import { atEither, say } from '../../protocol/message.ts';
import { allDeclarations, type Declaration } from '../../syntax/code/declarations.ts';
import { trailingCommentEnd } from '../../syntax/code/comments.ts';
import type { Body } from '../../syntax/code/extent.ts';
import { matchEnd } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, tokensIn } from '../../syntax/tokens.ts';
import type { Change } from '../../text/changes.ts';
import { indentOf, isBlank, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { coversLines, insertLines, textFor } from '../indent/placement.ts';
import { indentAt } from '../indent/reindent.ts';
import { Refusal } from '../refusal.ts';
import type { Plan, Step } from '../target.ts';
import { setAtDepth } from '../indent/depth.ts';
import { isInCommaList, withoutLastComma } from './commas.ts';
import { blankRunsAround, depthOf, withComments } from './spacing.ts';

const DEFAULT_UNIT = '    ';

export function insertOutside(source: Source, declaration: Declaration, step: Step): Plan {
  const span = withComments(source, declaration);
  const before = step.at === 'before';
  const newText = step.newText!;
  const endsVariants = declaration.kind === 'variant' && source.text[span.to] === ';';
  const ownLines = coversLines(source, {
    from: span.from,
    to: trailingCommentEnd(source, span.to + Number(endsVariants)),
  });
  if (!ownLines || (endsVariants && /^\s*,/.test(newText)))
    return { changes: [inLine(source, declaration, span, step)] };
  if (endsVariants && !before) {
    // The semicolon ends the list, so the new variant goes before it.
    const variant = withoutLastComma(source, linesOf(source, newText, depthOf(source, declaration)));
    return { changes: [{ from: span.to, to: span.to, insert: `,\n${variant.replace(/;$/, '')}` }] };
  }
  const whole = source.lines.around(span);
  const block = linesOf(source, newText, depthOf(source, declaration));
  const blankLines = '\n'.repeat(step.carried ? usualBlankLines(source, declaration, before) : 0);
  const spaced = before ? block + blankLines : blankLines + block;
  return { changes: [insertLines(source, before ? whole.from : whole.to, `${spaced}\n`)] };
}

/** Exactly the new text, unless it would run into a word of the declaration. */
function inLine(source: Source, declaration: Declaration, span: Span, step: Step): Change {
  const before = step.at === 'before';
  const at = before ? span.from : span.to;
  const text = beforeCode(source, at, textFor(source, at, step));
  const seam = before ? text.slice(-1) + source.text[at] : source.text[at - 1] + text.slice(0, 1);
  const separator = isInCommaList(source, declaration) ? ', ' : ' ';
  const spaceAfterComma = /^,\w$/.test(seam) ? ' ' : '';
  const gap = /^\w\w$/.test(seam) ? separator : spaceAfterComma;
  return { from: at, to: at, insert: before ? text + gap : gap + text };
}

/** New text that shares a line. If it ends in a line comment, the code after it gets a line of its own. */
function beforeCode(source: Source, at: number, text: string): string {
  const { lines } = source;
  const rest = source.text.slice(at, lines.end(lines.numberAt(at)));
  const last = tokenize(`${text} _`, source.language).at(-1)!;
  return last.kind === 'comment' && !isBlank(rest) ? `${text}\n${indentAt(source, at)}` : text;
}

/** New text at a depth, without its final newline. */
function linesOf(source: Source, newText: string, indent: string): string {
  return setAtDepth(source, newText.replace(/\n$/, ''), indent);
}

/** The blank lines that set a declaration off from its neighbours, on the given side if it has one there. */
function usualBlankLines(source: Source, declaration: Declaration, above: boolean): number {
  const runs = blankRunsAround(source, withComments(source, declaration));
  const shown = (above ? [runs.above, runs.below] : [runs.below, runs.above]).find(
    ({ neighbour }) => neighbour,
  );
  return shown?.blanks ?? (declaration.parent ? 1 : outlineRulesOf(source)!.spacing);
}

/** `opens` is false when another edit of the transaction spreads the same one-line body over lines. */
export function insertInside(
  source: Source,
  declaration: Declaration,
  step: Step,
  opens: boolean,
): Plan | Refusal {
  const { lines } = source;
  const { body } = declaration;
  if (!body) {
    return new Refusal('invalid-params', `${declaration.name} has no body to insert into.`, {
      advice: say`Use ${atEither('before', 'after')}, or replace it.`,
    });
  }
  const atStart = step.at === 'start';
  const last = atStart ? undefined : memberAboveEpilogue(source, declaration, step.newText!);
  if (last) return insertOutside(source, last, { ...step, at: 'after' });
  const content = contentOf(source, body);
  const sameLine = (a: number, b: number): boolean => lines.numberAt(a) === lines.numberAt(b);
  const empty = content.from === content.to;
  const pastDocstring = atStart && staysBelowDocstring(body, step.newText!);
  const opening = trailingCommentEnd(source, pastDocstring ? body.docstringEnd! : body.from);
  const at = atStart || empty ? opening : content.to;
  if (sameLine(body.from, body.to) && !coversLines(source, withComments(source, declaration)))
    return { changes: [{ from: at, to: at, insert: beforeCode(source, at, textFor(source, at, step)) }] };

  const outer = depthOf(source, declaration);
  const indent = ownIndent(source, body, content) ?? outer + (source.indentUnit ?? DEFAULT_UNIT);
  const block = linesOf(source, step.newText!, indent);
  const blankLines = '\n'.repeat(step.carried && !empty ? memberBlankLines(source, declaration, atStart) : 0);
  const spaced = atStart && !pastDocstring ? block + blankLines : blankLines + block;

  const spread = spreadOverLines(
    source,
    body,
    empty ? { from: opening, to: opening } : content,
    indent,
    outer,
  );
  const added = linesBelow(source, at, spaced, spread);
  return { changes: [added, ...(opens ? spread : [])].sort((a, b) => a.from - b.from || a.to - b.to) };
}

/** Puts lines below an offset in a body that `spread` may take apart. */
function linesBelow(source: Source, at: number, block: string, spread: readonly Change[]): Change {
  const { text, lines } = source;
  const line = lines.numberAt(at);
  if (spread.length === 0 && isBlank(text.slice(at, lines.end(line))))
    return insertLines(source, lines.start(line + 1), `${block}\n`);
  const endsLine = spread.some(({ from }) => from >= at);
  return { from: at, to: at, insert: `\n${endsLine ? block : beforeCode(source, at, block)}` };
}

/** The last member, if what follows it must stay below the new text too, as a table's constraints stay below its columns. */
function memberAboveEpilogue(source: Source, holder: Declaration, newText: string): Declaration | undefined {
  const { epilogue } = outlineRulesOf(source)!;
  if (!epilogue) return undefined;
  const opening = tokenize(newText, source.language).find(({ kind }) => kind === 'word');
  if (!opening || matchEnd(epilogue, newText, opening.from)) return undefined;
  const last = allDeclarations(source).findLast(({ parent }) => parent?.nameAt === holder.nameAt);
  const rest = last ? tokensIn(source, { from: last.to, to: holder.body!.to }) : [];
  const next = rest.find(({ kind }) => kind === 'word');
  return next && matchEnd(epilogue, source.text, next.from) ? last : undefined;
}

/** A docstring is one only while it comes first, so only a new one goes above it. */
function staysBelowDocstring(body: Body, newText: string): boolean {
  return body.docstringEnd !== undefined && !/^\s*r?["']/.test(newText);
}

/** The line breaks that take a body's content off the lines that open and close it, as in `{ a }`. */
function spreadOverLines(
  { text, lines }: Source,
  body: Body,
  content: Span,
  indent: string,
  outer: string,
): Change[] {
  const sameLine = (a: number, b: number): boolean => lines.numberAt(a) === lines.numberAt(b);
  const empty = content.from === content.to;
  const breaks: Change[] = [];
  if (!empty && sameLine(body.from, content.from))
    breaks.push({ from: body.from, to: content.from, insert: `\n${indent}` });
  // A Lisp's closing bracket stays on the last line of its body.
  const hugged = text[body.to] === ')' && !empty;
  if (body.closed && !hugged && sameLine(content.to, body.to))
    breaks.push({ from: content.to, to: body.to, insert: `\n${outer}` });
  return breaks;
}

/** A body without the white space at its ends, or the comment on its opening line. */
function contentOf(source: Source, body: Body): Span {
  const from = trailingCommentEnd(source, body.from);
  const to = Math.max(from, body.closed ? body.to : trailingCommentEnd(source, body.to));
  return withoutBlanks(source.text, { from, to });
}

/** The indent of a body's members. An empty body has none, nor has one that starts on its opening line. */
function ownIndent(source: Source, body: Body, content: Span): string | undefined {
  const { lines } = source;
  if (content.from === content.to || lines.numberAt(body.from) === lines.numberAt(content.from))
    return undefined;
  return memberIndent(source, content);
}

/** The indent of a body's first line that is no label, directive, conflict marker or comment in the margin. */
function memberIndent(source: Source, content: Span): string | undefined {
  const { lines } = source;
  const { label } = outlineRulesOf(source)!;
  const [first, last] = lines.covering(content);
  for (let number = first; number <= last; number++) {
    const line = lines.line(number);
    if (!/^\s*(?:$|#(?!\[))|^\/\/|^([<|=>])\1{6}/.test(line) && !label?.test(line)) return indentOf(line);
  }
  return undefined;
}

function memberBlankLines(source: Source, declaration: Declaration, first: boolean): number {
  const members = allDeclarations(source).filter(({ parent }) => parent?.nameAt === declaration.nameAt);
  const member = members.at(first ? 0 : -1);
  return member ? usualBlankLines(source, member, first) : 0;
}
