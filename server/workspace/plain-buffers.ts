// A plain client does not notice that its file has changed. So an edit that went to the disk is sent to its clean buffer too.
import { Refusal } from '../operations/refusal.ts';
import type { Documents } from './documents/store.ts';
import type { Buffers } from './editors/buffers.ts';
import { deliver } from './editors/delivery.ts';
import type { Overlay } from './editors/overlay.ts';

export function keepPlainBuffersCurrent(buffers: Buffers, documents: Documents): void {
  const underWay = new WeakSet<Overlay>();

  /** Goes on until the buffer has the latest of the edits that land meanwhile. */
  const catchUp = async (overlay: Overlay, author: string, id: string): Promise<void> => {
    for (;;) {
      const state = documents.refresh(overlay.real);
      const disk = state instanceof Refusal ? undefined : state?.disk;
      if (!disk || disk.content.binary || overlay.closed || overlay.misread) return;
      if (overlay.status(disk) !== 'outdated') return;
      const { editor, raw, version } = overlay;
      const settle = overlay.expect(disk);
      const outcome = await deliver(buffers, editor, [{ overlay, raw, version, after: disk }], {
        id,
        author,
      });
      const isTaken = outcome !== 'again' && !(outcome instanceof Refusal);
      settle(isTaken);
      if (!isTaken) return;
    }
  };

  documents.onDidChange(({ real, author, transaction }) => {
    if (transaction === undefined) return;
    for (const overlay of buffers.of(real)) {
      if (!overlay.editor.applyEdit || overlay.editor.reloadsItself || underWay.has(overlay)) continue;
      underWay.add(overlay);
      // The commit is still announcing its other files.
      void Promise.resolve()
        .then(() => catchUp(overlay, author ?? 'agent', transaction))
        .catch(console.error)
        .finally(() => underWay.delete(overlay));
    }
  });
}
