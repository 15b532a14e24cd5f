// The language servers of a root, shared by all its clients. None is run, even for its version, without trust.
import { dirname, extname } from 'node:path';
import { bytesOf, pathBelow, realPath, statOf } from '../../disk/files.ts';
import type { ServerStatus, Unchecked } from '../../protocol/results.ts';
import { ServerFailure } from '../../servers/connection.ts';
import { hasRightVersion, installed } from '../../servers/program.ts';
import { languageIdOf, rowsOf, type ServerRow } from '../../servers/rows.ts';
import type { Grammars } from '../../syntax/grammars.ts';
import type { Source } from '../../syntax/source.ts';
import { BoundedMap } from '../../text/bounded-map.ts';
import { Queues } from '../jobs.ts';
import { projectsOf } from './disk-state.ts';
import { ManagedServer, type ManagedParts } from './managed.ts';

export interface ServerSettings {
  /** The rows that ship with stet. */
  readonly shippedFile: string;
  /** The user's settings, which need not exist. They are read anew for each request. Its folder holds the trust too. */
  readonly ownFile: string;
  isTrusted(): boolean;
}

const SWEEP_MS = 1000;

/** How many characters of old text are kept, so that past transactions can be checked. */
const REMEMBERED_TEXT = 8_000_000;

export interface OldText {
  readonly real: string;
  readonly before: Source | undefined;
}

export const UNTRUSTED: Unchecked = {
  cause: 'untrusted',
  why: 'No language server runs here until a person runs `stet trust` in this root.',
};

export class LanguageServers {
  private readonly servers = new Map<string, ManagedServer>();
  private readonly lookups = new Queues();
  /** Whether each program has the version that its row needs, by its path and time. */
  private readonly versions = new BoundedMap<string, boolean>(100);
  private readonly oldTexts = new BoundedMap<string, readonly OldText[]>(1000);
  private parsed: { text: string | undefined; rows: ServerRow[] | Unchecked } | undefined;
  private settingsFolder: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly parts: ManagedParts & { readonly grammars: Grammars },
    private readonly settings: ServerSettings,
  ) {
    parts.documents.onDidChange(({ real }) => {
      for (const server of this.servers.values()) server.follow(real);
    });
  }

  get isTrusted(): boolean {
    return this.settings.isTrusted();
  }

  /** Whether a file could grant trust or name a program to run. No request may write such a file. */
  isSetting(real: string): boolean {
    this.settingsFolder ??= realPath(dirname(this.settings.ownFile));
    return pathBelow(this.settingsFolder.toLowerCase(), real.toLowerCase()) !== undefined;
  }

  /** Gives a test of whether a file is code, or of a kind that some row serves. */
  codeFilter(): (real: string) => boolean {
    const rows = this.rows();
    const isServed = (real: string): boolean =>
      Array.isArray(rows) && rows.some((row) => languageIdOf(row, real));
    return (real) => isServed(real) || this.parts.grammars.languageOf(real).format === 'code';
  }

  /** `serverFor`, for many files at once: it looks only once for each extension. */
  finder(): (real: string) => Promise<ManagedServer | Unchecked> {
    const found = new Map<string, Promise<ManagedServer | Unchecked>>();
    return (real) => {
      if (!found.has(extname(real))) found.set(extname(real), this.serverFor(real));
      return found.get(extname(real))!;
    };
  }

  /** Keeps the texts that a transaction replaced. The oldest transactions go first. */
  remember(transaction: string, files: readonly OldText[]): void {
    const kept = files.map(({ real, before }) => ({ real, before: before?.withText(before.text) }));
    this.oldTexts.set(transaction, kept);
    const sizeOf = (texts: readonly OldText[]): number =>
      texts.reduce((sum, { before }) => sum + (before?.text.length ?? 0), 0);
    let size = sizeOf([...this.oldTexts.values()].flat());
    for (const [id, texts] of this.oldTexts) {
      if (size <= REMEMBERED_TEXT || id === transaction) break;
      this.oldTexts.delete(id);
      size -= sizeOf(texts);
    }
  }

  recall(transaction: string): readonly OldText[] | undefined {
    return this.oldTexts.get(transaction);
  }

  /** The server for a file. It starts when it is first used. */
  async serverFor(real: string): Promise<ManagedServer | Unchecked> {
    const all = this.rows();
    if (!Array.isArray(all)) return all;
    const rows = all.filter((row) => languageIdOf(row, real));
    const kind = extname(real) ? `${extname(real)} files` : 'files with no extension';
    if (rows.length === 0) return { cause: 'no-server', why: `stet knows no language server for ${kind}.` };
    if (!this.isTrusted) return UNTRUSTED;
    const found = await this.lookups.run(['lookup'], () => this.find(rows));
    const names = rows.map(({ id }) => id).join(', ');
    return (
      found ?? {
        cause: 'no-server',
        why: `No language server for ${kind} is installed. stet looked for ${names}.`,
      }
    );
  }

  status(): ServerStatus[] {
    this.sweep();
    return [...this.servers.values()].map((server) => server.status());
  }

  close(): void {
    this.isClosed = true;
    this.stopAll();
  }

  private rows(): ServerRow[] | Unchecked {
    const { shippedFile, ownFile } = this.settings;
    const bytes = bytesOf(ownFile);
    const text = bytes && new TextDecoder().decode(bytes);
    if (this.parsed && this.parsed.text === text) return this.parsed.rows;
    this.stopAll();
    const rows = rowsOf(bytesOf(shippedFile)!.toString(), text);
    const usable = Array.isArray(rows) ? rows : failed(`${ownFile} cannot be used: ${rows.fault}`);
    this.parsed = { text, rows: usable };
    return usable;
  }

  private async find(rows: readonly ServerRow[]): Promise<ManagedServer | undefined> {
    const known = rows.map(({ id }) => this.servers.get(id)).find((server) => server !== undefined);
    if (known) return known;
    const { root } = this.parts;
    const files = await this.parts.allFiles();
    for (const row of rows) {
      for (const file of await installed(row, [...new Set([root, ...projectsOf(row, root, files)])])) {
        const key = `${row.id} ${file} ${statOf(file)?.ctimeMs}`;
        if (!this.versions.has(key)) this.versions.set(key, await hasRightVersion(row, file, root));
        if (this.versions.get(key) && !this.isClosed) return this.add(row, file);
      }
    }
    return undefined;
  }

  private add(row: ServerRow, file: string): ManagedServer {
    const server = new ManagedServer(row, file, this.parts);
    this.servers.set(row.id, server);
    this.timer ??= setInterval(() => this.sweep(), SWEEP_MS).unref();
    return server;
  }

  private sweep(): void {
    const servers = [...this.servers.values()];
    if (servers.some(({ isRunning }) => isRunning) && !this.isTrusted) this.stopAll();
    for (const server of servers) server.stopIfIdle();
  }

  private stopAll(): void {
    for (const server of this.servers.values()) server.close();
    this.servers.clear();
    clearInterval(this.timer);
    this.timer = undefined;
  }
}

function failed(why: string): Unchecked {
  return { cause: 'failed', why };
}

/** What work with a server gives, or why the server failed. */
export async function orUnchecked<T>(work: Promise<T>): Promise<T | Unchecked> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ServerFailure) return failed(error.message);
    throw error;
  }
}

export function isUnchecked(value: object): value is Unchecked {
  return 'cause' in value;
}
