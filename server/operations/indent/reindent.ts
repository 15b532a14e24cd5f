// Moves text to another depth. The inside of a multi-line string is never touched.
import type { Source } from '../../syntax/source.ts';
import { tokenize } from '../../syntax/tokens.ts';
import { commonIndent, convertIndent, indentOf, indentUnit, isBlank } from '../../text/indent.ts';
import { Lines } from '../../text/lines.ts';

/** The indent of the line that holds an offset. */
export function indentAt({ lines }: Source, offset: number): string {
  return indentOf(lines.line(lines.numberAt(offset)));
}

/** The indexes, from 0, of the lines of `text` that start inside a string. */
export function linesInsideStrings(source: Source, text: string): Set<number> {
  const inside = new Set<number>();
  if (!text.includes('\n') || source.language.lexicon.stringsMove) return inside;
  const lines = new Lines(text);
  for (const token of tokenize(text, source.language)) {
    if (token.kind !== 'string') continue;
    const [first, last] = lines.covering(token);
    for (let line = first; line < last; line++) inside.add(line);
  }
  return inside;
}

/** Whether a line is a directive, such as `#endif`, that stands at the margin whatever the depth around it. */
export function atMargin({ language: { lexicon } }: Source, line: string): boolean {
  return lexicon.directives?.some((directive) => line.startsWith(directive)) ?? false;
}

/**
 * Sets whole lines so that the shallowest stands at `indent`, keeping their depths relative to it.
 * Their levels are rewritten in `unit` when they use tabs where it has spaces, or the reverse.
 */
export function reindent(source: Source, text: string, indent: string, unit = source.indentUnit): string {
  const fixed = linesInsideStrings(source, text);
  const lines = text.split('\n');
  const moves = (line: string, i: number): boolean =>
    !fixed.has(i) && !isBlank(line) && !atMargin(source, line);
  const moving = lines.filter(moves);
  const base = commonIndent(moving.map(indentOf));
  const own = indentUnit(moving.join('\n'));
  const level = (depth: string): string =>
    own && unit && own[0] !== unit[0] ? convertIndent(depth, own, unit) : depth;
  return lines
    .map((line, i) => {
      if (!moves(line, i)) return line;
      const depth = indentOf(line);
      return indent + level(depth.slice(base.length)) + line.slice(depth.length);
    })
    .join('\n');
}
