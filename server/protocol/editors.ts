// What passes between the daemon and an editor that declares `capabilities.experimental.stet`.
// Such an editor syncs its buffer's own text: lines joined by `\n`, with no BOM.
import type { ChangeKind, Partly, Range } from './results.ts';

/** `capabilities.experimental.stet`. A plain `true` declares none of these. */
export interface PluginCapabilities {
  /** It checks an edit of a large buffer by `version` and `lines`. */
  partialHash?: boolean;
  /** It takes `stet/didEdit` and `stet/unreviewed`. */
  review?: boolean;
}

/**
 * The answer to `stet/flush`, whose params are `{uris}`. The editor first reloads any of those buffers that is
 * unmodified and behind the disk, and sends its pending changes.
 */
export interface FlushResult {
  /** The editor's clock, in milliseconds. */
  now: number;
  /** The editor's `save` option. With `edit`, the daemon writes the files, and then sends `stet/didWrite`. */
  save?: string;
  documents: {
    uri: string;
    modified: boolean;
    readOnly?: boolean;
    /** The file is not the one that the buffer last read or wrote, if only by its time. */
    diskChanged?: boolean;
    /** What a save writes for each `\n`. By default, the file's own ending. */
    ending?: '\n' | '\r\n' | '\r';
  }[];
}

/** `stet/apply`: check every buffer, then edit and save them all in one handler, send the changes, and answer. */
export interface ApplyParams {
  id: string;
  author: string;
  label?: string;
  /** By the editor's clock. After this, nothing may be applied. */
  expires: number;
  /** `false` when the buffers are not to be saved, whatever the editor's option says. */
  save: boolean;
  documents: {
    uri: string;
    /** The SHA-256, in hex, of the buffer's text as UTF-8, or of its `lines`. */
    hash: string;
    /** With `partialHash`: the lines `[from, to)`, counted from 0, that `hash` covers. */
    lines?: [number, number];
    /** With `lines`: the buffer must still be at this version. */
    version?: number;
    /** In order and apart, all against the text with that hash. Columns count UTF-16 units. */
    edits: { range: Range; newText: string }[];
  }[];
}

export interface ApplyResult {
  applied: boolean;
  /** Whether every buffer was saved. */
  saved?: boolean;
  /** Why nothing was applied. `disk-changed` counts from the last flush, and `busy` has the edit sent again. */
  reason?: 'expired' | 'busy' | 'mismatch' | 'read-only' | 'disk-changed' | 'unencodable';
  /** Why a save failed, or more about `reason`. */
  message?: string;
}

/** `stet/didWrite`: these files hold nothing that their buffers lack, so the next save need not ask. */
export interface DidWriteParams {
  documents: {
    uri: string;
    /** The file as the daemon left it. One that differs has been written again since. */
    size: number;
    /** In whole milliseconds. */
    mtime: number;
    /** Set when the file holds just this version of the buffer. */
    version?: number;
  }[];
}

/** `stet/reload`, a notification: these files changed on the disk, so reload the buffers that are unmodified. */
export interface ReloadParams {
  uris: string[];
  author: string;
}

/** The answer to `stet/context`: where the person is. */
export interface ContextResult {
  /** The shared buffer that they are in, or were in last. */
  uri?: string;
  cursor?: Range['start'];
  selection?: Range;
  /** Lines count from 0. */
  diagnostics?: {
    uri: string;
    lines: [number, number];
    severity: string;
    message: string;
    source?: string;
  }[];
}

/** `stet/didEdit`, a notification after each transaction. */
export interface DidEditParams {
  transaction: string;
  author: string;
  label?: string;
  /** False for the commands of a person in an editor. */
  agent: boolean;
  files: {
    uri: string;
    path: string;
    kind: ChangeKind;
    /** The first changed line, from 1. */
    line: number;
    /** The URI of the buffer that held the file before it was moved here. */
    from?: string;
  }[];
}

/** An agent's change that the person has neither kept nor reverted. */
export interface UnreviewedHunk {
  /** A hunk that an agent changes again gets another, so that no id stands for text that was not shown. */
  id: number;
  /** The first line, from 1. For a deletion, the line that follows. */
  line: number;
  count: number;
  /** The lines that it replaced. */
  old: string[];
  /** One line for a list. */
  summary: string;
  author: string;
  label?: string;
}

export interface UnreviewedFile {
  uri: string;
  path: string;
  /** The version of this editor's buffer that the lines are counted in. Unset if it holds other text, or none. */
  version?: number;
  /** Empty once all are dealt with. */
  hunks: UnreviewedHunk[];
}

/** The params of `stet/unreviewed`, for the files that changed, and the answer to `stet/review`, for all. */
export interface Unreviewed {
  files: UnreviewedFile[];
  /** Set when a revert is in a buffer and not on the disk. */
  message?: string;
}

/** One editor, in the answer to `stet/editors`. Lines and columns count from 1. */
export interface EditorState {
  name: string;
  /** The file that the person is in. */
  path?: string;
  version?: string;
  cursor?: { line: number; column: number };
  selection?: { lines: [number, number]; range: Range; text: string };
  open: string[];
  diagnostics: {
    path: string;
    lines: [number, number];
    severity: string;
    message: string;
    source?: string;
  }[];
}

export interface EditorsResult extends Partly {
  /** The one used last comes first. */
  editors: EditorState[];
  notes?: string[];
}
