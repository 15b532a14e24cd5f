// Sets the lines of an edit at the depths that they have in the file.
import type { Source } from '../../syntax/source.ts';
import { indentOf, isBlank } from '../../text/indent.ts';
import {
  depthsFrom,
  linesInStrings,
  startsElsewhere,
  reliableLevels,
  trueFirstIndent,
  type Depths,
  type IndentPair,
} from './depth.ts';
import type { LinePair } from './pairing.ts';

/** An edit and the text that it matched, line by line. */
export interface EditLines {
  /** Where `real` starts in the file. */
  readonly at: number;
  readonly old: readonly string[];
  readonly real: readonly string[];
  readonly fresh: readonly string[];
  readonly pairs: readonly LinePair[];
}

export interface Layout {
  /** Line `i` of `oldText`, at the file's depth. */
  old(i: number): string;
  /** Line `i` of `newText`, which stands where the quote has line `near`. */
  fresh(i: number, near: number): string;
  /** `newText` may mean its own depth, or one relative to the quote's. */
  readonly ambiguous: boolean;
}

function levelsOf(source: Source, { at, old, real, pairs }: EditLines, midLine: boolean): IndentPair[] {
  return pairs.flatMap(({ from, to, start, end }) => {
    if (from === to || start === end || isBlank(old[from]!) || isBlank(real[start]!)) return [];
    const line = midLine && start === 0 ? source.lines.line(source.lines.numberAt(at)) : real[start]!;
    return [{ line: from, quoted: indentOf(old[from]!), real: indentOf(line) }];
  });
}

/** With `shiftOnly`, the levels of `newText` keep their width. */
export function layoutOf(source: Source, sides: EditLines, shiftOnly: boolean): Layout {
  const { at, old, real, fresh } = sides;
  const midLine = at > 0 && source.text[at - 1] !== '\n';
  const all = levelsOf(source, sides, midLine);
  const levels = reliableLevels(source, all, fresh);
  const lacksFirstIndent = levels !== all;
  const oldStrings = linesInStrings(source, at, old.join('\n'));
  const freshStrings = linesInStrings(source, at, fresh.join('\n'));
  const inCode = levels.filter(({ line }) => !oldStrings.has(line));
  // Indentation in a string is content, so it is corrected only if the quote has such lines at a wrong depth too.
  const inString = levels.filter(({ line }) => oldStrings.has(line));
  const moved = inString.some((level) => level.quoted !== level.real);
  const stringDepths = depthsFrom(source, moved ? inString : [], []);
  const codeDepths = depthsFrom(source, inCode.length > 0 ? inCode : levels, shiftOnly ? undefined : fresh);

  const start = indentOf(fresh.find((line) => !isBlank(line)) ?? '');
  const elsewhere = !lacksFirstIndent && !midLine && startsElsewhere(levels, old, fresh);
  const atFileDepth = elsewhere && start === levels[0]!.real;
  const trueIndent = trueFirstIndent(source, levels, old, fresh);
  const reindent = (line: string, i: number, near: number, depths: Depths): string => {
    const indent = indentOf(line);
    if (indent === line || (midLine && i === 0)) return line;
    const opening = lacksFirstIndent && i === 0 && indent === '';
    return (opening ? indentOf(real[0]!) : depths(indent, near)) + line.slice(indent.length);
  };
  return {
    old: (i) => reindent(old[i]!, i, i, oldStrings.has(i) ? stringDepths : codeDepths),
    fresh: (i, near) =>
      atFileDepth || indentOf(fresh[i]!) === trueIndent
        ? fresh[i]!
        : reindent(fresh[i]!, i, near, freshStrings.has(i) ? stringDepths : codeDepths),
    ambiguous: elsewhere && source.language.indentMatters === true,
  };
}
