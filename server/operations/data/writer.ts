// What a data format must provide to be edited by key.
import type { DataNode } from '../../syntax/data/node.ts';
import type { Segment } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import type { Change } from '../../text/changes.ts';
import type { DataDraft, Entries, EntryChanges, NodeRules } from './draft.ts';
import type { NewValue } from './values.ts';

/** A row of the table in `formats.ts`. Each `read` function gives nothing for text that it cannot parse. */
export interface FormatRules extends NodeRules {
  readonly hasNull: boolean;
  /** Set where every value is text: the depth of the deepest key. INI's is 2, a section's key. */
  readonly textDepth?: number;
  /** What follows a value on its line is a comment to some readers, and part of the value to others. */
  readonly guessesComments?: boolean;
  /** Why a key or a text cannot be written. */
  whyUnfit?(shape: NewValue): string | undefined;
  /** A file may hold several documents, with `---` between them. */
  readonly hasStreams?: boolean;
  /** The text that `from` takes includes the line comment after the value. */
  readonly carriesComment?: boolean;
  /** The keys that the parts of a new dotted name make below `parent`, where the format has its own rule. */
  groupKeys?(parent: DataNode, parts: readonly string[]): string[];
  /** `unit` is one level of the file's indentation. */
  writer(draft: DataDraft, text: string, unit: string): Writer;
  /** `newText` as one value. It may repeat the key or dash of `old`, the value that it replaces. */
  readValue(tree: DataTree, newText: string, old?: DataNode): NewValue | undefined;
  /** `newText` as new entries of `parent`, with their keys or dashes. */
  readEntries(tree: DataTree, newText: string, parent: DataNode): Entries | undefined;
  /** Text that `from` took, where it needs more than `readValue`. */
  readCarried?(tree: DataTree, carried: Carried): NewValue | undefined;
  /** `newText` in place of a node that `isSpread`. */
  readSpread?(tree: DataTree, newText: string, old: DataNode): NewValue;
}

export interface Carried {
  readonly text: string;
  /** The key path that it came from, if `from` named one. */
  readonly origin: readonly Segment[] | undefined;
  /** It is moved, and not copied. */
  readonly moves: boolean;
}

export interface Splice extends Change {
  /** Goes after whatever else is inserted at its offset, as a TOML table must. */
  readonly late?: boolean;
}

/** Turns a draft into text changes. It works on a text that ends in a newline; its removals may overlap. */
export interface Writer {
  replace(node: DataNode, shape: NewValue): Splice[];
  /** A whole document, in a format whose files may hold several. */
  spellDocument?(shape: NewValue): string;
  /** A key as it is written in place of `old`. */
  spellKey(name: string, old: string): string;
  changeEntries(parent: DataNode, entryChanges: EntryChanges): Splice[];
}
