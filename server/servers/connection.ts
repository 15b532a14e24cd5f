// The connection to one running language server. It ends a server that crashes, hangs or floods, and says which.
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  ResponseError,
  type ConfigurationParams,
  type InitializeResult,
  type MessageConnection,
  type ServerCapabilities,
} from 'vscode-languageserver-protocol/node';
import { launch, memoryOf, type Program } from './program.ts';
import type { ServerRow } from './rows.ts';

/** Why a server gave no answer, as a sentence. */
export class ServerFailure extends Error {}

/** The server still runs, and has answered a request with an error. */
export class ErrorAnswer extends ServerFailure {}

/** A server floods when it sends more than one of these within the window, or so many bytes in place of an answer. */
const FLOOD = { windowMs: 5000, bytes: 64_000_000, messages: 25_000 };
/** A server that keeps talking gets this many times its patience for one answer. */
const BUSY_PATIENCE = 12;
/** The error codes by which a server asks for a request again: ContentModified and ServerCancelled. */
const RETRY_CODES = [-32801, -32802];
const RETRY_MS = 50;
const KEPT_STDERR = 2000;

const clientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  window: { workDoneProgress: true },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
    fileOperations: { willRename: true },
  },
  textDocument: {
    diagnostic: { dynamicRegistration: true },
    publishDiagnostics: { versionSupport: true },
    definition: {},
    references: {},
    rename: {},
  },
  experimental: { serverStatusNotification: true },
};

export const uriOf = (real: string): string => pathToFileURL(real).href;

export class Connection {
  capabilities: ServerCapabilities = {};
  /** Set once it has ended. */
  failure: ServerFailure | undefined;
  /** Whether its answers are whole. */
  isReady = false;
  private readonly program: Program;
  private readonly rpc: MessageConnection;
  private readonly listeners = new Set<(method?: string, params?: unknown) => void>();
  private readonly waiting = new Set<(failure: ServerFailure) => void>();
  private hasSignalled: boolean;
  private heardAt = Date.now();
  private answeredAt = 0;
  private received = { since: Date.now(), bytes: 0, messages: 0 };
  private stderr = '';

  constructor(
    readonly row: ServerRow,
    file: string,
    private readonly root: string,
    private readonly projects: readonly string[],
  ) {
    this.hasSignalled = !row.ready;
    this.program = launch(file, row.command.slice(1), row, root);
    const { child } = this.program;
    child.on('error', (error) => this.end(`could not be started (${error.message})`));
    child.on('exit', () => this.program.kill());
    child.on('close', (code, signal) =>
      this.end(`exited with ${signal ?? `status ${code}`}${this.lastWords()}`),
    );
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      this.stderr = (this.stderr + chunk).slice(-KEPT_STDERR);
      this.count(chunk.length, 0);
    });
    child.stdout.on('data', (chunk: Buffer) => {
      this.heardAt = Date.now();
      this.count(chunk.length, 0);
    });
    this.rpc = createMessageConnection(child.stdout, child.stdin);
    this.rpc.onRequest((method, params) => this.answer(method, params));
    this.rpc.onNotification((method, params) => this.hear(method, params));
    this.rpc.onUnhandledProgress(() => this.count(0, 1));
    this.rpc.listen();
  }

  get pid(): number | undefined {
    return this.program.child.pid;
  }

  get memory(): number | undefined {
    return this.pid === undefined ? undefined : memoryOf(this.pid);
  }

  async initialize(): Promise<void> {
    const { capabilities } = await this.send<InitializeResult>('initialize', {
      processId: process.pid,
      clientInfo: { name: 'stet' },
      rootUri: uriOf(this.projects.length === 1 ? this.projects[0]! : this.root),
      workspaceFolders: this.workspaceFolders(),
      capabilities: clientCapabilities,
      initializationOptions: this.row.initializationOptions,
    });
    this.capabilities = capabilities;
    this.notify('initialized', {});
  }

  /** Waits until the server's answers are whole, and then for its answer. */
  async request<T>(method: string, params: object): Promise<T> {
    if (!this.hasSignalled) await this.notification(() => this.hasSignalled || undefined);
    const answer = await this.send<T>(method, params);
    this.isReady = true;
    return answer;
  }

  notify(method: string, params: object): void {
    // A failed write means that the server has gone, which its exit reports.
    if (!this.failure) this.rpc.sendNotification(method, params).catch(() => {});
  }

  /** Waits for an answer that comes as a notification: the first of that method from which `pick` takes something. */
  async answerIn<P, T>(method: string, pick: (params: P) => T | undefined): Promise<T> {
    const answer = await this.notification((heard, params) =>
      heard === method ? pick(params as P) : undefined,
    );
    this.isReady = true;
    return answer;
  }

  private async notification<T>(pick: (method?: string, params?: unknown) => T | undefined): Promise<T> {
    let listener!: (method?: string, params?: unknown) => void;
    const picked = new Promise<T>((resolve) => {
      listener = (method, params) => {
        const value = pick(method, params);
        if (value !== undefined) resolve(value);
      };
    });
    this.listeners.add(listener);
    try {
      return await this.patiently(picked);
    } finally {
      this.listeners.delete(listener);
    }
  }

  /** `what` completes a sentence that starts with the server's name. */
  end(what: string): void {
    if (this.failure) return;
    this.failure = new ServerFailure(`${this.row.id} ${what}.`);
    for (const fail of this.waiting) fail(this.failure);
    this.rpc.dispose();
    this.program.kill();
    const { stdin, stdout, stderr } = this.program.child;
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
  }

  private async send<T>(method: string, params: object): Promise<T> {
    for (const until = Date.now() + this.row.patienceMs; ; await sleep(RETRY_MS)) {
      if (this.failure) throw this.failure;
      try {
        return await this.patiently(this.rpc.sendRequest<T>(method, params));
      } catch (error) {
        if (this.failure) throw this.failure;
        if (error instanceof ResponseError && RETRY_CODES.includes(error.code) && Date.now() < until)
          continue;
        throw new ErrorAnswer(`${this.row.id} answered: ${oneLine((error as Error).message)}`);
      }
    }
  }

  private async patiently<T>(answer: Promise<T>): Promise<T> {
    if (this.failure) throw this.failure;
    const { patienceMs } = this.row;
    const askedAt = Date.now();
    const watch = setInterval(() => {
      const waited = Date.now() - askedAt;
      const silent = Math.min(waited, Date.now() - this.heardAt);
      if (silent > patienceMs || waited > BUSY_PATIENCE * patienceMs)
        this.end(`gave no answer in ${Math.round(waited / 1000)} s, and was stopped`);
    }, patienceMs / 10);
    let fail!: (failure: ServerFailure) => void;
    const ended = new Promise<never>((_, reject) => this.waiting.add((fail = reject)));
    try {
      return await Promise.race([answer, ended]);
    } finally {
      clearInterval(watch);
      this.waiting.delete(fail);
      this.answeredAt = Date.now();
    }
  }

  private hear(method: string, params: unknown): void {
    this.count(0, 1);
    const { ready } = this.row;
    if (method === ready?.method) {
      const said = JSON.stringify(params);
      if (ready.matches.test(said)) this.hasSignalled = true;
      else if (ready.until?.test(said)) this.hasSignalled = false;
    }
    for (const listener of this.listeners) listener(method, params);
  }

  /** A server is told its settings and folders. It may not edit: all edits are stet's own transactions. */
  private answer(method: string, params: unknown): unknown {
    this.count(0, 1);
    if (method === 'workspace/workspaceFolders') return this.workspaceFolders();
    if (method === 'workspace/applyEdit') return { applied: false };
    if (method !== 'workspace/configuration') return null;
    return (params as ConfigurationParams).items.map(
      ({ section = '' }) => this.row.settings[section] ?? null,
    );
  }

  private workspaceFolders(): { uri: string; name: string }[] {
    return this.projects.map((folder) => ({ uri: uriOf(folder), name: basename(folder) }));
  }

  private count(bytes: number, messages: number): void {
    if (Date.now() - this.received.since > FLOOD.windowMs) {
      // On a busy machine a flood is slow, and would never fill one window.
      const isOwing = this.waiting.size > 0 && this.answeredAt < this.received.since;
      this.received = { since: Date.now(), bytes: isOwing ? this.received.bytes : 0, messages: 0 };
    }
    this.received.bytes += bytes;
    this.received.messages += messages;
    if (this.received.bytes > FLOOD.bytes || this.received.messages > FLOOD.messages)
      this.end('flooded its connection, and was stopped');
  }

  private lastWords(): string {
    const last = this.stderr.trim().split('\n').at(-1);
    return last ? ` (${oneLine(last)})` : '';
  }
}

function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, ' ').slice(0, 500);
}
