// A file has one set of buffers, whichever root reaches it. Before a request uses a file that another root holds too,
// this mirrors the buffers that that root's daemon has for it, and passes on all that is sent to their editors.
import { connect } from 'node:net';
import { createProtocolConnection, type ProtocolConnection } from 'vscode-languageserver';
import type { ApplyResult, FlushResult } from '../protocol/editors.ts';
import { BorrowedOverlay, type LentBuffer } from '../workspace/editors/borrowed.ts';
import { FLUSH_MS, type Buffers } from '../workspace/editors/buffers.ts';
import type { Editor } from '../workspace/editors/overlay.ts';
import { withTimeout } from '../workspace/jobs.ts';
import type { Parts } from '../workspace/parts.ts';
import { isAskedFor, LEND, type Call, type LendParams, type LendResult, type LentEditor } from './lend.ts';
import { SocketReader, SocketWriter } from './transport.ts';

/** A connection keeps its daemon running, so one that has not been used for this long is ended. */
const IDLE_MS = 5 * 60_000;

/** `socketOf` gives where a root's daemon listens, if it runs. */
export function borrowBuffers(
  { buffers, roots }: Pick<Parts, 'buffers' | 'roots'>,
  socketOf: (root: string) => string,
): void {
  const lenders = new Map<string, Lender>();
  const lenderAt = (root: string): Lender => {
    if (lenders.get(root)?.isClosed !== false) lenders.set(root, new Lender(socketOf(root), buffers));
    return lenders.get(root)!;
  };
  buffers.borrow = async (files, folder) => {
    const silent: string[] = [];
    // A folder is held by the roots that would hold a file in it.
    for (const { path } of roots.holding(folder === undefined ? files : [`${folder}/.`])) {
      const ask = async (): Promise<unknown> => lenderAt(path).ask({ files, folder });
      // It fails where no daemon runs, or a sandbox hides it.
      if (!(await withTimeout(FLUSH_MS, Promise.allSettled([ask()])))) silent.push(path);
    }
    return silent;
  };
}

/** Another root's daemon. */
class Lender {
  isClosed = false;
  private readonly connection: ProtocolConnection;
  private readonly connected: Promise<unknown>;
  private readonly idle: NodeJS.Timeout;
  private readonly editors = new Map<number, Editor>();
  private readonly overlays = new Map<string, BorrowedOverlay>();

  constructor(
    socketPath: string,
    private readonly buffers: Buffers,
  ) {
    const socket = connect(socketPath).unref();
    this.connected = new Promise((done, fail) => socket.once('connect', done).on('error', fail));
    this.connection = createProtocolConnection(new SocketReader(socket), new SocketWriter(socket));
    this.connection.listen();
    this.idle = setTimeout(() => socket.destroy(), IDLE_MS).unref();
    socket.once('close', () => {
      this.isClosed = true;
      clearTimeout(this.idle);
      for (const overlay of this.overlays.values()) buffers.remove(overlay);
      this.connection.dispose();
    });
  }

  async ask(params: LendParams): Promise<unknown> {
    this.idle.refresh();
    await this.connected;
    const result = await this.connection.sendRequest<LendResult>(LEND, params);
    this.mirror(params, result);
    return result.answer;
  }

  private mirror(params: LendParams, { editors, buffers }: LendResult): void {
    for (const editor of editors)
      if (!this.editors.has(editor.id)) this.editors.set(editor.id, this.proxyOf(editor));
    const lent = new Map(buffers.map((buffer) => [`${buffer.editor} ${buffer.uri}`, buffer]));
    for (const [key, overlay] of this.overlays) {
      if (lent.has(key) || !isAskedFor(overlay.real, params)) continue;
      this.overlays.delete(key);
      this.buffers.remove(overlay);
    }
    for (const [key, buffer] of lent) {
      if (this.overlays.has(key)) this.overlays.get(key)!.update(buffer);
      else this.add(key, buffer);
    }
  }

  private add(key: string, buffer: LentBuffer): void {
    const { editor, uri } = buffer;
    const onSaved = (text: string): void => this.tell(editor, [uri], { name: 'saved', uri, text });
    const overlay = new BorrowedOverlay(this.editors.get(editor)!, buffer, onSaved);
    this.overlays.set(key, overlay);
    this.buffers.add(overlay);
  }

  private proxyOf({ id, plugin, takesEdits, ...traits }: LentEditor): Editor {
    const urisOf = ({ documents }: { documents: { uri: string }[] }): string[] =>
      documents.map(({ uri }) => uri);
    const applyEdit: Editor['applyEdit'] = (...params) =>
      this.call(id, [params[0]], { name: 'applyEdit', params });
    return {
      ...traits,
      show: (message) => this.tell(id, undefined, { name: 'show', message }),
      applyEdit: takesEdits ? applyEdit : undefined,
      plugin: plugin && {
        ...plugin,
        context: () => Promise.resolve(null),
        flush: (uris) => this.call<FlushResult>(id, uris, { name: 'flush', uris }),
        apply: (params) => this.call<ApplyResult>(id, urisOf(params), { name: 'apply', params }),
        didWrite: (params) => this.call(id, urisOf(params), { name: 'didWrite', params }),
        reload: (params) => this.tell(id, params.uris, { name: 'reload', params }),
      },
    };
  }

  /** The answer brings the buffers at `uris` up to date, or with none all of that editor's. */
  private call<T>(editor: number, uris: readonly string[] | undefined, call: Call): Promise<T> {
    const held = this.buffers.heldBy(this.editors.get(editor)!);
    const files = held.filter(({ uri }) => !uris || uris.includes(uri)).map(({ real }) => real);
    return this.ask({ files, editor, call }) as Promise<T>;
  }

  private tell(editor: number, uris: readonly string[] | undefined, call: Call): void {
    this.call(editor, uris, call).catch(() => {});
  }
}
