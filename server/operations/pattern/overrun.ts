// `x = …` reads as one statement, but takes the rest of its block. The answer says so when that is dropped.
import { field, say } from '../../protocol/message.ts';
import { precedesStatement } from '../../syntax/keywords.ts';
import type { Span } from '../../text/lines.ts';
import { lineRange } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { indentAt } from '../indent/reindent.ts';
import type { PatternMatch } from './captures.ts';
import type { Filling } from './template.ts';

/** A note, or a refusal where the loss is plainly not meant. */
export function checkOverrun(filling: Filling, match: PatternMatch): Refusal | string | undefined {
  const { source, pattern, template } = filling;
  const last = pattern.parts.at(-1)!;
  if (!last.wild || last.opensLine) return undefined;
  const before = pattern.parts.at(-2)!.text;
  if (before === '}' || precedesStatement(source.language, before)) return undefined;
  if ([...template.slots.values()].includes(match.taken.length - 1)) return undefined;
  const { padded, code } = match.taken.at(-1)!;
  if (source.text.slice(padded.from, code.from).includes('\n') || !hasSeveralStatements(filling, code))
    return undefined;
  const lines = lineRange(source.lines.covering(match));
  if (indentAt(source, match.from) !== '' && !restates(filling))
    return `The trailing … ran to the end of the block, and took all of ${lines}.`;
  return new Refusal(
    'invalid-pattern',
    `A trailing … runs to the end of the block, so this edit would drop ${lines}.`,
    {
      advice: say`For one statement, end the pattern with what follows it, such as ";", or use ${field('oldText')}. For the whole block, add a line with … alone.`,
    },
  );
}

/** Whether `newText` is the same one statement with another ending: `x = 3` for `x = …`. */
function restates({ pattern, template }: Filling): boolean {
  return (
    !template.text.trim().includes('\n') &&
    pattern.parts.slice(0, -1).every(({ text, wild }, i) => wild || template.items[i]?.text === text)
  );
}

function hasSeveralStatements({ source, blocks }: Filling, code: Span): boolean {
  const depth = indentAt(source, code.from).length;
  let previous = '';
  for (let lexeme = blocks.next(code.from); lexeme && lexeme.from < code.to;) {
    if (previous === ';') return true;
    if (previous && blocks.opensLine(lexeme.from) && indentAt(source, lexeme.from).length <= depth)
      return true;
    previous = lexeme.text;
    lexeme = blocks.next(blocks.end(lexeme) ?? code.to);
  }
  return false;
}
