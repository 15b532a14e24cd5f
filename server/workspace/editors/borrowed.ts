// A buffer of an editor that is connected to another root's daemon. That daemon lends it, since both roots hold the file.
import type { Document } from '../document.ts';
import { Overlay, type BufferStatus, type Editor } from './overlay.ts';

/** A buffer as its own daemon sees it. */
export interface LentBuffer {
  /** The lender's number for the editor. */
  readonly editor: number;
  readonly uri: string;
  readonly real: string;
  readonly raw: string;
  readonly version: number;
  readonly misread: boolean;
  readonly status: BufferStatus;
  /** The version on the disk that `status` was judged by. */
  readonly disk?: string;
}

export class BorrowedOverlay extends Overlay {
  constructor(
    editor: Editor,
    private lent: LentBuffer,
    private readonly onSaved: (text: string) => void,
  ) {
    super(editor, lent.uri, lent.real, lent.raw, lent.version);
    this.misread = lent.misread;
  }

  update(lent: LentBuffer): void {
    this.lent = lent;
    this.misread = lent.misread;
    if (lent.raw !== this.raw || lent.version !== this.version) this.change(lent.raw, lent.version);
  }

  override saved(text = this.text): void {
    this.onSaved(text);
  }

  /** Only the lender knows which version of the file the buffer came from. */
  override status(disk: Document | undefined): BufferStatus {
    const { status } = this.lent;
    if (disk?.content.version === this.lent.disk) return status;
    if (disk?.content.text === this.text) return 'clean';
    return status === 'dirty' || status === 'diverged' ? 'diverged' : 'outdated';
  }
}
