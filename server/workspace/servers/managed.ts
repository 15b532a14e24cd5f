// One row's server in one root: started on first need, kept in step with the files, and stopped when idle.
import type { ServerStatus } from '../../protocol/results.ts';
import { Connection, ServerFailure } from '../../servers/connection.ts';
import { LanguageServer, type DiskChange } from '../../servers/language-server.ts';
import { languageIdOf, type ServerRow } from '../../servers/rows.ts';
import type { Documents } from '../documents/store.ts';
import type { Buffers } from '../editors/buffers.ts';
import { Queues } from '../jobs.ts';
import { DiskState, projectsOf } from './disk-state.ts';
import { Turn, trueDocument } from './turn.ts';

export interface ManagedParts {
  readonly root: string;
  readonly documents: Documents;
  readonly buffers: Buffers;
  /** Every file of the workspace, whoever may read it. */
  allFiles(): Promise<string[]>;
}

/** So many files stay open between turns, since some servers unload a project that has none. */
const KEPT_OPEN = 30;
/** After so many failures within the time, it is not started again until the first is that old. */
const FAILURES = { count: 3, withinMs: 5 * 60_000 };

export class ManagedServer {
  private server: LanguageServer | undefined;
  private readonly disk: DiskState;
  private readonly queue = new Queues();
  private failures: { at: number; failure: ServerFailure }[] = [];
  /** Files that the server hears of although they are ignored, because stet has loaded them. */
  private readonly named = new Set<string>();
  /** Files that it must keep open, because it would not read their new text from the disk. */
  private readonly pinned = new Set<string>();
  private generation = 0;
  private turns = 0;
  private usedAt = Date.now();
  private isClosed = false;

  constructor(
    readonly row: ServerRow,
    private readonly file: string,
    private readonly parts: ManagedParts,
  ) {
    this.disk = new DiskState(row);
  }

  get isRunning(): boolean {
    return this.server !== undefined && !this.server.connection.failure;
  }

  /** Whether a turn is waiting behind the one that is running. */
  get isWanted(): boolean {
    return this.turns > 1;
  }

  isConfiguration(real: string): boolean {
    return this.disk.isConfiguration(real);
  }

  follow(real: string): void {
    if (languageIdOf(this.row, real)) this.named.add(real);
  }

  /** Runs one turn, after those that came before. It throws a `ServerFailure` if the server cannot answer. */
  async use<T>(work: (turn: Turn) => Promise<T>): Promise<T> {
    this.turns++;
    try {
      return await this.queue.run(['turn'], async () => {
        const turn = new Turn(await this.synced(), this.parts.documents, this.generation);
        try {
          return await work(turn);
        } finally {
          await turn.end();
          this.closeOldest(turn.server);
        }
      });
    } finally {
      this.turns--;
      this.usedAt = Date.now();
    }
  }

  stopIfIdle(): void {
    if (this.turns === 0 && Date.now() - this.usedAt > this.row.idleMs && this.isRunning) this.stop();
  }

  /** It will not start again. */
  close(): void {
    this.isClosed = true;
    this.stop();
  }

  status(): ServerStatus {
    const { id } = this.row;
    const connection = this.server?.connection;
    const failure = connection ? connection.failure : this.restingAfter();
    if (failure) return { id, state: 'failed', why: failure.message };
    if (!connection) return { id, state: 'stopped' };
    return {
      id,
      state: connection.isReady ? 'ready' : 'starting',
      pid: connection.pid,
      memory: connection.memory,
    };
  }

  private stop(): void {
    this.server?.connection.end('was stopped');
    this.server = undefined;
  }

  private restingAfter(): ServerFailure | undefined {
    this.failures = this.failures.filter(({ at }) => Date.now() - at < FAILURES.withinMs);
    return this.failures.length >= FAILURES.count ? this.failures.at(-1)!.failure : undefined;
  }

  private async synced(): Promise<LanguageServer> {
    const { buffers } = this.parts;
    const failure = this.server?.connection.failure;
    if (failure) {
      this.failures.push({ at: Date.now(), failure });
      this.server = undefined;
    }
    const resting = this.restingAfter();
    if (resting) throw resting;
    const inEditors = buffers.files().filter((real) => languageIdOf(this.row, real));
    await buffers.flush(inEditors, false);
    const files = await this.parts.allFiles();
    const changes = await this.disk.update(new Set([...files, ...this.named]));
    if (this.needsRestart(changes)) this.stop();
    if (changes.size > 0) this.generation++;
    if (this.server) this.tell(this.server, changes);
    const server = this.server ?? (await this.start(files));
    for (const real of new Set([...server.openFiles, ...inEditors, ...this.pinned])) {
      const text = (await trueDocument(this.parts.documents, real))?.source.text;
      if (text !== server.textOf(real)) this.generation++;
      if (text === undefined) server.close(real);
      else server.show(real, text);
    }
    return server;
  }

  private needsRestart(changes: ReadonlyMap<string, DiskChange>): boolean {
    const missesDeletion = (change: DiskChange): boolean => !this.row.readsChanges && change === 'deleted';
    return [...changes].some(([real, change]) => this.isConfiguration(real) || missesDeletion(change));
  }

  private tell(server: LanguageServer, changes: ReadonlyMap<string, DiskChange>): void {
    for (const [real, change] of changes) {
      if (change === 'deleted') server.close(real);
      else if (!this.row.readsChanges) this.pinned.add(real);
    }
    server.tellOfDisk(changes);
  }

  private async start(files: readonly string[]): Promise<LanguageServer> {
    const { row, file, parts } = this;
    if (this.isClosed) throw new ServerFailure(`${row.id} was stopped.`);
    const connection = new Connection(row, file, parts.root, projectsOf(row, parts.root, files));
    const server = new LanguageServer(connection);
    this.server = server;
    this.pinned.clear();
    this.generation++;
    try {
      await connection.initialize();
    } catch (error) {
      connection.end('refused to start');
      throw error;
    }
    return server;
  }

  private closeOldest(server: LanguageServer): void {
    const isNeeded = (real: string): boolean =>
      this.pinned.has(real) || this.parts.buffers.of(real).length > 0;
    const spare = server.openFiles.filter((real) => !isNeeded(real));
    for (const real of spare.slice(0, -KEPT_OPEN)) server.close(real);
  }
}
