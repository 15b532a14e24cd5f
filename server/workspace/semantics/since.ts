// The errors that some transactions added and that are still there. A late result is worked out anew for the
// present text, since one about an older text would make a model undo good work.
import type { Typecheck } from '../../protocol/results.ts';
import type { Source } from '../../syntax/source.ts';
import type { Client } from '../access.ts';
import type { FileChange, ServerParts } from './parts.ts';
import { trueDocument } from '../servers/turn.ts';
import { typecheck } from './typecheck.ts';

/** `transactions` are in the order that they were committed. */
export async function checkSince(
  parts: ServerParts,
  client: Client,
  transactions: readonly string[],
  waitMs: number,
): Promise<Typecheck> {
  const firstTexts = new Map<string, Source | undefined>();
  for (const id of transactions) {
    const files = parts.servers.recall(id);
    if (!files) {
      const why = `Transaction ${id} is too old to check, or did not ask for a check.`;
      return { state: 'unchecked', cause: 'failed', why, added: [], fixed: 0 };
    }
    for (const { real, before } of files)
      if (!firstTexts.has(real) && client.mayRead(real)) firstTexts.set(real, before);
  }
  await parts.buffers.flush([...firstTexts.keys()], false);
  const files: FileChange[] = [];
  for (const [real, before] of firstTexts) {
    const after = (await trueDocument(parts.documents, real))?.source;
    if (before?.text !== after?.text) files.push({ real, before, after });
  }
  const isUndone = files.length === 0 && firstTexts.size > 0;
  return isUndone ? { state: 'checked', added: [], fixed: 0 } : typecheck(parts, client, files, waitMs);
}
