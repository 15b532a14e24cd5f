// Document sync: a client's open buffers become overlays, and get syntax diagnostics.
import { DiagnosticSeverity } from 'vscode-languageserver';
import { TextDocument, type TextDocumentContentChangeEvent } from 'vscode-languageserver-textdocument';
import { Refusal } from '../operations/refusal.ts';
import { problems } from '../syntax/structure.ts';
import { Lines } from '../text/lines.ts';
import { Overlay, PARSED_LENGTH, type Editor } from '../workspace/editors/overlay.ts';
import type { Parts } from '../workspace/parts.ts';
import { editorOf, pluginOf } from './editor.ts';
import { serveReview } from './review.ts';
import type { Lifetime, Session } from './session.ts';

/** A buffer is checked, for changes and syntax errors, after a pause this long in the typing. */
const PAUSE_MS = 150;
const MAX_DIAGNOSTICS = 100;

export function serveSync(session: Session, lifetime: Lifetime, parts: Parts): void {
  const { buffers, documents } = parts;
  const { connection, signal } = session;
  const open = new Map<string, { overlay: Overlay; mirror: TextDocument; timer?: NodeJS.Timeout }>();
  let editor: Editor | undefined;
  let resendHunks: ((real: string) => void) | undefined;

  /** A client is an editor once it declares the plugin, or opens a buffer. */
  const asEditor = (): Editor => {
    if (editor) return editor;
    editor = editorOf(session);
    const pid = session.initialization?.processId;
    buffers.roster.add(editor, editor.plugin && Number.isInteger(pid) ? pid! : undefined);
    if (editor.plugin?.reviews) resendHunks = serveReview(session, lifetime, parts, editor);
    return editor;
  };

  connection.onInitialized(() => {
    if (!pluginOf(session.initialization)) return;
    const joined = asEditor();
    // A plugin sends its buffers right after `initialized`, so they are all here once it has answered something.
    const markReady = (): void => buffers.roster.markReady(joined);
    if (buffers.roster.returning) void joined.plugin!.flush([]).then(markReady, markReady);
  });

  const check = async (overlay: Overlay): Promise<void> => {
    const state = await documents.load(overlay.real);
    if (state instanceof Refusal || overlay.closed) return;
    resendHunks?.(overlay.real);
    if (!state.document) return;
    const { source } = state.document;
    const shown = source.text === overlay.text ? source : source.withText(overlay.text);
    // A weak grammar's errors are mostly its own.
    const isChecked = !shown.language.weak && shown.text.length <= PARSED_LENGTH;
    const found = isChecked ? problems(shown).slice(0, MAX_DIAGNOSTICS) : [];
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
    const overlay = new Overlay(asEditor(), uri, place.real, text, version);
    open.set(uri, { overlay, mirror: TextDocument.create(uri, '', version, text) });
    buffers.add(overlay);
    checkNow(overlay);
  });

  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const buffer = open.get(uri);
    if (!buffer) return;
    const { overlay } = buffer;
    for (const change of contentChanges) update(buffer.mirror, change, version, !!editor?.plugin);
    overlay.change(buffer.mirror.getText(), version);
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

  signal.addEventListener('abort', () => {
    [...open.keys()].forEach(close);
    if (editor) buffers.roster.remove(editor);
  });
}

/** TextDocument ends a line at a lone CR. Editors that keep one in a buffer of LF lines show it as a character. */
function update(
  mirror: TextDocument,
  change: TextDocumentContentChangeEvent,
  version: number,
  isPlugin: boolean,
): void {
  const raw = mirror.getText();
  if (!('range' in change) || !change.range || !raw.includes('\r') || !(isPlugin || raw.includes('\n')))
    return void TextDocument.update(mirror, [change], version);
  const lines = new Lines(raw);
  const { start, end } = change.range;
  const text = raw.slice(0, lines.offsetAt(start)) + change.text + raw.slice(lines.offsetAt(end));
  TextDocument.update(mirror, [{ text }], version);
}
