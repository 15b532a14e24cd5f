// Serves one client's connection. This folder speaks LSP and holds no editing logic.
import type { Duplex } from 'node:stream';
import { createConnection, createProtocolConnection, ErrorCodes, ResponseError } from 'vscode-languageserver';
import { clientOptions } from '../protocol/requests.ts';
import { Client } from '../workspace/access.ts';
import type { Parts } from '../workspace/parts.ts';
import { handlersFor } from '../workspace/requests/index.ts';
import { syncKindFor } from './editor.ts';
import { serveLending } from './lend.ts';
import { serveRequests } from './requests.ts';
import type { Lifetime, Session } from './session.ts';
import { serveSymbols } from './symbols.ts';
import { serveSync } from './sync.ts';
import { SocketReader, SocketWriter } from './transport.ts';

export function serve(parts: Parts, socket: Duplex, lifetime: Lifetime): Pick<Session, 'isBorrower'> {
  // The package's `/node` entry would end the whole process when one client leaves.
  const connection = createConnection(
    (logger) => createProtocolConnection(new SocketReader(socket), new SocketWriter(socket), logger),
    {
      shutdownReceived: false,
      initialize() {},
      exit: () => void socket.end(),
    },
  );
  const left = new AbortController();
  let unsubscribe: (() => void) | undefined;
  const session: Session = {
    connection,
    signal: left.signal,
    client: new Client(parts.root, 'anonymous'),
    subscribe(on) {
      unsubscribe?.();
      unsubscribe =
        on && !left.signal.aborted
          ? parts.follower.subscribe(
              session.client,
              (change, cursor) =>
                void connection.sendNotification('stet/didChange', { cursor, changes: [change] }),
            )
          : undefined;
    },
  };

  connection.onInitialize((params) => {
    if (session.initialization)
      return new ResponseError(ErrorCodes.InvalidRequest, 'This connection is already initialized.', {
        retry: false,
      });
    const options = clientOptions.safeParse(params.initializationOptions ?? {}, { jitless: true });
    // An empty Lua table arrives as a list.
    if (!options.success && JSON.stringify(params.initializationOptions) !== '[]') {
      const [issue] = options.error.issues;
      session.client = new Client(parts.root, 'anonymous', { deny: ['**'] });
      return new ResponseError(
        ErrorCodes.InvalidParams,
        `initializationOptions.${issue!.path.join('.')}: ${issue!.message}.`,
        { retry: false },
      );
    }
    session.initialization = params;
    session.wantsParts = options.data?.messageParts;
    session.client = new Client(
      parts.root,
      String(options.data?.name ?? params.clientInfo?.name ?? 'anonymous').slice(0, 100),
      options.data,
    );
    parts.clients.add(session.client);
    if (options.data?.subscribe) session.subscribe(true);
    return {
      serverInfo: { name: 'stet' },
      capabilities: {
        positionEncoding: 'utf-16',
        textDocumentSync: { openClose: true, change: syncKindFor(params), save: true },
        documentSymbolProvider: true,
        workspaceSymbolProvider: { workDoneProgress: true },
        experimental: { stet: { root: parts.root } },
      },
    };
  });
  serveRequests(session, lifetime, handlersFor(parts), parts);
  serveSync(session, lifetime, parts);
  serveSymbols(session, parts);
  serveLending(session, parts);

  socket.on('error', () => socket.destroy());
  socket.once('close', () => {
    parts.clients.delete(session.client);
    session.subscribe(false);
    left.abort();
    connection.dispose();
  });
  connection.listen();
  return session;
}
