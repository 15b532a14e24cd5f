// The loaded documents. Each is checked against its file whenever it is asked for. Every change, whoever
// made it, is announced once to the listeners. The store keeps itself within its memory budgets.
import type { Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { EditorConfigs } from '../../disk/editorconfig.ts';
import { isSystemError, statOf } from '../../disk/files.ts';
import type { Watcher } from '../../disk/watcher.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Grammars } from '../../syntax/grammars.ts';
import { Content } from '../../text/content.ts';
import { shownPath } from '../access.ts';
import type { Buffers, Ownership } from '../editors/buffers.ts';
import { LARGE_BYTES, letOthersIn } from '../../text/turns.ts';
import { indexInTurns, withContent, withContentInTurns, type Document } from '../document.ts';
import { Announcer } from './announcer.ts';
import type { ChangeListener, Replacement } from './change.ts';
import { contentInTurns, contentOf, isLarge, makeRoomFor, readFileOf, type Reading } from './reading.ts';
import { Trees } from './trees.ts';

export interface Budgets {
  /** The bytes that the loaded documents may take, by estimate, before the least recently used are evicted. */
  readonly memory: number;
  /** How many characters of text keep their trees. A tree takes some fifty bytes for each. */
  readonly trees: number;
}

const BUDGETS: Budgets = { memory: 64 * 1024 * 1024, trees: 1_500_000 };
/** No document counts for more of the memory, or each read of a small file would have a huge one loaded again. */
const LARGEST_SHARE = 0.75;
const LARGE_CHARACTERS = 100_000;
/** A search trusts what it learnt of a folder's `.editorconfig` for this long. */
const SCAN_SETTINGS_MS = 1000;

export interface State extends Ownership {
  /** What a request sees: the unsaved buffer, or else the disk. Nothing when there is no such file. */
  readonly document: Document | undefined;
  readonly disk: Document | undefined;
  readonly stats: Stats | undefined;
  /** The owner's buffer as it was when `document` was made from it. */
  readonly synced?: { raw: string; version: number };
}

/** `use` also watches the file's folder. `scan` is for a search: it watches nothing, and is evicted first. */
export type Purpose = 'use' | 'scan';

interface Slot {
  state: State;
  /** An empty document in the file's language. */
  readonly empty: Document;
  /** The file's metadata when it was last read. While that is unchanged, it is not read again. */
  stamp: string | undefined;
  /** The settings that `state.disk` was decoded under. */
  settings: string | undefined;
  cost: number;
  /** The last of the checks that are running in turns. */
  checking?: Promise<unknown>;
}

interface StoreParts {
  readonly root: string;
  readonly grammars: Grammars;
  readonly buffers: Buffers;
  readonly watcher: Watcher;
  readonly settings: EditorConfigs;
}

const NOTHING = Content.decode(Buffer.alloc(0));

export class Documents {
  /** For the change detector, which also announces files that are not loaded. Others use `onDidChange`. */
  readonly announcer: Announcer;
  /** Documents that someone asked for by name, and are watched. Least recently used first. */
  private readonly used = new Map<string, Slot>();
  /** Documents that only a search has read. They are the first to go. */
  private readonly scanned = new Map<string, Slot>();
  /** Files that an editor is applying an edit to. They are not checked until it has answered. */
  private readonly frozen = new Set<string>();
  /** The version that an editor's late answer may yet give each of these files. */
  private readonly expected = new Map<string, string>();
  private readonly trees: Trees;
  private cost = 0;
  /** How many transactions are running. */
  private transactions = 0;
  private nextSweep: NodeJS.Immediate | undefined;

  constructor(
    private readonly parts: StoreParts,
    private readonly budgets: Budgets = BUDGETS,
  ) {
    this.trees = new Trees(parts.grammars, budgets.trees);
    this.announcer = new Announcer(parts.watcher, (real) => this.recheck(real));
    this.onDidChange(() => this.sweepSoon());
  }

  /**
   * Calls `listener` with each change to a loaded document: by a transaction, in a buffer or on the disk.
   * To hear of the other files too, hold `watcher.holdAll()`. Gives the function that stops the listening.
   */
  onDidChange(listener: ChangeListener): () => void {
    return this.announcer.listen(listener);
  }

  get size(): number {
    return this.used.size + this.scanned.size;
  }

  has(real: string): boolean {
    return this.used.has(real) || this.scanned.has(real);
  }

  watched(): string[] {
    return [...this.used.keys()];
  }

  /** A file as it is at this moment, under settings that are at most `settingsMs` old. */
  async load(
    real: string,
    purpose: Purpose = 'use',
    settingsMs = purpose === 'scan' ? SCAN_SETTINGS_MS : 0,
  ): Promise<State | Refusal> {
    const scanning = purpose === 'scan';
    let slot = this.slotOf(real);
    let justRead = false;
    if (!slot) {
      const opened = await this.open(real, scanning, settingsMs);
      if (opened instanceof Refusal) return opened;
      // Another request may have loaded the file while this one waited for its grammar.
      slot = this.slotOf(real) ?? opened;
      justRead = slot === opened;
      if (justRead) this.announcer.noteLoad(real, slot.state.stats, slot.state.disk?.content.version ?? null);
    }
    this.markUsed(real, slot, scanning);
    // A transaction sweeps when it ends, so that it does not parse its own drafts twice.
    if (scanning || this.transactions === 0) this.sweepSoon();
    if (justRead && scanning && !this.hasBuffer(real)) return this.setState(slot, slot.state);
    if (!this.checksInTurns(real, slot)) return this.check(real, slot, settingsMs);
    return (await this.checkInTurns(real, slot, settingsMs)) ?? this.load(real, purpose, settingsMs);
  }

  /** Checks a loaded document, so that any change is announced. `author` is who caused it, if known. */
  refresh(real: string, author?: string): State | Refusal | undefined {
    const slot = this.slotOf(real);
    return slot && this.check(real, slot, 0, author);
  }

  /** As `refresh`, with other requests let in meanwhile if the file is large. */
  async refreshInTurns(real: string): Promise<State | Refusal | undefined> {
    const slot = this.slotOf(real);
    return slot && this.checksInTurns(real, slot) ? this.checkInTurns(real, slot, 0) : this.refresh(real);
  }

  /** Drops a document whose path no longer holds a file that can be read, and says whether it had one. */
  forget(real: string): boolean {
    const slot = this.slotOf(real);
    if (!slot || this.isPinned(real)) return false;
    this.drop(real, slot);
    return slot.state.document !== undefined;
  }

  /**
   * Stores and announces what a transaction made of a file. `disk` says that the file holds it now, and not only a
   * buffer. Otherwise the file holds `parted`, if it got the edit without the buffer's typing.
   */
  install(change: Replacement, disk: boolean, parted?: Document): void {
    const { real, before, after } = change;
    const slot = this.slotOf(real);
    if (slot && after?.link) this.drop(real, slot);
    else if (slot) {
      if (after?.content.conventions.codec !== before?.content.conventions.codec || !before)
        slot.settings = undefined;
      slot.stamp = undefined;
      this.setState(slot, {
        ...slot.state,
        document: after,
        disk: disk ? after : (parted ?? slot.state.disk),
      });
    }
    this.announcer.announce(change);
  }

  /** Keeps these files as they are until the function that this gives is called. */
  freeze(reals: readonly string[]): () => void {
    for (const real of reals) this.frozen.add(real);
    return () => reals.forEach((real) => this.frozen.delete(real));
  }

  /**
   * Ignores these versions if a check finds them, until the function that this gives is called. An editor that
   * answers late shows the edit first, and it must be announced as its transaction's and not as typing.
   */
  expect(versions: readonly (readonly [real: string, version: string])[]): () => void {
    for (const [real, version] of versions) this.expected.set(real, version);
    return () => {
      for (const [real, version] of versions)
        if (this.expected.get(real) === version) this.expected.delete(real);
    };
  }

  /** Runs a transaction. The trees of its drafts are no document's yet, and are spared meanwhile. */
  async sparingDrafts<T>(transaction: () => Promise<T>): Promise<T> {
    this.transactions++;
    try {
      return await transaction();
    } finally {
      this.transactions--;
      this.sweepSoon();
    }
  }

  get isInTransaction(): boolean {
    return this.transactions > 0;
  }

  /** Forgets what was parsed of the large documents, which can be parsed again. */
  dropLargeAnalyses(): void {
    for (const { state } of [...this.used.values(), ...this.scanned.values()])
      for (const document of [state.document, state.disk])
        if (document && document.source.text.length > LARGE_CHARACTERS) document.source.dropAnalyses();
  }

  close(): void {
    clearImmediate(this.nextSweep);
    this.announcer.close();
    this.trees.freeAll();
  }

  private slotOf(real: string): Slot | undefined {
    return this.used.get(real) ?? this.scanned.get(real);
  }

  private hasBuffer(real: string): boolean {
    return this.parts.buffers.of(real).length > 0;
  }

  private isPinned(real: string): boolean {
    return this.frozen.has(real) || this.hasBuffer(real);
  }

  /** A refresh that no request waits for, so an I/O error has nobody to go to. */
  private recheck(real: string): void {
    try {
      this.refresh(real);
    } catch (error) {
      if (!isSystemError(error)) console.error(error);
    }
  }

  /** Sweeps on the next turn of the event loop, when the caller is done with its trees or has paused. */
  private sweepSoon(): void {
    this.nextSweep ??= setImmediate(() => {
      this.nextSweep = undefined;
      this.trees.sweep(this.transactions > 0);
      this.evict();
    });
  }

  private evict(): void {
    for (const slots of [this.scanned, this.used]) {
      for (const [real, slot] of slots) {
        if (this.cost <= this.budgets.memory || this.size === 1) return;
        if (!this.isPinned(real) && !slot.checking) this.drop(real, slot);
      }
    }
  }

  private drop(real: string, slot: Slot): void {
    this.scanned.delete(real);
    if (this.used.delete(real)) this.parts.watcher.release(dirname(real));
    slot.state.document?.source.release();
    this.cost -= slot.cost;
  }

  private async open(real: string, scanning: boolean, settingsMs: number): Promise<Slot | Refusal> {
    const found = statOf(real);
    const ahead = isLarge(found) ? await readFile(real).catch(() => undefined) : undefined;
    const read = readFileOf(this.parts.settings, real, ahead ? statOf(real) : found, { settingsMs, ahead });
    if (read instanceof Refusal) return read;
    const { stats, stamp, settings } = read;
    const content = ahead ? await contentInTurns(read) : contentOf(read);
    if (ahead) await letOthersIn();
    const source = await this.parts.grammars.open(shownPath(this.parts.root, real), content?.text ?? '');
    const disk = content && { content, source };
    if (disk && !scanning) await indexInTurns(disk);
    return {
      state: { document: disk, disk, stats },
      empty: { content: NOTHING, source: source.withText('') },
      stamp,
      settings,
      cost: 0,
    };
  }

  private markUsed(real: string, slot: Slot, scanning: boolean): void {
    const watched = this.used.has(real);
    if (scanning && watched) return;
    this.scanned.delete(real);
    this.used.delete(real);
    (scanning ? this.scanned : this.used).set(real, slot);
    if (!scanning && !watched) this.parts.watcher.hold(dirname(real));
  }

  private check(real: string, slot: Slot, settingsMs: number, author?: string): State | Refusal {
    if (this.frozen.has(real)) return slot.state;
    const read = this.read(real, slot, settingsMs);
    if (read instanceof Refusal) return read;
    const content = contentOf(read);
    const { document: before, disk: held } = slot.state;
    const disk = content && (content === held?.content ? held : withContent(before ?? slot.empty, content));
    return this.update(real, slot, read, disk, author);
  }

  /** Whether a check may take its time. One of a file that an editor holds must agree with the buffer of that moment. */
  private checksInTurns(real: string, slot: Slot): boolean {
    return (slot.state.disk?.content.bytes.length ?? 0) >= LARGE_BYTES && !this.isPinned(real);
  }

  /**
   * As `check`, with other requests let in meanwhile. Nothing, if the document is dropped meanwhile. The checks of
   * one file queue, and do not share a reading: it may have begun before a write that the later request must see.
   */
  private async checkInTurns(
    real: string,
    slot: Slot,
    settingsMs: number,
  ): Promise<State | Refusal | undefined> {
    const run = async (): Promise<State | Refusal | undefined> => {
      await makeRoomFor(statOf(real), slot.state.disk?.content);
      const { state } = slot;
      const read = this.read(real, slot, settingsMs);
      if (read instanceof Refusal) return read;
      const content = await contentInTurns(read);
      const isNew = content && content !== state.disk?.content;
      const disk = isNew
        ? await withContentInTurns(state.document ?? slot.empty, content)
        : content && state.disk;
      await letOthersIn();
      if (this.slotOf(real) !== slot) return undefined;
      // A commit or an editor has come between, and what was read may be older than theirs.
      if (slot.state !== state || this.isPinned(real)) return this.check(real, slot, settingsMs);
      return this.update(real, slot, read, disk);
    };
    const checking = slot.checking?.then(run, run) ?? run();
    slot.checking = checking;
    try {
      return await checking;
    } finally {
      if (slot.checking === checking) slot.checking = undefined;
    }
  }

  /** Takes `disk` for what the file holds, and announces any change. */
  private update(
    real: string,
    slot: Slot,
    read: Reading,
    disk: Document | undefined,
    author?: string,
  ): State {
    const { stats } = read;
    const { document: before, disk: held } = slot.state;
    const ownership = this.parts.buffers.ownership(real, disk);
    const after = ownership.unsaved?.document(disk, slot.empty, before) ?? disk;
    if (this.expected.has(real) && this.expected.get(real) === after?.content.version) return slot.state;
    slot.stamp = read.stamp;
    slot.settings = read.settings;
    const synced = ownership.owner && { raw: ownership.owner.raw, version: ownership.owner.version };
    this.setState(slot, { ...ownership, document: after, disk, stats, synced });
    if (after !== before && after?.content.version !== before?.content.version) {
      this.announcer.announce({
        real,
        before,
        after,
        author: ownership.unsaved?.editor.name ?? (disk === held ? author : undefined),
      });
    }
    return slot.state;
  }

  private setState(slot: Slot, state: State): State {
    this.trees.replace(slot.state.document?.source, state.document?.source);
    const estimate = 4096 + 3 * (state.document?.content.bytes.length ?? 0);
    const cost = Math.min(estimate, LARGEST_SHARE * this.budgets.memory);
    this.cost += cost - slot.cost;
    slot.state = state;
    slot.cost = cost;
    return state;
  }

  private read(real: string, slot: Slot, settingsMs: number): Reading | Refusal {
    const known = { content: slot.state.disk?.content, stamp: slot.stamp, settings: slot.settings };
    return readFileOf(this.parts.settings, real, statOf(real), { known, settingsMs });
  }
}
