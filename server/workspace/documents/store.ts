// The loaded documents. Each is checked against its file whenever it is asked for, and every change
// that this finds, from any source, is announced once.
import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { EditorConfigs } from '../../disk/editorconfig.ts';
import { bytesOf, holds, stampOf, statOf } from '../../disk/files.ts';
import type { Watcher } from '../../disk/watcher.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Grammars } from '../../syntax/grammars.ts';
import type { Source } from '../../syntax/source.ts';
import type { ChangeSet } from '../../text/changes.ts';
import { codecNamed } from '../../text/codecs.ts';
import { Content } from '../../text/content.ts';
import { limits } from '../../text/limits.ts';
import { shownPath } from '../access.ts';
import type { Buffers, Ownership } from '../editors/buffers.ts';
import { withContent, type Document } from './document.ts';

/** What the loaded documents may take, by estimate, before the least recently used are dropped. */
const MEMORY_BUDGET = 64 * 1024 * 1024;
/** How many characters of text keep their trees. A tree takes some fifty bytes for each. */
const TREE_BUDGET = 1_500_000;
/** So many of the newest trees that belong to no document are kept while a transaction runs. */
const DRAFT_TREES = 16;
/** A search trusts what it learnt of a folder's `.editorconfig` for this long. */
const SETTINGS_MS = 1000;

export interface State extends Ownership {
  /** What a request sees: the unsaved buffer, or else the disk. Nothing when there is no such file. */
  readonly document: Document | undefined;
  readonly disk: Document | undefined;
  readonly stats: Stats | undefined;
  /** The owner's buffer as it was when `document` was made from it. */
  readonly synced?: { raw: string; version: number };
}

export interface Announcement {
  readonly real: string;
  readonly before: Document | undefined;
  readonly after: Document | undefined;
  /** Unset when the change was found on the disk. */
  readonly author?: string;
  readonly transaction?: string;
  readonly changes?: ChangeSet;
  /** The real path that a transaction moved the file from. */
  readonly movedFrom?: string;
}

interface Slot {
  state: State;
  /** An empty document in the file's language. */
  readonly empty: Document;
  stamp: string | undefined;
  /** The settings that `state.disk` was decoded under. */
  settings: string | undefined;
  cost: number;
}

interface Parts {
  readonly root: string;
  readonly grammars: Grammars;
  readonly buffers: Buffers;
  readonly watcher: Watcher;
  readonly settings: EditorConfigs;
  announce(change: Announcement): void;
  opened(real: string, state: State): void;
}

const NOTHING = Content.decode(Buffer.alloc(0));

export class Documents {
  /** Documents that someone asked for by name, and are watched. Least recently used first. */
  private readonly used = new Map<string, Slot>();
  /** Documents that only a search has read. They are the first to go. */
  private readonly scanned = new Map<string, Slot>();
  /** Files that an editor is applying an edit to. They stand still until that is settled. */
  private readonly frozen = new Set<string>();
  /** The version that an editor's late answer may yet give each of these files. */
  private readonly expected = new Map<string, string>();
  private readonly current = new WeakSet<Source>();
  private cost = 0;
  private planning = 0;

  constructor(private readonly parts: Parts) {}

  get size(): number {
    return this.used.size + this.scanned.size;
  }

  has(real: string): boolean {
    return this.used.has(real) || this.scanned.has(real);
  }

  watched(): string[] {
    return [...this.used.keys()];
  }

  /** A file as it is at this moment. `scanning` loads it without watching it. */
  async load(real: string, scanning = false): Promise<State | Refusal> {
    let slot = this.used.get(real) ?? this.scanned.get(real);
    let fresh = false;
    if (!slot) {
      const made = await this.open(real, scanning);
      if (made instanceof Refusal) return made;
      slot = this.used.get(real) ?? this.scanned.get(real) ?? made;
      if (slot === made) this.parts.opened(real, made.state);
      fresh = slot === made && scanning && this.parts.buffers.of(real).length === 0;
    }
    this.keep(real, slot, scanning);
    return fresh ? this.settle(slot, slot.state) : this.check(real, slot, scanning);
  }

  /** Checks a loaded document, so that any change is announced. `author` is who caused it, if known. */
  refresh(real: string, author?: string): State | Refusal | undefined {
    const slot = this.used.get(real) ?? this.scanned.get(real);
    return slot && this.check(real, slot, false, author);
  }

  /** Drops a document whose path no longer holds a file that can be read, and says whether it had one. */
  forget(real: string): boolean {
    const slot = this.used.get(real) ?? this.scanned.get(real);
    if (!slot || this.frozen.has(real) || this.parts.buffers.of(real).length > 0) return false;
    this.drop(real, slot);
    return slot.state.document !== undefined;
  }

  /** Takes in what a transaction made of a file. `disk` says that the file holds it now, and not only a buffer. */
  install(change: Announcement, disk: boolean): void {
    const { real, before, after } = change;
    const slot = this.used.get(real) ?? this.scanned.get(real);
    if (slot && after?.link) this.drop(real, slot);
    else if (slot) {
      if (after?.content.conventions.codec !== before?.content.conventions.codec || !before)
        slot.settings = undefined;
      slot.stamp = undefined;
      this.settle(slot, { ...slot.state, document: after, disk: disk ? after : slot.state.disk });
    }
    this.parts.announce(change);
  }

  /** Keeps these files as they are until the function that this gives is called. */
  freeze(reals: readonly string[]): () => void {
    for (const real of reals) this.frozen.add(real);
    return () => reals.forEach((real) => this.frozen.delete(real));
  }

  /** Leaves these versions for their transaction to announce, until the function that this gives is called. */
  expect(versions: readonly (readonly [real: string, version: string])[]): () => void {
    for (const [real, version] of versions) this.expected.set(real, version);
    return () => {
      for (const [real, version] of versions)
        if (this.expected.get(real) === version) this.expected.delete(real);
    };
  }

  /** Runs a transaction. The trees of its drafts are no document's yet, and are spared meanwhile. */
  async sparingDrafts<T>(task: () => Promise<T>): Promise<T> {
    this.planning++;
    try {
      return await task();
    } finally {
      this.planning--;
    }
  }

  /** Frees the trees of past versions, and the oldest trees and documents over the budgets. */
  sweep(): void {
    let characters = 0;
    let drafts = this.planning > 0 ? DRAFT_TREES : 0;
    for (const source of [...this.parts.grammars.withTrees].reverse()) {
      if (!this.current.has(source)) {
        if (drafts-- <= 0) source.release();
      } else if (characters > 0 && characters + source.text.length > TREE_BUDGET) source.release();
      else characters += Math.min(source.text.length, TREE_BUDGET / 2) + 1;
    }
    for (const slots of [this.scanned, this.used]) {
      for (const [real, slot] of slots) {
        if (this.cost <= MEMORY_BUDGET || this.size === 1) return;
        if (!this.frozen.has(real) && this.parts.buffers.of(real).length === 0) this.drop(real, slot);
      }
    }
  }

  private drop(real: string, slot: Slot): void {
    this.scanned.delete(real);
    if (this.used.delete(real)) this.parts.watcher.release(dirname(real));
    slot.state.document?.source.release();
    this.cost -= slot.cost;
  }

  private async open(real: string, scanning: boolean): Promise<Slot | Refusal> {
    const read = this.read(real, undefined, scanning);
    if (read instanceof Refusal) return read;
    const { content, stats, stamp, settings } = read;
    const source = await this.parts.grammars.open(shownPath(this.parts.root, real), content?.text ?? '');
    const disk = content && { content, source };
    return {
      state: { document: disk, disk, stats },
      empty: { content: NOTHING, source: source.withText('') },
      stamp,
      settings,
      cost: 0,
    };
  }

  private keep(real: string, slot: Slot, scanning: boolean): void {
    const watched = this.used.has(real);
    if (scanning && watched) return;
    this.scanned.delete(real);
    this.used.delete(real);
    (scanning ? this.scanned : this.used).set(real, slot);
    if (!scanning && !watched) this.parts.watcher.hold(dirname(real));
  }

  private check(real: string, slot: Slot, scanning: boolean, author?: string): State | Refusal {
    if (this.frozen.has(real)) return slot.state;
    const read = this.read(real, slot, scanning);
    if (read instanceof Refusal) return read;
    const { content, stats } = read;
    const { document: before, disk: held } = slot.state;
    const disk = content && (content === held?.content ? held : withContent(before ?? slot.empty, content));
    const ownership = this.parts.buffers.ownership(real, disk);
    const after = ownership.unsaved?.document(disk, slot.empty) ?? disk;
    if (this.expected.has(real) && this.expected.get(real) === after?.content.version) return slot.state;
    [slot.stamp, slot.settings] = [read.stamp, read.settings];
    const synced = ownership.owner && { raw: ownership.owner.raw, version: ownership.owner.version };
    this.settle(slot, { ...ownership, document: after, disk, stats, synced });
    if (after !== before && after?.content.version !== before?.content.version) {
      this.parts.announce({
        real,
        before,
        after,
        author: ownership.unsaved?.editor.name ?? (disk === held ? author : undefined),
      });
    }
    return slot.state;
  }

  private settle(slot: Slot, state: State): State {
    if (slot.state.document) this.current.delete(slot.state.document.source);
    if (state.document) this.current.add(state.document.source);
    const cost = 4096 + 3 * (state.document?.content.bytes.length ?? 0);
    this.cost += cost - slot.cost;
    [slot.state, slot.cost] = [state, cost];
    return state;
  }

  private read(
    real: string,
    slot: Slot | undefined,
    scanning: boolean,
  ): { content?: Content; stats?: Stats; stamp?: string; settings?: string } | Refusal {
    const stats = statOf(real);
    if (!stats) return {};
    if (!stats.isFile())
      return new Refusal(
        'no-such-file',
        `The path names ${stats.isDirectory() ? 'a folder' : 'a device, pipe or socket'}, not a file.`,
      );
    if (stats.size > limits.fileBytes)
      return new Refusal(
        'too-large',
        `The file has ${stats.size} bytes, and the limit is ${limits.fileBytes}.`,
      );
    const { charset, ending } = this.parts.settings.settingsFor(real, scanning ? SETTINGS_MS : 0);
    const [stamp, settings] = [stampOf(stats), `${charset} ${ending}`];
    const held = slot?.state.disk?.content;
    const reusable = held && slot.settings === settings;
    if (reusable && ((stamp && stamp === slot.stamp) || holds(real, held.bytes)))
      return { content: held, stats, stamp, settings };
    const bytes = bytesOf(real);
    if (!bytes) return {};
    const earlier = held?.conventions.guessed ? held.conventions.codec : undefined;
    return {
      content: Content.decode(bytes, { given: charset ? codecNamed(charset) : undefined, earlier, ending }),
      stats,
      stamp,
      settings,
    };
  }
}
