// A lock between processes that a killed holder cannot leave stuck. Each contender adds a file named
// for itself and holds the lock if it finds no other living one, so a dead one's file is safe to remove.
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutOfTime } from '../text/deadline.ts';
import { errorCode, inFolder, statOf } from './files.ts';
import { cameBefore, HEARTBEAT_MS, isAlive, newEntryName } from './lock-holders.ts';
import { unlessUnreadable } from './readable.ts';
import { keepAsSpare, takeSpare } from './reuse.ts';

const WAIT_MS = 30_000;
/** One who waits for a lock tries again within this time. */
const RETRY_MS = 9;
/** After waiting this long, a process is let in by those that are never out of work. */
const TURN_MS = 100;
/** New work waits no longer for that, so that a long transaction does not hold up a short one. */
const GIVE_WAY_MS = 50;
const SHARED = '-shared';

/** Those who hold a lock as `shared` wait only for one who holds it as `exclusive`. */
export type LockMode = 'exclusive' | 'shared';

/**
 * Where a lock's files are. A process in a sandbox may read the usual folder and not write there, so it puts its
 * file in a folder of its own, and each side looks into the other's.
 */
export interface LockPlace {
  readonly folder: string;
  /** The other side's folder. */
  readonly peer?: string;
  /** Clears up after the process has taken its file back. */
  onLeft?(): void;
  /** For a lock that is taken often: its file is kept beside the folder between turns. */
  readonly keepsSpare?: boolean;
}

export interface Held {
  release(): void;
  /** Shows that this process lives. Throws if another took it for dead, and so may hold the lock by now. */
  confirm(): void;
}

/** Waits for the lock that a folder stands for, and gives the function that frees it. */
export async function lock(folder: string): Promise<() => void> {
  return (await acquire({ folder }, 'exclusive')).release;
}

/**
 * One who finds a rival takes its file back, unless it has waited long and longest. It then keeps later ones out, such
 * as two with a share whose turns always overlap.
 */
async function acquire(place: LockPlace, mode: LockMode): Promise<Held> {
  const { folder, onLeft, keepsSpare } = place;
  const since = Date.now();
  let queued: string | undefined;
  for (;;) {
    const name = newEntryName(since) + (mode === 'shared' ? SHARED : '');
    const path = join(folder, name);
    const waited = Date.now() - since;
    let rivals: string[];
    try {
      rivals = contend(place, name, queued);
    } catch (error) {
      for (const own of queued ? [path, queued] : [path]) withdraw(own);
      // One who left has just removed the folder.
      if (errorCode(error) !== 'ENOENT' || !onLeft || waited > WAIT_MS) throw error;
      await sleep(1);
      continue;
    }
    if (rivals.length === 0)
      return holding(path, () => (keepsSpare && keepAsSpare(folder, path)) || withdraw(path));
    const isNext = waited > TURN_MS && rivals.every((rival) => cameBefore(name, rival));
    queued = isNext && waited <= WAIT_MS ? path : undefined;
    if (!queued) withdraw(path);
    if (waited > WAIT_MS)
      throw new OutOfTime(
        `Waiting for the stet process ${parseInt(rivals[0]!)} took over ${WAIT_MS} ms`,
        'Send the request again.',
      );
    await sleep(1 + Math.random() * (RETRY_MS - 1));
  }
}

/** Adds a file in place of the one that is `queued`, and gives the names of those that exclude it. */
function contend(
  { folder, peer, keepsSpare }: LockPlace,
  name: string,
  queued: string | undefined,
): string[] {
  const path = join(folder, name);
  if (!(keepsSpare && takeSpare(folder, path)))
    inFolder(folder, () => fs.closeSync(fs.openSync(path, 'w', 0o600)));
  if (queued) withdraw(queued);
  return [...livingRivals(folder, name), ...(peer ? livingPeers(peer, name) : [])];
}

function holding(path: string, leave: () => void): Held {
  const heartbeat = setInterval(
    () => fs.utimes(path, new Date(), new Date(), () => {}),
    HEARTBEAT_MS,
  ).unref();
  return {
    release() {
      clearInterval(heartbeat);
      leave();
    },
    confirm() {
      try {
        fs.utimesSync(path, new Date(), new Date());
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') throw error;
        throw new OutOfTime('Another stet process took over the lock', 'Send the request again.');
      }
    },
  };
}

function livingRivals(folder: string, own: string): string[] {
  const rivals: string[] = [];
  for (const other of fs.readdirSync(folder)) {
    if (other === own) continue;
    if (!isAlive(folder, other)) fs.rmSync(join(folder, other), { force: true, recursive: true });
    else if (excludes(own, other)) rivals.push(other);
  }
  return rivals;
}

/** A dead one's file is left for its own side to remove. */
function livingPeers(folder: string, own: string): string[] {
  if (!fs.existsSync(folder)) return [];
  const isRival = (other: string): boolean => excludes(own, other) && isAlive(folder, other);
  return unlessUnreadable(() => fs.readdirSync(folder).filter(isRival)) ?? [];
}

function excludes(one: string, other: string): boolean {
  return !one.endsWith(SHARED) || !other.endsWith(SHARED);
}

/** Keeps trying, since a living process's file would hold everyone up. */
function withdraw(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'EROFS', 'EACCES'].includes(errorCode(error) ?? ''))
      setTimeout(() => withdraw(path), 20).unref();
  }
}

/** A lock that all the work of this process holds together, and other processes wait for. */
export class ProcessLock {
  private holders = 0;
  private taking: Promise<void> | undefined;
  private held: Held | undefined;
  /** When this process took the lock, or last tried to give way. */
  private turnBegan = 0;
  private givingWay: Promise<void> | undefined;

  /** `onTaken` runs each time the lock comes to this process, before any work. */
  constructor(
    private readonly place: LockPlace,
    private readonly mode: LockMode,
    private readonly onTaken: () => Promise<void>,
  ) {}

  /** Runs `work` under the lock, after the turn of another process if one has waited long. */
  during<T>(work: () => Promise<T>): Promise<T> {
    if (!this.givingWay && this.owesTurn()) this.givingWay = this.giveWay();
    return this.givingWay?.then(() => this.keepFor(work)) ?? this.keepFor(work);
  }

  /** As `during`, but if the lock is held, no other process comes between. */
  async keepFor<T>(work: () => Promise<T>): Promise<T> {
    this.holders++;
    try {
      await (this.taking ??= this.take());
      return await work();
    } finally {
      if (--this.holders === 0) {
        this.held?.release();
        this.held = undefined;
        this.taking = undefined;
        this.place.onLeft?.();
      }
    }
  }

  /** See `Held`. It does nothing while the lock is not held. */
  confirm(): void {
    this.held?.confirm();
  }

  private async take(): Promise<void> {
    this.held = await acquire(this.place, this.mode);
    this.turnBegan = Date.now();
    await this.onTaken();
  }

  /** Each try of a waiting process adds a file to its folder, and so dates the folder. */
  private owesTurn(): boolean {
    if (!this.held || Date.now() - this.turnBegan < TURN_MS) return false;
    const { folder, peer } = this.place;
    const lastTry = (path: string): number => unlessUnreadable(() => statOf(path))?.mtimeMs ?? 0;
    return [folder, peer].some((path) => path && lastTry(path) > this.turnBegan + RETRY_MS);
  }

  /** Lets the running work end, and leaves the lock free for long enough that a waiting process finds it so. */
  private async giveWay(): Promise<void> {
    for (const end = Date.now() + GIVE_WAY_MS; this.held && Date.now() < end;) await sleep(1);
    if (!this.held) await sleep(RETRY_MS + 1);
    this.turnBegan = Date.now();
    this.givingWay = undefined;
  }
}
