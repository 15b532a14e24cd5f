// A lock between processes that a killed holder cannot leave stuck. Each contender adds a file named
// for itself and holds the lock if it finds no other living one, so a dead one's file is safe to remove.
import fs from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutOfTime } from '../text/deadline.ts';
import { errorCode, lstatOf } from './files.ts';

const WAIT_MS = 30_000;
/** No lock is held this long, so its pid must have gone to another process. */
const ABANDONED_MS = 600_000;

function isAlive(path: string, pid: number): boolean {
  const age = Date.now() - (lstatOf(path)?.mtimeMs ?? 0);
  if (!(pid > 0) || age > Math.min(ABANDONED_MS, uptime() * 1000)) return false;
  try {
    process.kill(pid, 0);
    // A killed process whose parent has not yet collected it still takes signals.
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

/** Waits for the lock that a folder stands for, and gives the function that frees it. */
export async function lock(folder: string): Promise<() => void> {
  for (const end = Date.now() + WAIT_MS; ;) {
    const name = `${process.pid}-${Math.random().toString(36).slice(2)}`;
    let holder: string | undefined;
    try {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      fs.closeSync(fs.openSync(join(folder, name), 'w', 0o600));
      holder = livingRival(folder, name);
    } catch (error) {
      withdraw(join(folder, name));
      throw error;
    }
    if (!holder) return () => withdraw(join(folder, name));
    withdraw(join(folder, name));
    if (Date.now() > end)
      throw new OutOfTime(
        `Waiting for the stet process ${parseInt(holder)} took over ${WAIT_MS} ms`,
        'Send the request again.',
      );
    await sleep(1 + Math.random() * 8);
  }
}

function livingRival(folder: string, own: string): string | undefined {
  for (const other of fs.readdirSync(folder)) {
    if (other === own) continue;
    if (isAlive(join(folder, other), parseInt(other))) return other;
    fs.rmSync(join(folder, other), { force: true, recursive: true });
  }
  return undefined;
}

/** Keeps trying, since a living process's file would hold everyone up. */
function withdraw(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR')
      setTimeout(() => withdraw(path), 20).unref();
  }
}

/** A lock that all the work of this process holds together, and other processes wait for. */
export class SharedLock {
  private holders = 0;
  private held: Promise<() => void> | undefined;

  /** `onTaken` runs each time the lock comes to this process, before any work. */
  constructor(
    private readonly folder: string,
    private readonly onTaken: () => void,
  ) {}

  async during<T>(work: () => Promise<T>): Promise<T> {
    this.holders++;
    let release: (() => void) | undefined;
    try {
      release = await (this.held ??= this.take());
      return await work();
    } finally {
      if (--this.holders === 0) {
        this.held = undefined;
        release?.();
      }
    }
  }

  private async take(): Promise<() => void> {
    const release = await lock(this.folder);
    try {
      this.onTaken();
      return release;
    } catch (error) {
      release();
      throw error;
    }
  }
}
