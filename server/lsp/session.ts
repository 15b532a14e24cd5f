// One client's connection, as the request handlers of this folder see it.
import type { Connection, InitializeParams } from 'vscode-languageserver';
import type { Client } from '../workspace/access.ts';

export interface Session {
  /** Whether the other end is another root's process, which asks for buffers. */
  isBorrower?: boolean;
  readonly connection: Connection;
  /** Aborted when the client leaves. */
  readonly signal: AbortSignal;
  /** Set by `initialize`. Until then, a client with no name and the default rights. */
  client: Client;
  initialization?: InitializeParams;
  /** The client asked for `messageParts` in answers. */
  wantsParts?: boolean;
  /** Turns `stet/didChange` notifications on or off. */
  subscribe(on: boolean): void;
}

/** How long the server runs. Inside a client's own process, neither of these does anything. */
export interface Lifetime {
  /** Counts a request as running, so that the server does not exit, until it settles. */
  track<T>(work: Promise<T>): Promise<T>;
  stop(): void;
}
