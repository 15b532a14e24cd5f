// What a grammar is given of a text. Whatever is not in its language is blanked, so every offset and line holds.
import { blanked, conflictsOf, showingOnly } from './conflicts/markers.ts';
import { injectionRulesOf, injectionsByRegex } from './injection-rules.ts';
import type { Source } from './source.ts';

/** Without their side of each merge conflict, a notebook's magics, and front matter. */
export function parsedText(source: Source): string {
  const { language, grammars } = source;
  const { real } = conflictsOf(source);
  const text = withoutMagics(source, real.length > 0 ? showingOnly(source.text, real, 'ours') : source.text);
  const foreign = injectionsByRegex(text, injectionRulesOf(language, grammars));
  return foreign.length > 0 ? blanked(text, foreign) : text;
}

/** A name stands in for each magic, which may be a block's only statement or an assignment's value. */
export function withoutMagics({ language: { magics } }: Source, text: string): string {
  return magics ? text.replace(magics, (magic) => `_${magic.slice(1).replace(/[^\n]/g, ' ')}`) : text;
}
