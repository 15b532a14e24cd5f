// A workspace's server: as a daemon on its socket, or inside the calling process.
// It listens on no network, and no client can take it down except by `stet/stop`.
import { once } from 'node:events';
import { chmodSync, rmSync, write } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { errorCode, lstatOf, statOf } from '../disk/files.ts';
import { lock } from '../disk/lock.ts';
import { serve } from '../lsp/serve.ts';
import { addressOf, type Address } from '../install/address.ts';
import { withTimeout } from '../workspace/jobs.ts';
import { compileEagerly, keepHeapSmall } from './engine.ts';
import { keepMemorySmall } from './memory.ts';
import { storeReview } from '../workspace/review/stored.ts';
import { openWorkspace } from './open.ts';

export { answerMerge } from './merge-thread.ts';

/** With no client for this long, the daemon exits. `STET_IDLE_MS` sets another time. */
const IDLE_MS = 15 * 60_000;
/** How long running requests get to finish once the daemon is told to stop. */
const STOP_MS = 5000;

/** Serves a root until it is idle or stopped. It returns at once if another daemon has the root. */
export async function runDaemon(root: string): Promise<void> {
  const address = addressOf(root);
  const server = createServer({ pauseOnConnect: true });
  const waiting: Socket[] = [];
  server.on('connection', (socket) => waiting.push(socket));
  if (!(await claim(server, address))) return;
  const inodeOfSocket = (): number | undefined =>
    process.platform === 'win32' ? 0 : lstatOf(address.socket)?.ino;
  const inode = inodeOfSocket();
  keepHeapSmall();
  compileEagerly();
  const workspace = openWorkspace(root, { isDaemon: true });
  workspace.buffers.roster.keepIn(join(address.folder, `${address.name}.editors`));
  const saveReview = storeReview(
    workspace.review,
    workspace.history,
    join(address.folder, `${address.name}.review`),
  );
  keepMemorySmall(workspace);
  const sockets = new Map<Socket, ReturnType<typeof serve>>();
  const working = new Set<Promise<unknown>>();
  const idleMs = Number(process.env.STET_IDLE_MS) || IDLE_MS;
  let busyAt = Date.now();

  const ownsSocket = (): boolean => inodeOfSocket() === inode;
  const stop = async (): Promise<void> => {
    // A successor may start as soon as the socket is closed.
    saveReview();
    // Closing removes the socket's path, which by now may be a successor's.
    if (ownsSocket()) server.close();
    await new Promise(setImmediate);
    // A borrower may hold the lock that the last work waits for.
    for (const [socket, { isBorrower }] of sockets) if (!isBorrower) socket.pause();
    workspace.follower.close();
    workspace.detector.close();
    await withTimeout(
      STOP_MS,
      Promise.allSettled(working).then(() => workspace.writes.cleared()),
    );
    await new Promise(setImmediate);
    await withTimeout(
      200,
      Promise.allSettled([...sockets.keys()].map((socket) => once(socket.end(), 'finish'))),
    );
    process.exit(0);
  };
  const track = <T>(work: Promise<T>): Promise<T> => {
    working.add(work);
    return work.finally(() => working.delete(work));
  };
  const accept = (socket: Socket): void => {
    socket.once('close', () => {
      sockets.delete(socket);
      busyAt = Date.now();
    });
    sockets.set(socket, serve(workspace, socket, { track, stop: () => void stop() }));
    socket.resume();
  };
  server.removeAllListeners('connection').on('connection', accept).on('error', console.error);
  waiting.forEach(accept);

  // A daemon whose socket or root has been removed can serve nobody new.
  setInterval(
    () => {
      const abandoned = !ownsSocket() || !statOf(root);
      if (abandoned || (sockets.size === 0 && working.size === 0 && Date.now() - busyAt >= idleMs))
        void stop();
    },
    Math.min(2000, idleMs / 2),
  );
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void stop());
  // One client's trouble must not cost the others their daemon. Commits are synchronous, so none is left halfway.
  process.on('uncaughtException', console.error).on('unhandledRejection', console.error);
  // Tells the client that started it, if that is still there, that it is listening.
  write(1, '\n', () => {});
}

/** Listens on the root's socket, unless a live daemon does. A dead one's socket is removed under the lock. */
async function claim(server: Server, { socket, folder, name }: Address): Promise<boolean> {
  const release = await lock(join(folder, `${name}.lock`));
  try {
    if (await isAnswering(socket)) return false;
    if (process.platform !== 'win32') rmSync(socket, { force: true });
    await once(server.listen(socket), 'listening');
    if (process.platform !== 'win32') chmodSync(socket, 0o600);
    return true;
  } finally {
    release();
  }
}

async function isAnswering(path: string): Promise<boolean> {
  const probe = connect(path);
  try {
    await once(probe, 'connect');
    return true;
  } catch (error) {
    // A daemon too busy to accept is still alive.
    return errorCode(error) === 'EAGAIN';
  } finally {
    probe.destroy();
  }
}

/** The client's end of a connection to a workspace in this process, which lasts as long as that connection. */
export function runInProcess(root: string): Duplex {
  const workspace = openWorkspace(root, { isDaemon: false });
  const end = (other: () => Duplex): Duplex =>
    new Duplex({
      allowHalfOpen: false,
      read() {},
      write(chunk: Buffer, _encoding, done) {
        other().push(chunk);
        done();
      },
      final(done) {
        other().push(null);
        done();
      },
      destroy(error, done) {
        other().destroy();
        done(error);
      },
    });
  const client: Duplex = end(() => server);
  const server: Duplex = end(() => client);
  serve(workspace, server, { track: (work) => work, stop() {} });
  server.once('close', () => workspace.close());
  return client;
}
