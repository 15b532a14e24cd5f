// Names the files of a lock, and tells whether the process behind one still lives. A name is
// `PID-RANDOM-SPACE-START`: a pid means something only in its own PID namespace, and until it is given out again.
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { errorCode, lstatOf } from './files.ts';

/** A holder touches its file this often. */
export const HEARTBEAT_MS = 1000;
/** A holder whose pid cannot be checked from here, as in a sandbox or a container, is dead after this silence. */
const SILENCE_MS = 15_000;
/** No lock is held this long in silence, so its pid must have gone to another process. */
const ABANDONED_MS = 600_000;

let self: { space: string; start: string } | undefined;

function identity(): NonNullable<typeof self> {
  return (self ??= {
    space: createHash('sha256').update(pidSpace()).digest('hex').slice(0, 12),
    start: statusOf('self')?.start ?? '0',
  });
}

/** Equal for two processes only if each can check the other's pid. */
function pidSpace(): string | Buffer {
  if (process.platform !== 'linux') return hostname();
  try {
    // A sandbox may have pids of its own and yet the /proc of its host.
    if (fs.readlinkSync('/proc/self') !== String(process.pid)) return randomBytes(16);
    return (
      fs.readFileSync('/proc/sys/kernel/random/boot_id', 'latin1') + fs.readlinkSync('/proc/self/ns/pid')
    );
  } catch {
    return randomBytes(16);
  }
}

function statusOf(pid: number | 'self'): { state: string; start: string } | undefined {
  if (process.platform !== 'linux') return undefined;
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { state: fields[0]!, start: fields[19]! };
  } catch {
    return undefined;
  }
}

/** Its random part begins with the time that the process began to wait. */
export function newEntryName(since: number): string {
  const { space, start } = identity();
  return [process.pid, since.toString(36) + Math.random().toString(36).slice(2), space, start].join('-');
}

export function cameBefore(name: string, other: string): boolean {
  return name.split('-')[1]! < (other.split('-')[1] ?? '');
}

/** A name with no space, as the first release writes, is taken to be of this one. */
export function isAlive(folder: string, name: string): boolean {
  const [, , space = identity().space, start] = name.split('-');
  const pid = parseInt(name);
  const age = Date.now() - (lstatOf(join(folder, name))?.mtimeMs ?? 0);
  if (!(pid > 0) || age > Math.min(ABANDONED_MS, uptime() * 1000)) return false;
  if (space !== identity().space) return age < SILENCE_MS;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return false;
  }
  const status = statusOf(pid);
  // A killed process whose parent has not yet collected it still takes signals.
  return !status || (status.state !== 'Z' && (start ?? status.start) === status.start);
}
