// Review, for a plugin that declares it: `stet/review`, and the notifications `stet/unreviewed` and `stet/didEdit`.
import { ErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import * as z from 'zod';
import type { Unreviewed } from '../protocol/editors.ts';
import type { Editor } from '../workspace/editors/overlay.ts';
import type { Parts } from '../workspace/parts.ts';
import { refuse } from '../workspace/refusals/report.ts';
import { describeEdit, describeFile } from '../workspace/review/describe.ts';
import { revertChanges } from '../workspace/requests/review.ts';
import { respond } from './respond.ts';
import type { Lifetime, Session } from './session.ts';

const ids = z.array(z.int()).default([]);
const reviewParams = z.strictObject({ keep: ids, revert: ids });

/** Gives the function that sends a file's hunks again, for a buffer that has opened or changed. */
export function serveReview(
  session: Session,
  lifetime: Lifetime,
  parts: Parts,
  editor: Editor,
): (real: string) => void {
  const { connection, client, signal } = session;
  const { review, buffers } = parts;
  const describe = (reals: readonly string[]): Unreviewed => ({
    files: reals.filter((real) => client.mayRead(real)).map((real) => describeFile(parts, editor, real)),
  });
  const send = (reals: readonly string[]): void =>
    void connection.sendNotification('stet/unreviewed', describe(reals));

  const stopListening = review.listen({
    changed: send,
    committed(committed) {
      const changes = committed.changes.filter(({ real }) => client.mayRead(real));
      if (changes.length > 0)
        void connection.sendNotification(
          'stet/didEdit',
          describeEdit(parts, editor, { ...committed, changes }),
        );
    },
  });
  signal.addEventListener('abort', stopListening);

  connection.onRequest('stet/review', (given: unknown, token: CancellationToken) => {
    const { data } = reviewParams.safeParse(given ?? {}, { jitless: true });
    if (!data) return new ResponseError(ErrorCodes.InvalidParams, '"keep" and "revert" are lists of ids.');
    const work = respond<Unreviewed>(parts, session, { token }, async () => {
      await buffers.flush([...review.files.keys()], false);
      await review.refresh();
      review.dismiss(new Set(data.keep));
      const outcome = data.revert.length > 0 && (await revertChanges(parts, client, new Set(data.revert)));
      if (Array.isArray(outcome)) return refuse(parts, outcome, {});
      const unsaved = outcome ? outcome.documents.filter(({ saved }) => saved === false) : [];
      const message = unsaved[0] && `Save ${unsaved[0].path} for the revert to reach the disk.`;
      return { ...describe([...review.files.keys()]), message };
    });
    return lifetime.track(work);
  });

  return (real) => void (review.files.has(real) && !signal.aborted && send([real]));
}
