// Document sync: a client's open buffers become overlays, and get syntax diagnostics.
import { DiagnosticSeverity, type InitializeParams } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Refusal } from '../operations/refusal.ts';
import type { ApplyResult, FlushResult } from '../protocol/editors.ts';
import { problems } from '../syntax/structure.ts';
import { Overlay, type Editor } from '../workspace/editors/overlay.ts';
import type { Parts } from '../workspace/parts.ts';
import type { Session } from './session.ts';

/** A buffer is checked, for changes and syntax errors, after a pause this long in the typing. */
const PAUSE_MS = 150;
const MAX_DIAGNOSTICS = 100;

export function serveSync(
  session: Session,
  { buffers, documents }: Pick<Parts, 'buffers' | 'documents'>,
): void {
  const { connection, signal } = session;
  const open = new Map<string, { overlay: Overlay; timer?: NodeJS.Timeout }>();
  let editor: Editor | undefined;

  const check = async (overlay: Overlay): Promise<void> => {
    const state = await documents.load(overlay.real);
    if (state instanceof Refusal || !state.document || overlay.closed) return;
    const { source } = state.document;
    const shown = source.text === overlay.text ? source : source.withText(overlay.text);
    // A weak grammar's errors are mostly its own.
    const found = shown.language.weak ? [] : problems(shown).slice(0, MAX_DIAGNOSTICS);
    const diagnostics = found.map((problem) => ({
      range: shown.lines.rangeOf(problem),
      message: problem.message,
      severity: DiagnosticSeverity.Error,
      source: 'stet',
    }));
    await connection.sendDiagnostics({ uri: overlay.uri, version: overlay.version, diagnostics });
  };
  const checkNow = (overlay: Overlay): void => void check(overlay).catch(console.error);

  const close = (uri: string): void => {
    const { overlay, timer } = open.get(uri) ?? {};
    if (!overlay) return;
    clearTimeout(timer);
    open.delete(uri);
    buffers.remove(overlay);
    // A reload is a close and an open, and shows no change if both are seen together.
    setTimeout(
      () =>
        void Promise.resolve()
          .then(() => documents.refresh(overlay.real, overlay.editor.name))
          .catch(console.error),
      10,
    ).unref();
  };

  connection.onDidOpenTextDocument(({ textDocument: { uri, text, version } }) => {
    close(uri);
    const place = session.client.resolve({ uri });
    // A buffer outranks the disk, so a client that may not write a file may not lay one over it.
    if (place instanceof Refusal || session.client.readOnly || typeof text !== 'string') return;
    const overlay = new Overlay((editor ??= editorOf(session)), uri, place.real, text, version);
    open.set(uri, { overlay });
    buffers.add(overlay);
    checkNow(overlay);
  });

  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const buffer = open.get(uri);
    if (!buffer) return;
    const { overlay } = buffer;
    overlay.change(
      TextDocument.update(
        TextDocument.create(uri, '', overlay.version, overlay.raw),
        contentChanges,
        version,
      ).getText(),
      version,
    );
    buffer.timer = buffer.timer?.refresh() ?? setTimeout(() => checkNow(overlay), PAUSE_MS).unref();
  });

  connection.onDidSaveTextDocument(({ textDocument: { uri } }) => {
    const overlay = open.get(uri)?.overlay;
    overlay?.saved();
    if (overlay) checkNow(overlay);
  });

  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    if (open.has(uri)) void connection.sendDiagnostics({ uri, diagnostics: [] });
    close(uri);
  });

  signal.addEventListener('abort', () => [...open.keys()].forEach(close));
}

function editorOf({ connection, client, initialization }: Session): Editor {
  const { capabilities, clientInfo } = (initialization ?? {}) as Partial<InitializeParams>;
  const { name } = client;
  if ((capabilities?.experimental as { stet?: unknown } | undefined)?.stet) {
    const plugin: Editor['plugin'] = {
      flush: async (uris) => connection.sendRequest<FlushResult>('stet/flush', { uris }),
      apply: async (params) => connection.sendRequest<ApplyResult>('stet/apply', params),
      reload: (params) => void connection.sendNotification('stet/reload', params),
    };
    return { name, plugin };
  }
  // Eglot does not count typing that it has yet to send, so its version check passes on the wrong text.
  if (!capabilities?.workspace?.applyEdit || /eglot/i.test(clientInfo?.name ?? '')) return { name };
  // Neovim skips the check at version 0.
  const isNeovim = /neovim/i.test(clientInfo?.name ?? '');
  const least = isNeovim ? 1 : -Infinity;
  return {
    name,
    fixedFinalNewline: isNeovim,
    applyEdit: async (uri, version, edits, label) =>
      connection.workspace.applyEdit({
        label,
        edit: { documentChanges: [{ textDocument: { uri, version: Math.max(version, least) }, edits }] },
      }),
  };
}
