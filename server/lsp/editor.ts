// A client as an editor: what it can be asked, going by what it said at `initialize`.
import { MessageType, TextDocumentSyncKind, type InitializeParams } from 'vscode-languageserver';
import type { ApplyResult, ContextResult, FlushResult, PluginCapabilities } from '../protocol/editors.ts';
import type { Editor } from '../workspace/editors/overlay.ts';
import type { Session } from './session.ts';

export function pluginOf(initialization: InitializeParams | undefined): PluginCapabilities | undefined {
  const declared = (initialization?.capabilities?.experimental as { stet?: unknown } | undefined)?.stet;
  if (!declared) return undefined;
  return typeof declared === 'object' ? declared : {};
}

/** The incremental sync of plain Neovim and Eglot can drift from the buffer, and they have no hash to show it. */
export function syncKindFor(initialization: InitializeParams): TextDocumentSyncKind {
  const drifts = !pluginOf(initialization) && /neovim|eglot/i.test(initialization.clientInfo?.name ?? '');
  return drifts ? TextDocumentSyncKind.Full : TextDocumentSyncKind.Incremental;
}

export function editorOf({ connection, client, initialization }: Session): Editor {
  const { name } = client;
  const show = (message: string): void =>
    void connection.sendNotification('window/showMessage', { type: MessageType.Warning, message });
  const declared = pluginOf(initialization);
  if (declared) {
    const plugin: Editor['plugin'] = {
      partialHash: declared.partialHash === true,
      reviews: declared.review === true,
      flush: async (uris) => connection.sendRequest<FlushResult>('stet/flush', { uris }),
      apply: async (params) => connection.sendRequest<ApplyResult>('stet/apply', params),
      didWrite: async (params) => connection.sendRequest('stet/didWrite', params),
      context: async () => connection.sendRequest<ContextResult>('stet/context', {}),
      reload: (params) => void connection.sendNotification('stet/reload', params),
    };
    return { name, show, plugin };
  }
  const program = initialization?.clientInfo?.name ?? '';
  const workspace = initialization?.capabilities?.workspace;
  // Only `documentChanges` carry a version. Silence is no denial: Neovim takes them without declaring it.
  // Eglot does not count typing that it has yet to send, so its version check passes on the wrong text.
  const isUnchecked = /eglot/i.test(program) || workspace?.workspaceEdit?.documentChanges === false;
  if (!workspace?.applyEdit || isUnchecked) return { name, show };
  // Neovim skips the check at version 0.
  const isNeovim = /neovim/i.test(program);
  const least = isNeovim ? 1 : -Infinity;
  return {
    name,
    show,
    fixedFinalNewline: isNeovim,
    keepsVersionOnReload: isNeovim,
    reloadsItself: /visual studio code|vscodium|cursor|zed/i.test(program),
    applyEdit: async (uri, version, edits, label) =>
      connection.workspace.applyEdit({
        label,
        edit: { documentChanges: [{ textDocument: { uri, version: Math.max(version, least) }, edits }] },
      }),
  };
}
