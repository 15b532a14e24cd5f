// The editors that are connected. Their process ids are kept in a folder, so that the next daemon can wait for them.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, namesIn, succeeds } from '../../disk/files.ts';
import { unlessDamaged } from '../../disk/readable.ts';
import { withTimeout } from '../jobs.ts';
import type { Editor } from './overlay.ts';

/** How long a new daemon waits for the editors of the one before. */
const RETURN_MS = 5000;
/** A daemon that is stopping ends its connections, and exits within this time. Its editors then stay known. */
const FORGET_MS = 1000;

export class Roster {
  /** Set while a new daemon waits for editors to send their buffers again. */
  returning: Promise<void> | undefined;
  /** Each with its process id, if it has a plugin. */
  private readonly connected = new Map<Editor, number | undefined>();
  private readonly missing = new Set<number>();
  private allBack: (() => void) | undefined;
  private folder: string | undefined;

  get editors(): Editor[] {
    return [...this.connected.keys()];
  }

  /** Keeps the process ids in this folder from now on, and starts to wait for the editors that it names. */
  keepIn(folder: string): void {
    this.folder = folder;
    for (const pid of unlessDamaged(() => namesIn(folder), []).map(Number)) {
      if (isRunning(pid)) this.missing.add(pid);
      else this.forget(pid);
    }
    if (this.missing.size === 0) return;
    const back = new Promise<void>((resolve) => (this.allBack = resolve));
    this.returning = withTimeout(RETURN_MS, back).then(() => {
      for (const pid of this.missing) this.forget(pid);
      this.returning = undefined;
    });
  }

  add(editor: Editor, pid?: number): void {
    this.connected.set(editor, pid);
    const { folder } = this;
    if (pid === undefined || folder === undefined) return;
    succeeds(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, String(pid)), '');
    });
  }

  /** The editor has sent all its buffers. */
  markReady(editor: Editor): void {
    this.missing.delete(this.connected.get(editor) ?? 0);
    if (this.missing.size === 0) this.allBack?.();
  }

  remove(editor: Editor): void {
    const pid = this.connected.get(editor);
    this.connected.delete(editor);
    if (pid !== undefined) setTimeout(() => this.forget(pid), FORGET_MS).unref();
  }

  private forget(pid: number): void {
    const { folder } = this;
    if (folder === undefined || [...this.connected.values()].includes(pid)) return;
    succeeds(() => rmSync(join(folder, String(pid)), { force: true }));
  }
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
