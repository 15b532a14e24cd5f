// Reaches a root's server: the running daemon, a new one, or one inside this process.
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import type { Duplex } from 'node:stream';
import { addressOf, type Address } from '../../install/address.ts';
import { stateFolder } from '../../install/folders.ts';
import { packageFile } from '../../install/package.ts';
import { nodeProgram } from '../../install/programs.ts';
import { loadBundle } from '../../install/bundle.ts';
import { canWrite, DENIED_STATUS, isDenial } from '../../install/sandbox.ts';

/** Left to itself, glibc comes to keep freed blocks of up to 32 MB, and so several dead copies of a large file. */
const ALLOCATOR = { MALLOC_MMAP_THRESHOLD_: String(8 << 20), MALLOC_TRIM_THRESHOLD_: String(16 << 20) };

/** The more syncs wait together, the more of them share one flush of the disk. Node's own number is four. */
const FILE_THREADS = { UV_THREADPOOL_SIZE: '16' };

const START_MS = 30_000;
const MAX_LOG_BYTES = 1_000_000;

let server: { runInProcess(root: string): Duplex } | undefined;

export function dialInProcess(root: string): Duplex {
  server ??= loadBundle<NonNullable<typeof server>>('server').exports;
  return server.runInProcess(root);
}

/** The daemon, or a server in this process where that is asked for or a sandbox denies the socket. */
export async function dial(root: string, daemon: boolean, warn: (text: string) => void): Promise<Duplex> {
  const losses: string[] = [];
  try {
    if (daemon) return await dialDaemon(root);
  } catch (error) {
    if (!isDenial(error)) throw error;
    losses.push(
      'The daemon cannot be reached from here, as in a sandbox, so stet works in this process and does not see unsaved text in editors.',
    );
  }
  if (!canWrite(stateFolder(root)))
    losses.push(
      'Its state folder cannot be written, so history and undo are kept apart, in a temporary folder.',
    );
  if (losses.length > 0) warn(losses.join(' '));
  return dialInProcess(root);
}

/** The root's daemon, if one is running. */
export function dialRunning(root: string): Promise<Socket | undefined> {
  return tryConnect(addressOf(root).socket);
}

/** The root's daemon, which this starts if need be. */
export async function dialDaemon(root: string): Promise<Socket> {
  const address = addressOf(root);
  const end = Date.now() + START_MS;
  const log = join(address.folder, `${address.name}.log`);
  for (;;) {
    const socket = await tryConnect(address.socket);
    if (socket) return socket;
    // A daemon that exits cleanly found another in its place, which may itself have just stopped.
    if (Date.now() > end || !(await startDaemon(root, address, log))) {
      throw new Error(
        `The daemon did not start. Its log, ${log}, ends: ${readFileSync(log, 'utf8').slice(-500).trim()}`,
      );
    }
  }
}

function tryConnect(path: string): Promise<Socket | undefined> {
  return new Promise((settle, reject) => {
    const socket = connect(path, () => settle(socket));
    socket.on('error', (error: NodeJS.ErrnoException) =>
      ['ENOENT', 'ECONNREFUSED', 'ENOTSOCK', 'EAGAIN', 'ECONNRESET'].includes(error.code ?? '')
        ? settle(undefined)
        : reject(error),
    );
  });
}

/**
 * Waits until the new process listens or has yielded to another, and says whether it did either. One that
 * was left starting could come up after the winner had been stopped.
 */
async function startDaemon(root: string, { folder }: Address, log: string): Promise<boolean> {
  const { spawn } = await import('node:child_process');
  const { availableParallelism } = await import('node:os');
  // V8 compiles and collects on four threads. With few cores, they would take the time of the one that answers.
  const threads = `--v8-pool-size=${Math.min(4, Math.max(1, availableParallelism() - 1))}`;
  const fd = openSync(
    log,
    (statSync(log, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES ? 'w' : 'a',
    0o600,
  );
  try {
    // It uses no network, and Node would spend its start on loading extra certificates.
    const env = {
      ...ALLOCATOR,
      ...FILE_THREADS,
      ...process.env,
      NODE_EXTRA_CA_CERTS: undefined,
      ...(process.env.STET_HOME && { STET_HOME: resolve(process.env.STET_HOME) }),
    };
    // Its working folder is not the root, which Windows would then refuse to remove.
    const child = spawn(nodeProgram(), [threads, packageFile('dist/daemon.cjs'), root], {
      cwd: folder,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', fd],
      windowsHide: true,
    });
    const started = await new Promise<boolean>((settle, reject) => {
      child.on('error', reject).on('exit', (code) => {
        if (code === DENIED_STATUS)
          reject(Object.assign(new Error('The daemon may not listen.'), { code: 'EPERM' }));
        else settle(!code);
      });
      child.stdout?.once('data', () => settle(true));
      setTimeout(() => settle(false), START_MS).unref();
    });
    child.stdout?.destroy();
    child.unref();
    return started;
  } finally {
    closeSync(fd);
  }
}
