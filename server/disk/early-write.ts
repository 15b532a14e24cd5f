// A file's new bytes, written and synced on another thread while their edit is still being checked. That takes the
// wait for the disk out of a small edit. A commit that cannot use them writes the bytes itself.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { givePermissions, type Permissions } from './durable.ts';
import { succeeds } from './files.ts';
import { openNew } from './reuse.ts';

/** The folders that this process has cleared of what dead ones left. */
const cleared = new Set<string>();

export class EarlyWrite {
  private readonly path: string;
  private readonly synced: Promise<boolean>;
  private isGone = false;

  /** The caller holds the lock of the root that `folder` belongs to. */
  constructor(
    folder: string,
    private readonly bytes: Buffer,
    private readonly like: Permissions,
  ) {
    this.path = join(folder, randomUUID());
    this.synced = this.write(folder).catch(() => false);
  }

  /** Elsewhere, `O_SYNC` promises less than `fsync`. */
  static readonly isSupported = process.platform === 'linux';

  /** Makes it a commit's staged file, if it is just what the commit would write. */
  async moveTo(staged: string, bytes: Buffer, like: Permissions | undefined): Promise<boolean> {
    const { mode, uid, gid } = this.like;
    const isSame = bytes === this.bytes && like?.mode === mode && like.uid === uid && like.gid === gid;
    if (!isSame || !(await this.synced) || this.isGone) return false;
    this.isGone = succeeds(() => fs.renameSync(this.path, staged));
    return this.isGone;
  }

  discard(): void {
    if (!this.isGone) succeeds(() => fs.unlinkSync(this.path));
    this.isGone = true;
  }

  private async write(folder: string): Promise<boolean> {
    if (!cleared.has(folder)) fs.rmSync(folder, { recursive: true, force: true });
    cleared.add(folder);
    // One call writes and syncs, since a second would have to wait for this thread.
    const fd = openNew(folder, this.path, fs.constants.O_SYNC);
    try {
      givePermissions(fd, this.like);
      const written = await new Promise((done) =>
        fs.write(fd, this.bytes, (error, count) => done(!error && count)),
      );
      // A write of no bytes syncs nothing.
      return written === this.bytes.length && written > 0;
    } finally {
      fs.closeSync(fd);
    }
  }
}
