// A plain client does not notice that its file has changed. So an edit that went to the disk is sent to its clean buffer too.
import { setTimeout as sleep } from 'node:timers/promises';
import { holds } from '../disk/files.ts';
import { Refusal } from '../operations/refusal.ts';
import type { Document } from './document.ts';
import type { Documents } from './documents/store.ts';
import type { About } from './editors/buffer-edit.ts';
import type { Buffers } from './editors/buffers.ts';
import { deliver } from './editors/delivery.ts';
import type { CatchUp, Overlay } from './editors/overlay.ts';

const KEPT_TEXTS = { sent: 4, written: 16 };
/** After a reload has crossed an edit: how long the buffer is watched for that edit's late arrival, and how often. */
const AFTER_RELOAD = { ms: 3000, everyMs: 50 };

export function keepPlainBuffersCurrent(buffers: Buffers, documents: Documents): void {
  /** The file, if the buffer is behind it and can be sent it. */
  const wantedBy = (overlay: Overlay): Document | undefined => {
    const state = documents.refresh(overlay.real);
    const disk = state instanceof Refusal ? undefined : state?.disk;
    if (!disk || disk.content.binary || overlay.misread || overlay.status(disk) !== 'outdated')
      return undefined;
    // A whole text cannot carry the CRs that such a buffer shows as characters.
    return overlay.editor.keepsVersionOnReload && [overlay.raw, disk.content.raw].some(hasMixedEndings)
      ? undefined
      : disk;
  };

  /** Goes on until the buffer has the latest of the edits that land meanwhile. */
  const catchUp = async (
    { editor, uri, real, closed }: Overlay,
    progress: CatchUp,
    about: About,
  ): Promise<void> => {
    for (let watchedUntil = closed ? Date.now() + AFTER_RELOAD.ms : 0; ;) {
      const overlay = buffers.of(real).find((each) => each.editor === editor && each.uri === uri);
      const disk = overlay && wantedBy(overlay);
      if (!disk) {
        if (Date.now() > watchedUntil) return;
        await sleep(AFTER_RELOAD.everyMs, undefined, { ref: false });
        continue;
      }
      progress.sent = [...progress.sent, disk.content.text].slice(-KEPT_TEXTS.sent);
      // Back from a shell, Neovim reloads and only then reads the edit. Unless that is the whole text, it is made twice.
      const { raw, version } = overlay;
      const edit = { overlay, raw, version, after: disk, whole: editor.keepsVersionOnReload };
      const outcome = await deliver(buffers, editor, [edit], about);
      if (overlay.closed) watchedUntil = Date.now() + AFTER_RELOAD.ms;
      else if (overlay.version === version && overlay.raw === raw) return;
      else if (outcome !== 'again' && !(outcome instanceof Refusal)) overlay.took(disk);
    }
  };

  documents.onDidChange(({ real, before, after, author = 'agent', transaction: id }) => {
    if (id === undefined || !after) return;
    const reloading = buffers.justClosed?.real === real ? [buffers.justClosed] : [];
    for (const overlay of [...buffers.of(real), ...reloading]) {
      const { editor, uri } = overlay;
      if (!editor.applyEdit || editor.reloadsItself) continue;
      const underWay = (editor.catchingUp ??= new Map());
      const progress: CatchUp = underWay.get(uri) ?? { sent: [], written: [] };
      // An edit of unsaved text is in the buffer alone.
      if (holds(real, after.content.bytes)) {
        const earlier = progress.written.length > 0 ? progress.written : [(before ?? after).content.text];
        progress.written = [...earlier, after.content.text].slice(-KEPT_TEXTS.written);
      }
      if (underWay.has(uri)) continue;
      underWay.set(uri, progress);
      // The commit is still announcing its other files.
      void Promise.resolve()
        .then(() => catchUp(overlay, progress, { id, author }))
        .catch(console.error)
        .finally(() => underWay.delete(uri));
    }
  });
}

function hasMixedEndings(raw: string): boolean {
  return new Set(raw.match(/\r\n?|\n/g)).size > 1;
}
