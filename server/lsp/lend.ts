// Lends this daemon's buffers to the process of another root that holds the same files. See borrow.ts for the other side.
// It is no part of the protocol: a socket is named by its build, so both sides are the same program.
import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCodes, ResponseError } from 'vscode-languageserver';
import { pathBelow } from '../disk/files.ts';
import { Refusal } from '../operations/refusal.ts';
import type { ApplyParams, DidWriteParams, FlushResult, ReloadParams } from '../protocol/editors.ts';
import { BorrowedOverlay, type LentBuffer } from '../workspace/editors/borrowed.ts';
import type { Editor, Overlay } from '../workspace/editors/overlay.ts';
import type { Parts } from '../workspace/parts.ts';
import type { Session } from './session.ts';

export const LEND = '$/stet/lend';
/** How long a plain client that took an edit gets to send its new text. */
const ECHO_MS = 3000;

/** What a borrower asks of an editor. */
export type Call =
  | { readonly name: 'flush'; readonly uris: string[] }
  | { readonly name: 'apply'; readonly params: ApplyParams }
  | { readonly name: 'didWrite'; readonly params: DidWriteParams }
  | { readonly name: 'reload'; readonly params: ReloadParams }
  | { readonly name: 'applyEdit'; readonly params: Parameters<NonNullable<Editor['applyEdit']>> }
  | { readonly name: 'saved'; readonly uri: string; readonly text: string }
  | { readonly name: 'show'; readonly message: string };

export interface LendParams {
  /** The files whose buffers to answer with. */
  readonly files: readonly string[];
  /** With all in this folder too. */
  readonly folder?: string;
  readonly editor?: number;
  readonly call?: Call;
}

export interface LentEditor extends Pick<
  Editor,
  'name' | 'fixedFinalNewline' | 'reloadsItself' | 'keepsVersionOnReload'
> {
  readonly id: number;
  readonly plugin?: { readonly partialHash?: boolean };
  readonly takesEdits: boolean;
}

/** The buffers are as they stand after the call. */
export interface LendResult {
  readonly editors: readonly LentEditor[];
  readonly buffers: readonly LentBuffer[];
  readonly answer?: unknown;
}

type LendParts = Pick<Parts, 'buffers' | 'documents'>;

const ids = new WeakMap<Editor, number>();
let lastId = 0;

function idOf(editor: Editor): number {
  if (!ids.has(editor)) ids.set(editor, ++lastId);
  return ids.get(editor)!;
}

export function isAskedFor(real: string, { files, folder }: LendParams): boolean {
  return files.includes(real) || (folder !== undefined && pathBelow(folder, real) !== undefined);
}

export function serveLending(session: Session, parts: LendParts): void {
  const { buffers, documents } = parts;
  session.connection.onRequest(LEND, async (params: LendParams): Promise<LendResult | ResponseError> => {
    // A client that has initialized may be bound by `--read-only` or `--deny`.
    if (session.initialization)
      return new ResponseError(ErrorCodes.MethodNotFound, `Unhandled method ${LEND}`);
    session.isBorrower = true;
    const own = (): Overlay[] =>
      buffers
        .files()
        .filter((real) => isAskedFor(real, params))
        .flatMap((real) => buffers.of(real))
        .filter((overlay) => !(overlay instanceof BorrowedOverlay));
    await buffers.roster.returning;
    const called = own().filter(({ editor }) => idOf(editor) === params.editor);
    if (params.call && called.length === 0) throw new Error('its buffer was closed');
    const answer = params.call && (await perform(parts, called, params.call));
    const lent: LentBuffer[] = [];
    const editors = new Set<Editor>();
    for (const overlay of own()) {
      const state = await documents.load(overlay.real);
      if (state instanceof Refusal) continue;
      const { editor, uri, real, raw, version } = overlay;
      const status = overlay.status(state.disk);
      const disk = state.disk?.content.version;
      lent.push({ editor: idOf(editor), uri, real, raw, version, misread: overlay.misread, status, disk });
      editors.add(editor);
    }
    return { editors: [...editors].map(describe), buffers: lent, answer };
  });
}

function describe(editor: Editor): LentEditor {
  const { name, fixedFinalNewline, reloadsItself, keepsVersionOnReload, plugin, applyEdit } = editor;
  return {
    id: idOf(editor),
    name,
    fixedFinalNewline,
    reloadsItself,
    keepsVersionOnReload,
    plugin: plugin && { partialHash: plugin.partialHash },
    takesEdits: !!applyEdit,
  };
}

/** `overlays` are all of one editor. */
async function perform({ buffers }: LendParts, overlays: readonly Overlay[], call: Call): Promise<unknown> {
  const { editor } = overlays[0]!;
  switch (call.name) {
    case 'flush': {
      const answer: FlushResult = await editor.plugin!.flush(call.uris);
      // A reload during the flush may have closed and reopened a buffer.
      for (const overlay of buffers.heldBy(editor).filter(({ uri }) => call.uris.includes(uri)))
        overlay.reported(answer?.documents?.find((report) => report?.uri === overlay.uri));
      return answer;
    }
    case 'apply':
      return editor.plugin!.apply(call.params);
    case 'didWrite':
      return editor.plugin!.didWrite(call.params);
    case 'reload':
      return editor.plugin!.reload(call.params);
    case 'applyEdit': {
      const [uri, version] = call.params;
      const answer = await editor.applyEdit!(...call.params);
      const isSilent = (): boolean =>
        overlays.some((it) => it.uri === uri && it.version === version && !it.closed);
      for (const end = Date.now() + ECHO_MS; answer?.applied && isSilent() && Date.now() < end;)
        await sleep(5);
      return answer;
    }
    case 'saved':
      return overlays.find(({ uri }) => uri === call.uri)?.saved(call.text);
    case 'show':
      return editor.show(call.message);
  }
}
