import type { ChangeSet } from '../text/changes.ts';
import { dataTree } from './data/tree.ts';
import type { Source } from './source.ts';

/**
 * The source after an edit, in the dialect that it had before. Whether a JSON file may have comments is inherited
 * from its earlier tree, so that tree must exist: otherwise an edit that adds the first comment would excuse itself.
 */
export function editedInDialect(source: Source, changes: ChangeSet, text: string): Source {
  if (source.language.format === 'json') dataTree(source);
  return source.edited(changes, text);
}
