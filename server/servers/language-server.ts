// What stet asks of a language server, in terms of real paths and offsets into the texts that it was sent.
import { fileURLToPath } from 'node:url';
import type {
  Diagnostic,
  Location,
  LocationLink,
  Position,
  PublishDiagnosticsParams,
  Range,
  TextEdit,
  WorkspaceEdit,
} from 'vscode-languageserver-protocol';
import { realPath } from '../disk/files.ts';
import { ServerFailure, uriOf, type Connection } from './connection.ts';
import { languageIdOf } from './rows.ts';

export interface Place {
  readonly real: string;
  readonly range: Range;
}

export interface ServerEdit extends Place {
  readonly newText: string;
}

export interface ServerDiagnostic {
  readonly range: Range;
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
}

export type DiskChange = 'created' | 'changed' | 'deleted';

const CHANGE_TYPES: Record<DiskChange, number> = { created: 1, changed: 2, deleted: 3 };

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code: number;
  category: string;
}

export class LanguageServer {
  /** The text that it has for each open file. */
  private readonly texts = new Map<string, string>();
  private version = 0;
  private pushes: Promise<unknown> = Promise.resolve();

  constructor(readonly connection: Connection) {}

  get openFiles(): string[] {
    return [...this.texts.keys()];
  }

  textOf(real: string): string | undefined {
    return this.texts.get(real);
  }

  /** Opens a file with this text, or changes it to that. */
  show(real: string, text: string): void {
    const known = this.texts.get(real);
    if (known === text) return;
    this.texts.set(real, text);
    if (known !== undefined) return this.change(real, text);
    const languageId = languageIdOf(this.connection.row, real);
    const textDocument = { uri: uriOf(real), languageId, version: ++this.version, text };
    this.connection.notify('textDocument/didOpen', { textDocument });
  }

  /** From then on it reads the file from the disk. */
  close(real: string): void {
    if (this.texts.delete(real)) this.connection.notify('textDocument/didClose', identify(real));
  }

  tellOfDisk(changes: ReadonlyMap<string, DiskChange>): void {
    if (changes.size === 0) return;
    const events = [...changes].map(([real, change]) => ({ uri: uriOf(real), type: CHANGE_TYPES[change] }));
    this.connection.notify('workspace/didChangeWatchedFiles', { changes: events });
  }

  /** The errors and warnings of an open file, for the texts that the server has at this moment. */
  async diagnostics(real: string): Promise<ServerDiagnostic[]> {
    const ways = {
      pull: () => this.pulled(real),
      push: () => this.pushed(real),
      tsserver: () => this.fromTsserver(real),
    };
    const all = await ways[this.connection.row.diagnostics]();
    return all
      .filter(({ severity = 1 }) => severity <= 2)
      .map(({ range, severity, code, message }) => ({
        range,
        severity: severity === 2 ? 'warning' : 'error',
        code: String(code ?? ''),
        message: typeof message === 'string' ? message : message.value,
      }));
  }

  async references(real: string, position: Position): Promise<Place[]> {
    const params = { ...identify(real), position, context: { includeDeclaration: true } };
    return placesOf(await this.connection.request('textDocument/references', params));
  }

  async definitions(real: string, position: Position): Promise<Place[]> {
    return placesOf(
      await this.connection.request('textDocument/definition', { ...identify(real), position }),
    );
  }

  async rename(real: string, position: Position, newName: string): Promise<ServerEdit[]> {
    return this.editsOf(
      await this.connection.request('textDocument/rename', { ...identify(real), position, newName }),
    );
  }

  /** The edits that keep the imports of these files, and their own imports, true once they are moved. */
  async importsAfter(moves: readonly { from: string; to: string }[]): Promise<ServerEdit[]> {
    const { capabilities, row } = this.connection;
    if (!capabilities.workspace?.fileOperations?.willRename)
      throw new ServerFailure(`${row.id} does not update imports.`);
    const files = moves.map(({ from, to }) => ({ oldUri: uriOf(from), newUri: uriOf(to) }));
    return this.editsOf(await this.connection.request('workspace/willRenameFiles', { files }));
  }

  private change(real: string, text: string): void {
    const textDocument = { uri: uriOf(real), version: ++this.version };
    this.connection.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
  }

  private async pulled(real: string): Promise<Diagnostic[]> {
    const report = await this.connection.request<{ items?: Diagnostic[] | null } | null>(
      'textDocument/diagnostic',
      identify(real),
    );
    if (report?.items === undefined)
      throw new ServerFailure(`${this.connection.row.id} gave no diagnostics.`);
    return report.items ?? [];
  }

  /**
   * Opens the file anew, and takes the push that names the new version. After a mere change, clangd first pushes
   * what it found with the old headers. Files go one at a time, so that none is closed while another is checked.
   */
  private pushed(real: string): Promise<Diagnostic[]> {
    const next = this.pushes.then(() => {
      const text = this.texts.get(real)!;
      this.close(real);
      this.show(real, text);
      const { version } = this;
      return this.connection.answerIn('textDocument/publishDiagnostics', (push: PublishDiagnosticsParams) =>
        push.version === version && realOf(push.uri) === real ? push.diagnostics : undefined,
      );
    });
    this.pushes = next.catch(() => {});
    return next;
  }

  /** typescript-language-server's pushes have no version, but it passes requests on to tsserver. */
  private async fromTsserver(real: string): Promise<Diagnostic[]> {
    const found: TsserverDiagnostic[] = [];
    for (const request of ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync']) {
      const answer = await this.connection.request<{ body?: TsserverDiagnostic[] } | null>(
        'workspace/executeCommand',
        {
          command: 'typescript.tsserverRequest',
          arguments: [request, { file: uriOf(real) }],
        },
      );
      if (!answer?.body) throw new ServerFailure(`${this.connection.row.id} gave no diagnostics.`);
      found.push(...answer.body);
    }
    const at = ({ line, offset }: TsserverDiagnostic['start']): Position => ({
      line: line - 1,
      character: offset - 1,
    });
    return found.map(({ start, end, text, code, category }) => ({
      range: { start: at(start), end: at(end) },
      severity: category === 'error' ? 1 : 2,
      code,
      message: text,
    }));
  }

  private editsOf(edit: WorkspaceEdit | null): ServerEdit[] {
    const byFile = edit?.documentChanges?.map((change) => {
      if ('kind' in change)
        throw new ServerFailure(`${this.connection.row.id} would ${change.kind} a file too.`);
      return [change.textDocument.uri, change.edits as TextEdit[]] as const;
    });
    return (byFile ?? Object.entries(edit?.changes ?? {})).flatMap(([uri, edits]) =>
      edits.map(({ range, newText }) => ({ real: realOf(uri), range, newText })),
    );
  }
}

function identify(real: string): { textDocument: { uri: string } } {
  return { textDocument: { uri: uriOf(real) } };
}

function placesOf(answer: Location | (Location | LocationLink)[] | null): Place[] {
  return [answer ?? []]
    .flat()
    .map((each) => ('uri' in each ? each : { uri: each.targetUri, range: each.targetSelectionRange }))
    .map(({ uri, range }) => ({ real: realOf(uri), range }));
}

/** A server's own documents, such as its built-in types, have other schemes, and keep their URIs. */
function realOf(uri: string): string {
  return uri.startsWith('file:') ? realPath(fileURLToPath(uri)) : uri;
}
