// From an edit as a client sends it to the steps that operations work with.
import type { Edit } from '../protocol/targets.ts';
import type { Source } from '../syntax/source.ts';
import type { Span } from '../text/lines.ts';
import { withPlainTexts } from './check-edit.ts';
import { indentAt, reindent } from './indent/reindent.ts';
import { innermost } from './innermost.ts';
import { kindOf } from './kinds.ts';
import { parsePatch } from './patch/parse.ts';
import { Refusal } from './refusal.ts';
import type { Match, Step } from './target.ts';

/** One step, or for a patch one for each hunk. `path` is the file of a patch that names none. */
export function stepsOf(edit: Edit, path: string | undefined): Step[] | Refusal {
  return edit.patch === undefined ? [withPlainTexts(edit)] : parsePatch(edit.patch, path);
}

/** A step with `from`, given the text of that target's matches as its `newText`. */
export function withCarriedText(
  step: Step,
  origin: { readonly source: Source; readonly step: Step; readonly matches: readonly Match[] },
): Step | Refusal {
  const { matches } = origin;
  let newText = '';
  for (const [i, found] of matches.entries()) {
    const { source, match } = innermost(origin.source, found);
    const kind = kindOf(source, origin.step);
    const span = kind.carry?.(source, match, step) ?? match;
    if (span instanceof Refusal) return span;
    const piece = kind.carriedText?.(source, match, step) ?? pieceFor(step, source, span);
    newText += i < matches.length - 1 && !piece.endsWith('\n') ? `${piece}\n` : piece;
  }
  return { ...step, newText, carried: true };
}

function pieceFor({ at, pattern, oldText, from }: Step, source: Source, span: Span): string {
  const text = source.text.slice(span.from, span.to);
  const isCode = source.language.format === 'code';
  // A pattern's new text is written from the margin.
  if (isCode && !at && pattern !== undefined)
    return reindent(source, indentAt(source, span.from) + text.trimStart(), '');
  // With its first line's indent, a text of several lines shows how deep each of them is.
  const showsDepth = at || (isCode && oldText !== undefined && !from?.range && text.includes('\n'));
  return showsDepth ? indentBefore(source, span) + text : text;
}

function indentBefore({ text, lines }: Source, { from }: Span): string {
  const lead = text.slice(lines.start(lines.numberAt(from)), from);
  return /^[ \t]+$/.test(lead) ? lead : '';
}
