// The files of a transaction, as it has changed them so far. Nothing here is written yet.
import fs from 'node:fs';
import type { Permissions } from '../../disk/durable.ts';
import type { EarlyWrite } from '../../disk/early-write.ts';
import { linkOf, lstatOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import { aside, field, render, say, type Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { compose, type ChangeSet } from '../../text/changes.ts';
import { Content } from '../../text/content.ts';
import type { Span } from '../../text/lines.ts';
import type { Hunks } from '../../text/unified.ts';
import type { Client, FileRef } from '../access.ts';
import { edited, type Document } from '../document.ts';
import type { State } from '../documents/store.ts';
import type { Parts } from '../parts.ts';

/** What a draft holds at its path. It is replaced as a whole. */
export interface Contents {
  /** Undefined once the file is deleted or moved away. */
  readonly document?: Document;
  /** The version that `changes` start from: this file's, or that of the file that moved here. A new file has none. */
  readonly base?: Document;
  readonly changes: ChangeSet;
  readonly movedFrom?: Draft;
  /** For a file that is new at this path, or whose mode changes. */
  readonly permissions?: Permissions;
}

/** The text that one match's plan changed, in the draft's `base`. */
export interface PlannedMatch extends Span {
  readonly edit: number;
  /** Its notes, as one text. */
  readonly notes: string;
}

export class Draft {
  /** Empty once a later round has changed the text again. */
  matches: readonly PlannedMatch[] = [];
  /** How many matches the transaction's globs have in this file. */
  globMatches = 0;
  /** Whether the person is taking an agent's changes out of it. */
  isRevert = false;
  /** Its new bytes, if they went to the disk while the guards ran. */
  early: EarlyWrite | undefined;
  private contents: Contents;
  /** By their text, so that each is given once. */
  private readonly noted = new Map<string, Message>();
  private touchedBy: { readonly edit?: number } | undefined;
  private missedDiff: Hunks | undefined;

  constructor(
    readonly place: FileRef,
    readonly before: State,
  ) {
    this.contents = { document: before.document, base: before.document, changes: [] };
  }

  get document(): Document | undefined {
    return this.contents.document;
  }

  get base(): Document | undefined {
    return this.contents.base;
  }

  get changes(): ChangeSet {
    return this.contents.changes;
  }

  get movedFrom(): Draft | undefined {
    return this.contents.movedFrom;
  }

  get permissions(): Permissions | undefined {
    return this.contents.permissions;
  }

  get notes(): Message[] {
    return [...this.noted.values()];
  }

  /** What others changed since the client last saw the file. */
  get missed(): Hunks | undefined {
    return this.missedDiff;
  }

  /** False while the transaction has only read the file, as it does the `from` of a copy. */
  get isTouched(): boolean {
    return this.touchedBy !== undefined;
  }

  /** The last of the request's edits that touched the file. An undo has none. */
  get lastEdit(): number | undefined {
    return this.touchedBy?.edit;
  }

  get isChanged(): boolean {
    return this.document?.content.version !== this.before.document?.content.version || this.changesMode;
  }

  /** Whether the file stays where it is, with another mode. */
  get changesMode(): boolean {
    const { permissions, movedFrom, before } = this;
    return !!permissions && !!before.stats && !movedFrom && permissions.mode !== before.stats.mode;
  }

  /** Whether an edit that names this version was made for the file as the transaction found it or has left it. */
  hasVersion(version: string): boolean {
    return [this.before.document, this.base, this.document].some((each) => each?.content.version === version);
  }

  /** Makes the file part of the transaction and of its answer, even if its bytes end up the same. */
  touch(edit?: number): void {
    this.touchedBy = { edit };
  }

  note(...notes: readonly Message[]): void {
    for (const note of notes) this.noted.set(render(note), note);
  }

  /** Only the first call works the difference out. */
  noteMissed(difference: () => Hunks): void {
    this.missedDiff ??= difference();
  }

  /** The same bytes, read in another encoding. That can be done only before any change. */
  decodeAs(document: Document): void {
    if (this.changes.length > 0 || this.base !== this.document) return;
    this.contents = { ...this.contents, document, base: document };
  }

  /** Applies changes to the text, unless the file's encoding cannot hold them. */
  change(changes: ChangeSet, tried?: Source): Refusal | undefined {
    const result = edited(this.document!, changes, tried);
    if (result instanceof Refusal) return result;
    const { document } = result;
    const { guessed, codec } = document.content.conventions;
    if (guessed && result.changes.some(({ insert }) => /[^\0-\x7f]/.test(insert)))
      this.note(say`Written as ${codec.name}, a guess${aside(say`; ${field('encoding')} overrides it`)}.`);
    const all =
      this.changes.length > 0 ? compose(this.changes, result.changes, document.source.text) : result.changes;
    this.contents = { ...this.contents, document, changes: all };
    return undefined;
  }

  /** The same text in other bytes: with other line endings, or another BOM. */
  respell(content: Content): void {
    this.contents = { ...this.contents, document: { ...this.document!, content } };
  }

  permit(permissions: Permissions): void {
    this.contents = { ...this.contents, permissions };
  }

  /** Puts a new file here. */
  create(document: Document): void {
    this.contents = { document, changes: [] };
  }

  /** Puts here a file that has a past: one that is moved, or that an undo brings back. */
  receive(contents: Contents): void {
    this.contents = contents;
  }

  /** Leaves no file here. Its notes go too. */
  remove(): void {
    this.contents = { changes: [] };
    this.noted.clear();
  }
}

export class Drafts {
  private readonly byFile = new Map<string, Draft>();
  private readonly byInode = new Map<string, Draft>();
  private readonly began = performance.now();

  constructor(
    private readonly parts: Pick<Parts, 'documents' | 'grammars'>,
    private readonly client: Client,
    private readonly dryRun: boolean,
  ) {}

  /** In the order that they were first named. */
  get touched(): Draft[] {
    return [...this.byFile.values()].filter((draft) => draft.isTouched);
  }

  async of(place: FileRef): Promise<Draft | Refusal> {
    // A link that the transaction has deleted or moved leads nowhere any more.
    const entry = place.entry === place.real ? undefined : this.byFile.get(place.entry);
    if (entry?.isTouched) return entry;
    if (!this.byFile.has(place.real)) {
      // Files share their folders' settings, which one plan reads once.
      const state = await this.parts.documents.load(place.real, 'use', performance.now() - this.began);
      if (state instanceof Refusal) return state.with({ path: place.path });
      this.byFile.set(place.real, new Draft(place, state));
    }
    return this.byFile.get(place.real)!;
  }

  /** Hard links to one file are one text, so edits inside them share a draft. */
  async ofText(place: FileRef): Promise<Draft | Refusal> {
    const draft = await this.of(place);
    const stats = draft instanceof Refusal ? undefined : draft.before.stats;
    if (draft instanceof Refusal || !stats || stats.nlink < 2 || draft.isTouched) return draft;
    // On Windows, an inode number does not fit a double.
    const { dev, ino } = fs.statSync(place.real, { bigint: true });
    const inode = `${dev} ${ino}`;
    if (!this.byInode.has(inode)) this.byInode.set(inode, draft);
    return this.byInode.get(inode)!;
  }

  /** The folder's entry itself: for a link, the link and not the file that it leads to. */
  async ofEntry({ path, entry }: FileRef): Promise<Draft | Refusal> {
    const place = { path, real: entry, entry };
    const stats = this.byFile.has(entry) ? undefined : lstatOf(entry);
    if (!stats?.isSymbolicLink()) return this.of(place);
    const document = await linkDocument(this.parts, linkOf(entry));
    this.byFile.set(entry, new Draft(place, { document, disk: document, stats }));
    return this.byFile.get(entry)!;
  }

  /** Why a file that the transaction changes cannot be written, if it cannot. */
  refuseWrite(draft: Draft): Refusal | undefined {
    const { place, before } = draft;
    const { path } = place;
    const forbidden = this.client.refuseWrite(place, this.dryRun);
    if (forbidden) return forbidden;
    if (before.stats?.isFile() && !isWritable(place.real, before.stats.mode))
      return new Refusal('read-only', 'The file is read-only.', {
        path,
        advice: 'If it is meant to change, make it writable first.',
      });
    const advice = 'Ask the person to save or revert it, then send the edit again.';
    if (before.conflict) return new Refusal('editor-conflict', before.conflict, { path, advice });
    if (before.unsaved && (!draft.document || draft.movedFrom || draft.changesMode)) {
      return new Refusal(
        'editor-conflict',
        `${before.unsaved.editor.name} holds unsaved text for the file, which this would lose.`,
        { path, advice },
      );
    }
    return before.owner?.report?.readOnly
      ? new Refusal('read-only', `The buffer in ${before.owner.editor.name} is read-only.`, { path })
      : undefined;
  }
}

export async function linkDocument({ grammars }: Pick<Parts, 'grammars'>, target: Buffer): Promise<Document> {
  const content = Content.decode(target);
  return { content, source: await grammars.open('', content.text), link: true };
}

/** `access` lets root write any file, so for root the owner's write bit decides. */
function isWritable(path: string, mode: number): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return process.getuid?.() === 0 ? (mode & 0o200) !== 0 : true;
  } catch {
    // The commit finds that a file has gone since it was read, and has the edit planned again.
    return !lstatOf(path);
  }
}
