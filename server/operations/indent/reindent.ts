// Moves text to another depth. The inside of a multi-line string is never touched.
import type { Source } from '../../syntax/source.ts';
import { commonIndent, convertIndent, indentOf, indentUnit } from '../../text/indent.ts';
import { isMovableIn } from './fixed-lines.ts';

/** The indent of the line that holds an offset. */
export function indentAt({ lines }: Source, offset: number): string {
  return indentOf(lines.line(lines.numberAt(offset)));
}

/** Whether `indent` is less deep than `base`, in the same characters. */
export function isShallower(indent: string, base: string): boolean {
  return indent !== base && base.startsWith(indent);
}

/**
 * Sets whole lines so that the shallowest stands at `indent`, keeping their depths relative to it.
 * Their levels are rewritten in `unit` when they use tabs where it has spaces, or the reverse.
 */
export function reindent(source: Source, text: string, indent: string, unit = source.indentUnit): string {
  const lines = text.split('\n');
  const moves = isMovableIn(source, text);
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
