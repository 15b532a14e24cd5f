// Joins an LSP client on stdio to its workspace's daemon. Messages pass unchanged, but for `initialize`.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Duplex, Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { findRoot } from '../../install/address.ts';
import { frame, readFrames } from '../../protocol/framing.ts';
import type { ClientOptions } from '../../protocol/requests.ts';
import { dialDaemon, dialInProcess } from './dial.ts';
import type { ConnectOptions } from './options.ts';

const LINGER_MS = 5000;

interface Message {
  id?: unknown;
  method?: string;
  params?: {
    rootUri?: string;
    rootPath?: string;
    workspaceFolders?: { uri: string }[];
    initializationOptions?: ClientOptions;
  };
}

/** Runs until either side leaves, and gives the exit status. */
export function bridge(input: Readable, output: Writable, options: ConnectOptions): Promise<number> {
  return new Promise((finish, fail) => {
    let daemon: Promise<Duplex> | undefined;
    let shutDown = false;
    let leaving = false;
    /** LSP asks for 1 after an `exit` that no `shutdown` came before. */
    let status = 0;
    /** Requests that the daemon has yet to answer. A client may close its end as soon as it has sent them. */
    const unanswered = new Set<unknown>();
    const leaveIfDone = (): void => {
      if (!leaving || unanswered.size > 0) return;
      if (daemon) void daemon.then((stream) => stream.destroy(), fail);
      else finish(status);
    };
    const ignore = (): void => {};

    const join = async (first: Message | undefined): Promise<Duplex> => {
      const root = findRoot(
        clientFolder(first) ?? options.cwd ?? '.',
        options.root && resolve(options.cwd ?? '.', options.root),
      );
      const stream = options.daemon === false ? dialInProcess(root) : await dialDaemon(root);
      const answered = (body: Buffer): void => {
        const message = parse(body);
        if (message?.method === undefined) unanswered.delete(message?.id);
        leaveIfDone();
      };
      stream.on('error', ignore).pipe(output, { end: false });
      stream.on('data', readFrames({ body: answered, oversized: ignore, broken: ignore }, Infinity));
      stream.once('close', () => finish(leaving || shutDown ? status : 4));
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
      const bytes =
        message?.method === 'initialize'
          ? frame(withOptions(message, options))
          : Buffer.concat([Buffer.from(`Content-Length: ${body.length}\r\n\r\n`), body]);
      (daemon ??= join(message)).then(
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

function clientFolder(message: Message | undefined): string | undefined {
  const { rootUri, rootPath, workspaceFolders } = message?.params ?? {};
  const uri = workspaceFolders?.[0]?.uri ?? rootUri;
  try {
    const folder = uri?.startsWith('file:') ? fileURLToPath(uri) : rootPath;
    return folder && statSync(folder).isDirectory() ? folder : undefined;
  } catch {
    // Over ssh, the client's folder may not exist on this side, or its URI may name a host.
    return undefined;
  }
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
