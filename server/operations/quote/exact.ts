// The exact tier: the quote's own characters. It forgives only a final newline that the file lacks.
import type { Source } from '../../syntax/source.ts';
import { blanksBefore, opensLine, withoutBlanks } from '../../text/indent.ts';
import { limits } from '../../text/limits.ts';
import { splitsCharacter, type Span } from '../../text/lines.ts';
import { depthsAgree } from './depth.ts';
import type { Reading } from './quote.ts';

/** A combining accent. If a match ended before one, it would attach to the new text's last letter. */
const ACCENT = /[\u0300-\u036f\u3099\u309a]/;

/** Every place in `scope` that holds `quote`, overlapping ones too. It stops just past the limit on matches. */
export function occurrences(
  text: string,
  quote: string,
  scope: Span,
  counts: (span: Span) => boolean = () => true,
): Span[] {
  const found: Span[] = [];
  const part = scope.to < text.length ? text.slice(0, scope.to) : text;
  for (let from = part.indexOf(quote, scope.from); from >= 0; from = part.indexOf(quote, from + 1)) {
    const span = { from, to: from + quote.length };
    if (counts(span)) found.push(span);
    if (found.length > limits.matches || quote === '') break;
  }
  return found;
}

/** Whether a match takes some of its first line's indent, but not all. */
export function takesPartOfIndent(text: string, { from }: Span, oldText: string): boolean {
  return /^[ \t]+[^ \t\n]/.test(oldText) && blanksBefore(text, from) < from && opensLine(text, from);
}

export function findExact(source: Source, { oldText, edges }: Reading, scope: Span): Span[] {
  // Clients see a stray byte as U+FFFD, and quote it so.
  const text = oldText.includes('\ufffd') ? source.text.toWellFormed() : source.text;
  const counts = (span: Span): boolean => {
    if (splitsCharacter(text, span.from) || splitsCharacter(text, span.to)) return false;
    if (ACCENT.test(text[span.to] ?? '')) return false;
    if (edges) return span.from === 0 || text[span.from - 1] === '\n';
    if (!source.language.indentMatters || !takesPartOfIndent(text, span, oldText)) return true;
    return depthsAgree(source, oldText, withoutBlanks(text, span));
  };
  const found = occurrences(text, oldText, scope, counts);

  const unended = oldText.slice(0, -1);
  const last = { from: text.length - unended.length, to: text.length };
  const lacksNewline = oldText.endsWith('\n') && unended !== '' && !text.endsWith('\n');
  const inScope = last.from >= scope.from && scope.to === text.length;
  if (lacksNewline && inScope && text.endsWith(unended) && counts(last)) found.push(last);
  return found;
}
