// The buffers that editors have open, and which of them, if any, holds a file's present text.
import { OutOfTime } from '../../text/deadline.ts';
import { addTo } from '../../text/lists.ts';
import type { Document } from '../document.ts';
import type { Editor, Overlay } from './overlay.ts';
import { Roster } from './roster.ts';
import { withTimeout } from '../jobs.ts';

export const FLUSH_MS = 2000;

export interface Ownership {
  /** The buffer whose unsaved text outranks the disk. */
  readonly unsaved?: Overlay;
  /** The buffer that an edit goes through. With none, it goes to the disk. */
  readonly owner?: Overlay;
  /** Why no edit is safe now. */
  readonly conflict?: string;
}

export class Buffers {
  readonly roster = new Roster();
  /** Mirrors other roots' buffers of these files, or of a whole folder. Gives the roots whose daemons did not answer. */
  borrow: ((files: readonly string[], folder?: string) => Promise<string[]>) | undefined;
  /** A reload is a close and an open, and an edit may land between the two. */
  justClosed: Overlay | undefined;
  private readonly byFile = new Map<string, Overlay[]>();
  /** Each plugin's clock minus this process's, in milliseconds. */
  private readonly skews = new WeakMap<Editor, number>();
  /** Editors that let a flush run out of time, and have not answered it since. */
  private readonly overdue = new WeakSet<Editor>();

  add(overlay: Overlay): void {
    this.justClosed = undefined;
    this.byFile.set(overlay.real, [...this.of(overlay.real), overlay]);
  }

  remove(overlay: Overlay): void {
    const rest = this.of(overlay.real).filter((other) => other !== overlay);
    if (rest.length > 0) this.byFile.set(overlay.real, rest);
    else this.byFile.delete(overlay.real);
    overlay.closed = true;
    this.justClosed = overlay;
    overlay.onChange?.();
  }

  of(real: string): readonly Overlay[] {
    return this.byFile.get(real) ?? [];
  }

  files(): string[] {
    return [...this.byFile.keys()];
  }

  heldBy(editor: Editor): Overlay[] {
    return [...this.byFile.values()].flat().filter((overlay) => overlay.editor === editor);
  }

  ownership(real: string, disk: Document | undefined): Ownership {
    if (!this.byFile.has(real)) return {};
    // Editors with the plugin come first, and then the buffer that changed last.
    const all = this.of(real)
      .map((overlay) => ({ overlay, status: overlay.status(disk) }))
      .sort(
        (a, b) =>
          Number(!!b.overlay.editor.plugin) - Number(!!a.overlay.editor.plugin) ||
          b.overlay.used - a.overlay.used,
      );
    const [first, ...rest] = all.filter(({ status }) => status === 'dirty' || status === 'diverged');
    if (!first)
      return {
        owner:
          disk && all.find(({ overlay, status }) => status === 'clean' && overlay.editor.plugin)?.overlay,
      };
    const unsaved = first.overlay;
    const rival = rest.find(({ overlay }) => overlay.text !== unsaved.text)?.overlay;
    if (rival)
      return {
        unsaved,
        conflict: `${unsaved.editor.name} and ${rival.editor.name} both hold unsaved text for the file, and it differs.`,
      };
    if (first.status === 'diverged')
      return {
        unsaved,
        conflict: `${unsaved.editor.name} holds unsaved text for the file, and the disk has changed under it.`,
      };
    return { unsaved, owner: unsaved };
  }

  /** The time now, by an editor's clock. */
  timeAt(editor: Editor): number {
    return Date.now() + (this.skews.get(editor) ?? 0);
  }

  /**
   * Has plugins send what was typed in these files, and gives the overlays of those that did not answer in time.
   * A read passes `waitForOverdue: false`, so that a hung editor delays only the first.
   */
  async flush(reals: readonly string[], waitForOverdue: boolean): Promise<Overlay[]> {
    if (this.roster.returning) await this.roster.returning;
    const [busyRoot] = (await this.borrow?.(reals)) ?? [];
    if (busyRoot !== undefined && waitForOverdue)
      throw new OutOfTime(
        `The daemon of ${busyRoot}, whose editors may hold the file, did not answer`,
        'Send the edit again.',
      );
    if (this.byFile.size === 0) return [];
    const silent = await Promise.all(
      [...this.byPlugin(reals)].map(async ([editor, overlays]) => {
        if (!waitForOverdue && this.overdue.has(editor)) return overlays;
        if (await withTimeout(FLUSH_MS, this.ask(editor, overlays))) return [];
        this.overdue.add(editor);
        return overlays;
      }),
    );
    return silent.flat().filter((overlay) => !overlay.closed);
  }

  /** Tells the plugins that have these files open, but for `except`, that the disk has changed. */
  reload(reals: readonly string[], author: string, except: readonly Overlay[]): void {
    for (const [editor, overlays] of this.byPlugin(reals)) {
      const uris = overlays.filter((overlay) => !except.includes(overlay)).map(({ uri }) => uri);
      if (uris.length > 0) editor.plugin!.reload({ uris, author });
    }
  }

  private async ask(editor: Editor, overlays: readonly Overlay[]): Promise<true> {
    // An editor that has left, or failed, is no longer waited for; what it last sent stands.
    const answer = await editor.plugin!.flush(overlays.map(({ uri }) => uri)).catch(() => undefined);
    this.overdue.delete(editor);
    if (typeof answer?.now === 'number') this.skews.set(editor, answer.now - Date.now());
    if (answer) editor.plugin!.leavesSavingToDaemon = answer.save === 'edit';
    const reports = Array.isArray(answer?.documents) ? answer.documents : [];
    for (const { real, uri } of overlays) {
      // A reload during the flush may have closed and reopened the buffer.
      const overlay = this.of(real).find((other) => other.editor === editor && other.uri === uri);
      overlay?.reported(reports.find((report) => report?.uri === uri));
    }
    return true;
  }

  private byPlugin(reals: readonly string[]): Map<Editor, Overlay[]> {
    const groups = new Map<Editor, Overlay[]>();
    for (const overlay of [...new Set(reals)].flatMap((real) => this.of(real))) {
      if (overlay.editor.plugin) addTo(groups, overlay.editor, overlay);
    }
    return groups;
  }
}
