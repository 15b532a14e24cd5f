// What the store tells its listeners.
import type { ChangeSet } from '../../text/changes.ts';
import type { Document } from '../document.ts';

export interface DocumentChange {
  readonly real: string;
  /** A move is two changes: the old path is `deleted`, and the new one has `movedFrom`. */
  readonly kind: 'created' | 'changed' | 'deleted';
  /** `null` when the path no longer holds a file that stet can read. */
  readonly version: string | null;
  /** Unset for a new file, and for one that was not loaded when it changed. */
  readonly before?: Document;
  /** Unset for a deleted file. It may be unset where `before` is unknown: load the file for its text. */
  readonly after?: Document;
  /** The client or editor that made it. Unset when the change was found on the disk. */
  readonly author?: string;
  readonly transaction?: string;
  /** From the text of `before` to that of `after`, where a transaction knows them. */
  readonly changes?: ChangeSet;
  /** The real path that a transaction moved the file from. A move by another program has none. */
  readonly movedFrom?: string;
}

export type ChangeListener = (change: DocumentChange) => void;

/** A change whose two sides are both known, so that an unset side means that there is no file. */
export type Replacement = Omit<DocumentChange, 'kind' | 'version'>;

export function changeOf(replacement: Replacement): DocumentChange {
  const { before, after } = replacement;
  if (!after) return { ...replacement, kind: 'deleted', version: null };
  return { ...replacement, kind: before ? 'changed' : 'created', version: after.content.version };
}
