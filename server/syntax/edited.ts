import type { ChangeSet } from '../text/changes.ts';
import { dataTree } from './data/tree.ts';
import type { Source } from './source.ts';

/**
 * The source after an edit. JSON that had no comments stays strict, or an edit that adds the first would excuse
 * itself. A tree inherits that from the one before, so the earlier tree must exist.
 */
export function editedKeepingStrictness(source: Source, changes: ChangeSet, text: string): Source {
  if (source.language.format === 'json') dataTree(source);
  return source.edited(changes, text);
}
