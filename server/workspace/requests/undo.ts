// `stet/undo`. An undo is a transaction like any other, so undoing it is redo.
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { succeeds } from '../../disk/files.ts';
import { removeEmpty } from '../../disk/journal.ts';
import { clip } from '../../operations/listing.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { EditResult } from '../../protocol/results.ts';
import type { Client, FileRef } from '../access.ts';
import type { History, Transaction } from '../history/transactions.ts';
import { followMoves } from '../history/moves.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import { refuse, type Failure, type RefusalReport } from '../refusals/report.ts';
import { Drafts } from '../transaction/drafts.ts';
import { planRevert, type RevertParts } from '../transaction/revert.ts';
import { earlierAnswer, requestKey, transact, type TransactParts } from '../transaction/run.ts';

type UndoParts = TransactParts & RevertParts & Pick<Parts, 'counts'>;

/** A file moved while the undo waited for its turn, so it has queued for the wrong paths. */
const movedMeanwhile: Failure[] = [];

export async function undo(
  parts: UndoParts,
  client: Client,
  params: Params<'stet/undo'>,
  job: Job,
): Promise<EditResult | RefusalReport> {
  const key = requestKey('undo', params);
  const transaction = earlierAnswer(parts, key) ?? choose(parts.history, client, params.transaction);
  if (transaction instanceof Refusal) return refuse(parts, [{ refusal: transaction }], {});
  if ('documents' in transaction) return transaction;
  const files = followMoves(parts, transaction);
  const pace = pacer(job);
  const places: (FileRef | Refusal)[] = [];
  for (const { path } of files) {
    await pace();
    places.push(client.resolve({ path }, false));
  }
  if (!places.every((place): place is FileRef => !(place instanceof Refusal))) {
    return refuse(
      parts,
      places.flatMap((place) => (place instanceof Refusal ? [{ refusal: place }] : [])),
      {},
    );
  }
  const intent = {
    files: places.map(({ entry }) => entry),
    key,
    job,
    dryRun: params.dryRun,
    budget: params.budget,
    gitDiff: params.gitDiff,
    label: params.label ?? `undo ${transaction.label ?? transaction.id}`.slice(0, 500),
    undoes: transaction.id,
  };
  const outcome = await transact(parts, client, intent, async () => {
    const still = choose(parts.history, client, transaction.id);
    if (still instanceof Refusal) return [{ refusal: still }];
    if (!isDeepStrictEqual(followMoves(parts, transaction), files)) return movedMeanwhile;
    const drafts = await planRevert(
      parts,
      new Drafts(parts, client, params.dryRun ?? false),
      files,
      places,
      job,
    );
    if (!Array.isArray(drafts) && !drafts.touched.some(({ isChanged }) => isChanged))
      drafts.touched[0]?.note('That edit had been taken back already, so there was nothing to undo.');
    return drafts;
  });
  if (outcome === movedMeanwhile) return undo(parts, client, params, job);
  if (Array.isArray(outcome)) return refuse(parts, outcome, {});
  if (outcome.transaction)
    succeeds(() => removeEmpty((transaction.folders ?? []).map((folder) => resolve(parts.root, folder))));
  // If the files were already as before, nothing is committed. The next undo must still move on to an earlier one.
  else if (!params.dryRun)
    parts.history.add({
      transaction: {
        id: `${transaction.id}-${Date.now().toString(36)}`,
        time: Date.now(),
        author: client.name,
        undoes: transaction.id,
        files: [],
      },
    });
  return outcome;
}

/** With no id, the client's latest edit that still stands. Undos are passed over, so that repeating it walks back. */
function choose(history: History, client: Client, id: string | undefined): Transaction | Refusal {
  for (const { transaction, undone } of history.transactions()) {
    const isOwnEdit = transaction.author === client.name && !undone && !transaction.undoes;
    if (id === undefined ? !isOwnEdit : transaction.id !== id) continue;
    return undone
      ? new Refusal('already-applied', `Transaction ${id} is already undone.`, {
          advice: 'To redo it, undo the transaction that undid it.',
        })
      : transaction;
  }
  const problem =
    id === undefined
      ? `${client.name} has no transaction left to undo.`
      : `The history has no transaction ${JSON.stringify(clip(id, 40))}.`;
  return new Refusal('not-found', problem, {
    advice: 'The history lists those that can be undone, with their ids.',
  });
}
