import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import type { Item, Problem } from '../items.ts';
import { itemsOf, problemsOf } from './structure.ts';
import { dataTree } from './tree.ts';

export interface FrontMatter {
  /** From the opening fence to the end of the closing one, without its newline. */
  readonly span: Span;
  readonly items: readonly Item[];
  readonly problems: readonly Problem[];
}

/** A Markdown file's YAML (`---`) or TOML (`+++`) front matter. */
export function frontMatter(source: Source): FrontMatter | undefined {
  if (source.language.format !== 'markdown') return undefined;
  const tree = dataTree(source);
  if (!tree.fenced?.to) return undefined;
  return { span: tree.fenced, items: itemsOf(tree), problems: problemsOf(tree) };
}
