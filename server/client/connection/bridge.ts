// Joins an LSP client on stdio to its workspace's daemon. Messages pass unchanged, but for `initialize`, and for the
// ids of requests from the daemons of further folders.
import { resolve } from 'node:path';
import { PassThrough, type Duplex, type Readable, type Writable } from 'node:stream';
import { findRoot } from '../../install/roots.ts';
import { frame, readFrames } from '../../protocol/framing.ts';
import type { ClientOptions } from '../../protocol/requests.ts';
import { dialDaemon, dialInProcess } from './dial.ts';
import { clientFolders, laterRoots, type FolderParams } from './folders.ts';
import type { ConnectOptions } from './options.ts';

const LINGER_MS = 5000;
/** Of the `initialize` that a further daemon is sent. The client has had its answer from the first. */
const JOINING_ID = 'stet-joining';

interface Message {
  id?: unknown;
  method?: string;
  params?: FolderParams & {
    initializationOptions?: ClientOptions;
    uri?: unknown;
    textDocument?: { uri?: unknown };
  };
}

/** Runs until either side leaves, and gives the exit status. */
export function bridge(input: Readable, output: Writable, options: ConnectOptions): Promise<number> {
  return new Promise((finish, fail) => {
    let daemon: Promise<Duplex> | undefined;
    let initialize: Message | undefined;
    let laterRootOf: (uri: unknown) => string | undefined = () => undefined;
    /** The daemons of further folders, by root. */
    const others = new Map<string, Promise<Duplex>>();
    /** Their requests that the client has yet to answer, by the id that it was sent. */
    const asked = new Map<unknown, { id: unknown; root: string }>();
    let shutDown = false;
    let leaving = false;
    /** LSP asks for 1 after an `exit` that no `shutdown` came before. */
    let status = 0;
    /** Requests that the daemon has yet to answer. A client may close its end as soon as it has sent them. */
    const unanswered = new Set<unknown>();
    const leaveIfDone = (): void => {
      if (!leaving || unanswered.size > 0) return;
      if (!daemon) return finish(status);
      for (const joined of [daemon, ...others.values()]) void joined.then((stream) => stream.destroy(), fail);
    };
    const ignore = (): void => {};

    /** Each daemon numbers its requests from 0, so those of a further one are renamed. */
    const forClient = (body: Buffer, laterRoot: string | undefined): Buffer | undefined => {
      const message = parse(body);
      if (message?.id === JOINING_ID) return undefined;
      if (message?.method === undefined) unanswered.delete(message?.id);
      if (!laterRoot || message?.method === undefined || message.id === undefined) return framed(body);
      const id = `${laterRoot} ${JSON.stringify(message.id)}`;
      asked.set(id, { id: message.id, root: laterRoot });
      return frame({ ...message, id });
    };

    const dial = async (root: string, isLater: boolean): Promise<Duplex> => {
      const stream = options.daemon === false ? dialInProcess(root) : await dialDaemon(root);
      // It passes whole messages on, so that those of two daemons never mix.
      const messages = new PassThrough().on('drain', () => stream.resume());
      messages.pipe(output, { end: false });
      const body = (received: Buffer): void => {
        const bytes = forClient(received, isLater ? root : undefined);
        if (bytes && !messages.write(bytes)) stream.pause();
        leaveIfDone();
      };
      stream
        .on('error', ignore)
        .on('data', readFrames({ body, oversized: ignore, broken: ignore }, Infinity));
      stream.once('close', () => messages.end());
      messages.once('end', () => finish(leaving || shutDown ? status : 4));
      return stream;
    };

    const joinLater = async (root: string): Promise<Duplex> => {
      const stream = await dial(root, true);
      stream.write(frame(withOptions({ ...initialize, id: JOINING_ID }, options)));
      stream.write(frame({ jsonrpc: '2.0', method: 'initialized', params: {} }));
      return stream;
    };

    const join = async (first: Message | undefined): Promise<Duplex> => {
      const folders = clientFolders(first?.params ?? {});
      const root = findRoot(
        folders[0] ?? options.cwd ?? '.',
        options.root && resolve(options.cwd ?? '.', options.root),
      );
      initialize = first;
      if (first?.method === 'initialize' && !options.root) laterRootOf = laterRoots(folders);
      const stream = await dial(root, false);
      // A client that skips `initialize` is still held to the rights that the flags give it.
      if (first?.method !== 'initialize' && (options.readOnly || options.deny?.length))
        stream.write(
          frame(
            withOptions(
              { jsonrpc: '2.0', id: 'rights', method: 'initialize', params: { capabilities: {} } } as Message,
              options,
            ),
          ),
        );
      return stream;
    };

    /** With no `to`, it is for the first daemon. */
    const route = (message: Message | undefined, body: Buffer): { to?: Promise<Duplex>; bytes: Buffer } => {
      if (message?.method === 'initialize') return { bytes: frame(withOptions(message, options)) };
      const request = message?.method === undefined ? asked.get(message?.id) : undefined;
      if (request) {
        asked.delete(message!.id);
        return { to: others.get(request.root), bytes: frame({ ...message, id: request.id }) };
      }
      const root = shutDown
        ? undefined
        : laterRootOf(message?.params?.textDocument?.uri ?? message?.params?.uri);
      if (root && !others.has(root)) others.set(root, joinLater(root));
      return { to: root ? others.get(root) : undefined, bytes: framed(body) };
    };

    const forward = (body: Buffer): void => {
      const message = parse(body);
      shutDown ||= message?.method === 'shutdown';
      if (message?.method === 'exit') {
        status = shutDown ? 0 : 1;
        leaving = true;
        return leaveIfDone();
      }
      if (typeof message?.method === 'string' && message.id !== undefined && message.id !== null)
        unanswered.add(message.id);
      if (message?.method === '$/cancelRequest')
        for (const other of others.values()) void other.then((stream) => stream.write(framed(body)), ignore);
      daemon ??= join(message);
      const { to, bytes } = route(message, body);
      (to ?? daemon).then(
        (stream) => stream.write(bytes),
        (error: Error) =>
          output.write(
            frame({
              jsonrpc: '2.0',
              id: message?.id ?? null,
              error: { code: -32603, message: error.message },
            }),
            () => fail(error),
          ),
      );
    };

    input.on(
      'data',
      readFrames(
        { body: forward, oversized: ignore, broken: (problem) => fail(new Error(problem)) },
        Infinity,
      ),
    );
    input.on('end', () => {
      leaving = true;
      leaveIfDone();
      // A dead client's last requests, such as a long wait for changes, must not keep its buffers open.
      setTimeout(() => (unanswered.clear(), leaveIfDone()), LINGER_MS).unref();
    });
    output.on('error', () => finish(0));
  });
}

function parse(body: Buffer): Message | undefined {
  try {
    return (JSON.parse(body.toString()) as Message | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function framed(body: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`Content-Length: ${body.length}\r\n\r\n`), body]);
}

/** The client may narrow its own rights, but only the flags can widen them. */
function withOptions(
  message: Message,
  { name, readOnly, allow = [], deny = [], cwd = '.' }: ConnectOptions,
): Message {
  const own = message.params?.initializationOptions ?? {};
  const initializationOptions = {
    ...own,
    name: name ?? own.name,
    readOnly: readOnly || own.readOnly,
    allow: allow.map((folder) => resolve(cwd, folder)),
    deny: [...deny, ...[own.deny ?? []].flat()],
  };
  return { ...message, params: { ...message.params, initializationOptions } };
}
