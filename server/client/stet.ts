// The typed client. It holds no editing logic: each method is one request.
import { resolve } from 'node:path';
import { findRoot } from '../install/roots.ts';
import { isMethod, methods } from '../protocol/methods.ts';
import type { Method, Params, Results } from '../protocol/requests.ts';
import type { FeedChange } from '../protocol/results.ts';
import type { Edit } from '../protocol/targets.ts';
import { Channel, Disconnected } from './connection/channel.ts';
import { dial, dialRunning } from './connection/dial.ts';
import type { ConnectOptions } from './connection/options.ts';

export interface RequestOptions {
  signal?: AbortSignal;
  /** Called with the progress of a long search. */
  onProgress?(message: string): void;
}

const RECONNECTS = 2;

/**
 * A client of one workspace. It connects at the first request, and again if the daemon has died.
 * An idle client does not keep its process alive. A refusal rejects with a `StetError`.
 */
export class Stet {
  /** The workspace's real path. Paths in requests and answers are relative to it. */
  readonly root: string;
  private channel: Promise<Channel> | undefined;
  private readonly progress = new Map<unknown, (message: string) => void>();
  private readonly subscribers = new Set<(change: FeedChange) => void>();
  /** Keeps the process alive while anyone is subscribed. */
  private listening: ReturnType<typeof setInterval> | undefined;
  private requests = 0;
  private readonly notices: string[] = [];
  private hasWarned = false;

  constructor(private readonly options: ConnectOptions = {}) {
    this.root = findRoot(options.cwd ?? process.cwd(), options.root);
  }

  outline(params: Params<'stet/outline'> = {}, options?: RequestOptions): Promise<Results['stet/outline']> {
    return this.request('stet/outline', params, options);
  }

  read(params: Params<'stet/read'>, options?: RequestOptions): Promise<Results['stet/read']> {
    return this.request('stet/read', params, options);
  }

  locate(params: Params<'stet/locate'>, options?: RequestOptions): Promise<Results['stet/locate']> {
    return this.request('stet/locate', params, options);
  }

  /** Takes a whole request, a list of edits, or one edit. */
  edit(params: Params<'stet/edit'> | Edit[] | Edit, options?: RequestOptions): Promise<Results['stet/edit']> {
    return this.request('stet/edit', 'edits' in params ? params : { edits: [params].flat() }, options);
  }

  undo(params: Params<'stet/undo'> = {}): Promise<Results['stet/undo']> {
    return this.request('stet/undo', params);
  }

  diagnostics(
    params: Params<'stet/diagnostics'> = {},
    options?: RequestOptions,
  ): Promise<Results['stet/diagnostics']> {
    return this.request('stet/diagnostics', params, options);
  }

  history(params: Params<'stet/history'> = {}): Promise<Results['stet/history']> {
    return this.request('stet/history', params);
  }

  changes(params: Params<'stet/changes'> = {}, options?: RequestOptions): Promise<Results['stet/changes']> {
    return this.request('stet/changes', params, options);
  }

  /** The cursor, the selection, the open files and the diagnostics of each connected editor. */
  editors(): Promise<Results['stet/editors']> {
    return this.request('stet/editors', {});
  }

  /** Sentences that came with the answers since the last call, such as that a person has reverted an edit. */
  takeNotices(): string[] {
    return this.notices.splice(0);
  }

  status(): Promise<Results['stet/status']> {
    return this.request('stet/status', {});
  }

  /** Calls `listener` with each change as it happens. Returns a function that unsubscribes. */
  async subscribe(listener: (change: FeedChange) => void): Promise<() => void> {
    this.subscribers.add(listener);
    await this.changes({ subscribe: true });
    this.listening ??= setInterval(() => {}, 2 ** 30);
    return () => {
      if (!this.subscribers.delete(listener) || this.subscribers.size > 0) return;
      this.stopListening();
      this.changes({ subscribe: false }).catch(() => {});
    };
  }

  /** Any request. One that writes gets a `requestId`, so that sending it again after a lost connection is safe. */
  request<M extends Method>(method: M, params: Params<M>, options?: RequestOptions): Promise<Results[M]>;
  request(method: string, params: unknown, options?: RequestOptions): Promise<unknown>;
  async request(
    method: string,
    params: unknown,
    { signal, onProgress }: RequestOptions = {},
  ): Promise<unknown> {
    const id = `${Date.now().toString(36)}-${process.pid}-${++this.requests}-${Math.random().toString(36).slice(2)}`;
    const row = isMethod(method) ? methods[method] : undefined;
    const follows = onProgress && row?.progress;
    const isObject = typeof params === 'object' && params !== null && !Array.isArray(params);
    const sent = isObject
      ? {
          ...params,
          ...(row?.writes && { requestId: (params as { requestId?: string }).requestId ?? id }),
          ...(follows && { workDoneToken: id }),
        }
      : params;
    if (follows) this.progress.set(id, onProgress);
    try {
      return await this.send(method, sent, signal);
    } finally {
      this.progress.delete(id);
    }
  }

  /** Stops the workspace's daemon, and gives its process id, or nothing if none was running. */
  async stopDaemon(): Promise<number | undefined> {
    await this.close();
    const socket = await dialRunning(this.root);
    if (!socket) return undefined;
    const channel = new Channel(socket, () => {});
    const release = channel.hold();
    try {
      const { pid } = (await channel.request('stet/stop', {})) as Results['stet/stop'];
      await channel.closed;
      return pid;
    } catch (error) {
      // A daemon that is dying still takes a connection, and then drops it.
      if (error instanceof Disconnected) return undefined;
      throw error;
    } finally {
      release();
    }
  }

  /** Ends the connection. The daemon stays for other clients. */
  async close(): Promise<void> {
    const channel = this.channel;
    this.channel = undefined;
    this.stopListening();
    (await channel?.catch(() => undefined))?.close();
  }

  /** Sends the request again when the connection is lost, unless this client closed it. */
  private async send(method: string, params: unknown, signal: AbortSignal | undefined): Promise<unknown> {
    for (let tries = 0; ; tries++) {
      try {
        return await (await this.connect()).request(method, params, signal);
      } catch (error) {
        const mayRetry = tries < RECONNECTS && this.channel && method !== 'stet/stop';
        if (!(error instanceof Disconnected) || !mayRetry) throw error;
      }
    }
  }

  private stopListening(): void {
    this.subscribers.clear();
    clearInterval(this.listening);
    this.listening = undefined;
  }

  private async connect(): Promise<Channel> {
    const current = (this.channel ??= this.open());
    const channel = await current.catch((error: unknown) => {
      if (this.channel === current) this.channel = undefined;
      throw error;
    });
    if (channel.isOpen) return channel;
    if (this.channel === current) this.channel = this.open();
    return this.channel ?? channel;
  }

  private async open(): Promise<Channel> {
    const { name = 'script', daemon = true, readOnly, allow, deny, cwd = '.' } = this.options;
    const channel = new Channel(await dial(this.root, daemon, (text) => this.warn(text)), (method, params) =>
      this.onNotification(method, params),
    );
    const initializationOptions = {
      readOnly,
      deny,
      allow: allow?.map((folder) => resolve(cwd, folder)),
      subscribe: this.subscribers.size > 0,
      messageParts: true,
    };
    // The daemon handles messages in order, so the first request need not wait for this answer.
    channel
      .request('initialize', {
        processId: null,
        rootUri: null,
        capabilities: {},
        clientInfo: { name },
        initializationOptions,
      })
      .catch(() => {});
    channel.closed.then(() => (this.subscribers.size > 0 ? this.connect() : undefined)).catch(() => {});
    return channel;
  }

  private warn(text: string): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    if (this.options.onWarning) this.options.onWarning(text);
    else console.error(`stet: ${text}`);
  }

  private onNotification(method: string, params: unknown): void {
    if (method === '$/progress') {
      const { token, value } = params as { token: unknown; value: { message?: string } };
      if (value.message) this.progress.get(token)?.(value.message);
    } else if (method === 'stet/notices') {
      this.notices.push(...(params as { notices: string[] }).notices);
    } else if (method === 'stet/didChange') {
      for (const change of (params as { changes: FeedChange[] }).changes)
        for (const listener of this.subscribers) listener(change);
    }
  }
}

/** A client that has reached its workspace, starting the daemon if need be. */
export async function connect(options?: ConnectOptions): Promise<Stet> {
  const stet = new Stet(options);
  await stet.status();
  return stet;
}
