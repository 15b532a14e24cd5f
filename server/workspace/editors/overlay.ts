// One editor's buffer, laid over one file.
import type {
  ApplyParams,
  ApplyResult,
  ContextResult,
  DidWriteParams,
  FlushResult,
  ReloadParams,
} from '../../protocol/editors.ts';
import { withoutBom } from '../../text/bom.ts';
import { Content, withLf } from '../../text/content.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { withContent, type Document } from '../document.ts';

/** A longer buffer is not parsed unless a request needs that: it would take seconds at each pause in the typing. */
export const PARSED_LENGTH = 500_000;

export type TextEdits = ApplyParams['documents'][number]['edits'];

/** A connected client, as far as its buffers go. A request to it rejects when it leaves. */
export interface Editor {
  readonly name: string;
  /** Shows the person a line. */
  show(message: string): void;
  /** Present when it runs stet's plugin. */
  readonly plugin?: {
    readonly partialHash?: boolean;
    readonly reviews?: boolean;
    /** Whether its `save` option was `edit` at the last flush. */
    leavesSavingToDaemon?: boolean;
    didWrite(params: DidWriteParams): Promise<unknown>;
    context(): Promise<ContextResult | null>;
    flush(uris: string[]): Promise<FlushResult>;
    apply(params: ApplyParams): Promise<ApplyResult>;
    reload(params: ReloadParams): void;
  };
  /** Present for a plain client that checks a `workspace/applyEdit` against its buffer's version. */
  readonly applyEdit?: (
    uri: string,
    version: number,
    edits: TextEdits,
    label: string,
  ) => Promise<{ applied: boolean; failureReason?: string }>;
  /** Set for a plain client that gets it wrong when an edit adds or removes the final newline. */
  readonly fixedFinalNewline?: boolean;
  /** Set for a plain client that reloads a clean buffer as soon as its file changes. */
  readonly reloadsItself?: boolean;
  /** Set for a plain client that, after a reload, still applies an edit that was made for the text before. */
  readonly keepsVersionOnReload?: boolean;
  /** A plain client's clean buffers that are being brought up to date. By URI, since a reload makes a new overlay. */
  catchingUp?: Map<string, CatchUp>;
}

/** A buffer that shows one of these texts is behind its file, and has not been typed in. */
export interface CatchUp {
  /** The latest texts that it was sent. One may show after the next was sent. */
  sent: string[];
  /** The file's latest texts. A reload may have read any of them. */
  written: string[];
}

/** `outdated`: only the disk has changed. `dirty`: only the buffer has. `diverged`: both have. */
export type BufferStatus = 'clean' | 'outdated' | 'dirty' | 'diverged';

let clock = 0;

export class Overlay {
  /** As the editor sent it. */
  raw = '';
  text = '';
  version = 0;
  /** A logical time of the last change, comparable across overlays. */
  used = 0;
  /** What a plugin said at the last flush, until the buffer changes again. */
  report: FlushResult['documents'][number] | undefined;
  /** Set by an edit that waits for the editor to send the edited text back. Called at each change. */
  onChange: (() => void) | undefined;
  closed = false;
  /** Whether the editor read the file in another encoding than stet does. */
  misread = false;
  /** Lines of unsaved typing that edits have replaced since the last save. An undo or a revert brings them back. */
  readonly displaced = new Set<string>();
  /** The disk version that the buffer came from, and its text then. `assumed` when the buffer opened with other text. */
  private base: { version: string | undefined; text: string; assumed?: boolean } | undefined;
  /** Text that the editor has loaded or saved, not yet compared with the disk. */
  private synced: string | undefined;
  /** Whether the plugin last said that the file has changed since the buffer read or wrote it. */
  private diskChanged = false;
  private cached: { raw: string; disk: Document | undefined; document: Document } | undefined;

  constructor(
    readonly editor: Editor,
    readonly uri: string,
    readonly real: string,
    raw: string,
    version: number,
  ) {
    this.change(raw, version);
    this.synced = this.text;
  }

  change(raw: string, version: number): void {
    this.raw = raw;
    this.text = withLf(withoutBom(raw));
    this.version = version;
    this.used = ++clock;
    this.report = undefined;
    this.onChange?.();
  }

  reported(report: Overlay['report']): void {
    this.report = report;
    this.diskChanged = report?.diskChanged === true;
  }

  /** `text` is what the file holds, unless the editor has saved the whole buffer. */
  saved(text?: string): void {
    if (text === undefined) this.displaced.clear();
    this.synced = text ?? this.text;
    this.diskChanged = false;
  }

  /** Notes that the buffer has taken the edit that makes it this disk version. */
  took({ content: { version, text } }: Document): void {
    this.base = { version, text };
  }

  status(disk: Document | undefined): BufferStatus {
    // Whatever an editor shows for a binary, it is not the file's text.
    if (disk?.content.binary) return 'outdated';
    const version = disk?.content.version;
    const text = disk?.content.text ?? '';
    if (this.synced !== undefined) this.setBase(this.synced, disk);
    if (this.isLike(this.text, text)) {
      this.base = { version, text: this.text };
      return 'clean';
    }
    const catchUp = this.editor.catchingUp?.get(this.uri);
    if (catchUp && [...catchUp.sent, ...catchUp.written].includes(this.text))
      this.base = { version: undefined, text: this.text };
    const base = this.base!;
    if (this.text === base.text || this.report?.modified === false) return 'outdated';
    return base.version === version && !(base.assumed && this.diskChanged) ? 'dirty' : 'diverged';
  }

  /**
   * The buffer with the disk's BOM, endings and encoding. `empty` stands in for a file that is not there.
   * `latest` is the document that it follows, whose tree it takes over: the disk's is freed while there is typing.
   */
  document(disk: Document | undefined, empty: Document, latest: Document = disk ?? empty): Document {
    if (this.cached?.raw !== this.raw || this.cached.disk !== disk) {
      const isPlain = ({ content }: Document): boolean =>
        content.raw === content.text && content.conventions === disk?.content.conventions;
      // After an edit, as a rule: the buffer is the document that was planned, in the file's own conventions.
      const isLatest = !!disk && latest.content.text === this.raw && isPlain(latest) && isPlain(disk);
      const content = isLatest ? latest.content : this.layOver(disk ?? empty);
      const document = content.bytes.equals(latest.content.bytes) ? latest : withContent(latest, content);
      this.cached = { raw: this.raw, disk, document };
    }
    return this.cached.document;
  }

  private layOver({ content, source }: Document): Content {
    const { codec, bom } = content.conventions;
    // A buffer that shows CRs as characters says for itself how each line ends.
    const raw = withoutBom(this.raw);
    const literal = this.editor.plugin && showsCr(raw) && Content.encode(raw, codec, bom > 0);
    if (literal instanceof Content) return literal;
    const result = content.edit(tighten(source.lines, diffLines(source.text, this.text)));
    return result instanceof Content ? result : Content.decode(Buffer.from(this.raw));
  }

  /** Records which disk version the buffer comes from, given the text that the editor has just loaded or saved. */
  private setBase(synced: string, disk: Document | undefined): void {
    const version = disk?.content.version;
    const text = disk?.content.text ?? '';
    // Plain Neovim adds a final newline as it saves, without saying so.
    const gainedNewline = this.base && `${synced}\n` === text;
    const alike = this.isLike(synced, text) || gainedNewline;
    this.misread = !alike && !!disk && isMisread(synced, disk.content);
    if (alike || this.misread) this.base = { version, text: synced };
    else this.base = this.base ? { ...this.base, text: synced } : { version, text, assumed: true };
    this.synced = undefined;
  }

  /** Plain Neovim sends an empty file as one newline. */
  private isLike(buffer: string, disk: string): boolean {
    return buffer === disk || (!this.editor.plugin && disk === '' && buffer === '\n');
  }
}

export function showsCr(raw: string): boolean {
  return withLf(raw) !== raw;
}

/** Whether a buffer is the file's bytes under another guess at their encoding. */
function isMisread(buffer: string, { bytes, text, conventions }: Content): boolean {
  if (!conventions.guessed && text.isWellFormed()) return false;
  const ascii = (whole: string): string => whole.replace(/[^\0-\x7f]+/g, '\x80');
  return [text, withLf(bytes.toString('latin1'))].some((reading) => ascii(reading) === ascii(buffer));
}
