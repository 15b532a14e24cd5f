import { grammars } from './operate.ts';

/** Loads a language's tree-sitter grammar, and gives it. */
export async function grammarOf(language) {
  const source = await grammars.open(language.filenames?.[0] ?? `a${language.extensions[0]}`, '');
  const grammar = source.tree!.language;
  source.release();
  return grammar;
}
