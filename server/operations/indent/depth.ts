// Sets new code at the depth of its place, whatever depth it came at.
import type { Source } from '../../syntax/source.ts';
import { indentOf } from '../../text/indent.ts';
import { impliedIndent, lacksIndent } from './first-line.ts';
import { isMovableIn } from './fixed-lines.ts';
import { isShallower, reindent } from './reindent.ts';

/** Whole lines with the first at `indent`. `replaced` is the text that they replace, if any. */
export function setAtDepth(source: Source, text: string, indent: string, replaced?: string): string {
  const blankLines = /^(?:[ \t]*\n)*/.exec(text)![0];
  const block = text.slice(blankLines.length);
  const moves = isMovableIn(source, block);
  const lines = block.split('\n');
  const missingIndent = (): string => {
    if (replaced !== undefined) return impliedIndent(source, block, indent, replaced);
    const deep = lines.every((line, i) => i === 0 || !moves(line, i) || line.startsWith(indent));
    return deep && lacksIndent(source, block, indent) ? indent : '';
  };
  const base = indentOf(block) || missingIndent();
  lines[0] = base + lines[0]!.slice(indentOf(block).length);
  const foreign = source.indentUnit === '\t' ? ' ' : '\t';
  const keepsStyle =
    replaced?.includes(`\n${foreign}`) || !lines.some((line, i) => moves(line, i) && line[0] === foreign);
  if (base === indent && keepsStyle) return blankLines + lines.join('\n');
  // `reindent` goes by the shallowest line, which must not be a label or comment in the margin.
  const evened = lines.map((line, i) =>
    moves(line, i) && isShallower(indentOf(line), base) ? base + line.trimStart() : line,
  );
  return blankLines + reindent(source, evened.join('\n'), indent);
}
