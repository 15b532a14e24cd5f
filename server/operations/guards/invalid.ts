// Statements that a grammar accepts and the language does not, such as `export default const`.
import { matchEnd } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Problem } from '../../syntax/items.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import type { ChangeSet } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { changedLines } from './regions.ts';

export function addedInvalidStatements(before: Source, after: Source, changes: ChangeSet): Problem[] {
  const invalid = outlineRulesOf(after)?.invalid;
  if (!invalid) return [];
  const foundIn = (source: Source, span: Span): Problem[] =>
    [...source.text.slice(span.from, span.to).matchAll(/(?:^|;)[ \t]*(?=\w)/gm)].flatMap(
      ({ index, 0: lead }) => {
        const from = span.from + index + lead.length;
        const to = matchEnd(invalid, source.text, from);
        const lexeme = to && readSource(source).at(from);
        const isCode = lexeme && lexeme.kind === 'word' && !lexeme.prose;
        return isCode
          ? [{ from, to, message: `No statement starts with "${source.text.slice(from, to)}"` }]
          : [];
      },
    );
  return changedLines(before, changes).flatMap((region) => {
    const found = foundIn(after, region.new);
    return found.length > 0 && found.length > foundIn(before, region.old).length ? found : [];
  });
}
