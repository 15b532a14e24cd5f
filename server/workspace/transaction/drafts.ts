// The files of a transaction, as it has changed them so far. Nothing here is written yet.
import { accessSync, constants, statSync } from 'node:fs';
import type { Permissions } from '../../disk/durable.ts';
import { linkOf, lstatOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import { problems } from '../../syntax/structure.ts';
import { compose, type ChangeSet } from '../../text/changes.ts';
import { Content } from '../../text/content.ts';
import type { Client, FileRef } from '../access.ts';
import { edited, type Document } from '../documents/document.ts';
import type { State } from '../documents/store.ts';
import type { Workspace } from '../workspace.ts';

export class Draft {
  /** Nothing once the file is deleted or moved away. */
  document: Document | undefined;
  /** The version that `changes` start from: this file's, or that of the file that moved here. Nothing for a new file. */
  base: Document | undefined;
  changes: ChangeSet = [];
  movedFrom: Draft | undefined;
  /** For a file that is new at this path. */
  permissions: Permissions | undefined;
  /** The last edit that changed it. Unset while the transaction has only read it. */
  edit: number | undefined;
  readonly notes = new Set<string>();
  /** What others changed since the client last saw it. */
  missed: string | undefined;

  constructor(
    readonly place: FileRef,
    readonly before: State,
  ) {
    this.document = this.base = before.document;
  }

  get isChanged(): boolean {
    return this.document?.content.version !== this.before.document?.content.version;
  }

  /** The same bytes, read in another encoding. That can be done only before any change. */
  decodeAs(document: Document): void {
    if (this.changes.length === 0 && this.base === this.document) this.document = this.base = document;
  }

  change(changes: ChangeSet): Refusal | undefined {
    // Whether a JSON file allows comments is learnt from its old text, and handed on to the new.
    if (this.document!.source.language.format === 'json') problems(this.document!.source);
    const result = edited(this.document!, changes);
    if (result instanceof Refusal) return result;
    const { guessed, codec } = result.document.content.conventions;
    if (guessed && result.changes.some(({ insert }) => /[^\0-\x7f]/.test(insert)))
      this.notes.add(`Written as ${codec.name}, a guess; "encoding" overrides it.`);
    this.document = result.document;
    this.changes =
      this.changes.length > 0
        ? compose(this.changes, result.changes, result.document.source.text)
        : result.changes;
    return undefined;
  }

  /** Puts another file here, or none. */
  replace(document: Document | undefined, base?: Document, changes: ChangeSet = []): void {
    [this.document, this.base, this.changes, this.movedFrom, this.permissions] = [
      document,
      base,
      changes,
      undefined,
      undefined,
    ];
  }
}

export class Drafts {
  private readonly byFile = new Map<string, Draft>();
  private readonly byInode = new Map<string, Draft>();

  constructor(
    private readonly workspace: Workspace,
    private readonly client: Client,
    private readonly dryRun: boolean,
  ) {}

  /** Those that an edit was aimed at, in the order they were first named. */
  get touched(): Draft[] {
    return [...this.byFile.values()].filter((draft) => draft.edit !== undefined);
  }

  async of(place: FileRef): Promise<Draft | Refusal> {
    // A link that the transaction has deleted or moved leads nowhere any more.
    const entry = place.entry === place.real ? undefined : this.byFile.get(place.entry);
    if (entry?.edit !== undefined) return entry;
    if (!this.byFile.has(place.real)) {
      const state = await this.workspace.documents.load(place.real);
      if (state instanceof Refusal) return state.with({ path: place.path });
      this.byFile.set(place.real, new Draft(place, state));
    }
    return this.byFile.get(place.real)!;
  }

  /** Hard links to one file are one text, so edits inside them share a draft. */
  async ofText(place: FileRef): Promise<Draft | Refusal> {
    const draft = await this.of(place);
    const stats = draft instanceof Refusal ? undefined : draft.before.stats;
    if (draft instanceof Refusal || !stats || stats.nlink < 2 || draft.edit !== undefined) return draft;
    // On Windows, a file's number does not fit a double.
    const { dev, ino } = statSync(place.real, { bigint: true });
    const inode = `${dev} ${ino}`;
    if (!this.byInode.has(inode)) this.byInode.set(inode, draft);
    return this.byInode.get(inode)!;
  }

  /** The folder's entry itself: for a link, the link and not the file that it leads to. */
  async ofEntry({ path, entry }: FileRef): Promise<Draft | Refusal> {
    const place = { path, real: entry, entry };
    const stats = this.byFile.has(entry) ? undefined : lstatOf(entry);
    if (!stats?.isSymbolicLink()) return this.of(place);
    const document = await linkDocument(this.workspace, linkOf(entry));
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
    if (before.unsaved && (!draft.document || draft.movedFrom)) {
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

export async function linkDocument({ grammars }: Workspace, target: Buffer): Promise<Document> {
  const content = Content.decode(target);
  return { content, source: await grammars.open('', content.text), link: true };
}

/** Root can write anything, so the mode is asked too. */
function isWritable(path: string, mode: number): boolean {
  try {
    accessSync(path, constants.W_OK);
    return process.getuid?.() === 0 ? (mode & 0o200) !== 0 : true;
  } catch {
    return false;
  }
}
