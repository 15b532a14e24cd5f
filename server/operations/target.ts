// What every kind of target provides. Operations are pure: they read a source and return changes.
import type { Message } from '../protocol/message.ts';
import type { Role, Tier } from '../protocol/results.ts';
import type { Edit } from '../protocol/targets.ts';
import type { Region } from '../syntax/embedded/regions.ts';
import type { Source } from '../syntax/source.ts';
import type { ChangeSet } from '../text/changes.ts';
import type { Span } from '../text/lines.ts';
import type { PassedOver } from './passed-over.ts';
import type { Refusal } from './refusal.ts';

/** One change of a patch. */
export interface Hunk {
  /** Whole lines, each with its newline. */
  readonly oldText: string;
  readonly newText: string;
  /** The text of its `@@` lines, outermost first. */
  readonly anchors?: readonly string[];
  /** The line that a unified diff says it starts at. */
  readonly line?: number;
  /** What follows its numbers: a hint at the declaration that it is in. */
  readonly heading?: string;
  /** Its texts if the context was written without its mark, so that the first space is indentation. */
  readonly unmarked?: { readonly oldText: string; readonly newText: string };
  /** It must reach the end of the file. */
  readonly atEnd?: boolean;
  /** Set when it adds the file's final newline, or takes it away. */
  readonly finalNewline?: boolean;
  /** Its new text is marked as having no final newline. */
  readonly unended?: boolean;
  /** Its texts with their own line endings and BOM, when the diff is to be taken byte for byte. */
  readonly spelt?: { readonly oldText: string; readonly newText: string };
  /** A SEARCH/REPLACE block: it may quote part of a line, and its order tells nothing. */
  readonly block?: boolean;
}

/** An edit as operations see it: its texts have `\n` endings, and a patch has been cut into hunks. */
export interface Step extends Edit {
  /** For a read: a key path must be whole. */
  readonly values?: boolean;
  readonly hunk?: Hunk;
  /** A step that only sets the file's mode. */
  readonly executable?: boolean;
  /** The file that a diff means if there is none at `path`: the same name without its first folder. */
  readonly unprefixed?: string;
  /** What a diff that deletes the file says is in it. */
  readonly removed?: string;
  /** `newText` was taken from a document by `from`, so `…` and `$1` in it are text. */
  readonly carried?: boolean;
  readonly force?: boolean;
}

/** Plain data: it holds no tree-sitter node. Its span is what `read` gives and `within` searches. */
export interface Match extends Span {
  readonly tier?: Tier;
  readonly captures?: readonly string[];
  readonly role?: Role;
  readonly certain?: boolean;
  /** Names this match among others, in place of its enclosing symbol. */
  readonly label?: string;
  /** What `within` searches, when that is more than the match: a section with its heading. */
  readonly extent?: Span;
  /** What it reads as, where the file spells it with escapes: the code of a notebook. */
  readonly code?: string;
  /** Set when it lies in a language inside the file: the match as it was found there. */
  readonly inner?: { readonly region: Region; readonly match: Match };
}

/** A span of a change's new text that stands for a span of the document: a capture, or a match's replacement. */
export interface Piece extends Span {
  readonly role: 'capture' | 'replacement';
  readonly origin: Span;
  /** A repair has put it in parentheses. */
  readonly grouped?: boolean;
}

/** What an edit does to one match. */
export interface Plan {
  /** They need not be minimal: retyped lines and characters are cut out before anything is written. */
  readonly changes: ChangeSet;
  /** The text that no other edit of the transaction may change. By default, what `changes` replace. */
  readonly claim?: Span;
  /** For the shape check: what the text of the plan's one change is made of. */
  readonly pieces?: readonly Piece[];
  /** The placeholder guard has seen its text, which `changes` spell with escapes. */
  readonly guarded?: boolean;
  /** Short sentences. */
  readonly notes?: readonly Message[];
}

export interface Selection<M extends Match = Match> {
  readonly match: M;
  readonly step: Step;
}

/** A regular expression's match: its span, then its numbered and named groups. */
export interface RegexHit extends Span {
  readonly groups: readonly (string | undefined)[];
  readonly named?: Readonly<Record<string, string | undefined>>;
}

export interface Search {
  /** Only matches inside this span count: the whole text, or a match of `within`. */
  readonly scope: Span;
  /** For a hunk: the match of the hunk before it in the same file, if that was found. */
  readonly previous?: Match;
  /** Where `find` counts the near matches that it leaves out. */
  readonly passedOver?: PassedOver;
  /** For a pattern that is a call: the caller knows what is called, so any qualifier may stand before the name. */
  readonly anyCallee?: boolean;
  /** Runs a regular expression where it cannot stall other clients. */
  runRegex(regex: RegExp, text: string): Promise<RegexHit[]>;
}

export interface TargetKind<M extends Match = Match> {
  /** The fields of an edit that this kind acts on, besides its target. Any other is refused by name. */
  readonly actions: readonly (keyof Edit)[];
  /** Every match in order, overlapping ones too. `occurrence`, `all`, `count` and `within` are the caller's job. */
  find(source: Source, step: Step, search: Search): M[] | Refusal | Promise<M[] | Refusal>;
  /** Says why `find` found nothing, and what was probably meant. */
  explain(source: Source, step: Step, search: Search): Refusal;
  /**
   * One outcome for each selection. All of a transaction's selections of this kind in one document come together,
   * so that edits to one row or one object can share their commas and padding.
   */
  change(source: Source, selections: readonly Selection<M>[]): (Plan | Refusal)[];
  /** Makes a match of an accepted candidate that `find` does not find. */
  adopt?(source: Source, step: Step, candidate: Span): M | Refusal | undefined;
  /** What `read` gives besides the text. */
  read?(source: Source, match: M): { columns?: string[]; rows?: Record<string, string>[]; value?: unknown };
  /** What `read` says of the text that a match leaves out. */
  readingNotes?(source: Source, match: M): Message[];
  /** What `from` carries, when that is more than the match: a symbol with its doc comment. */
  carry?(source: Source, match: M, destination: Step): Span | Refusal;
  /** What `from` carries, when that is not the text of the file: a notebook cell's code, a table cell's value. */
  carriedText?(source: Source, match: M, destination: Step): string | undefined;
  /** True when this kind deals with the edit's `from` and `move` itself, as for a table's column. */
  movesItself?(step: Step): boolean;
  /** What the edit would overwrite unseen, when that is less than the match's text: the cells being set. */
  overwrites?(source: Source, selection: Selection<M>): string;
  /** Words that any text with a match must hold, so that a search can skip other files unparsed. */
  requires?(step: Step): readonly string[];
}

/** `change` for a kind whose selections have nothing to do with one another. */
export function each<M extends Match>(
  change: (source: Source, match: M, step: Step) => Plan | Refusal,
): TargetKind<M>['change'] {
  return (source, selections) => selections.map(({ match, step }) => change(source, match, step));
}
