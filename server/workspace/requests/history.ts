// `stet/history`.
import { resolve } from 'node:path';
import { Refusal } from '../../operations/refusal.ts';
import { withCatalog } from '../../protocol/catalog.ts';
import { field, say } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { HistoryResult, TransactionSummary } from '../../protocol/results.ts';
import { shownPath, type Client } from '../access.ts';
import type { Parts } from '../parts.ts';

const HISTORY_LIMIT = 20;
const LISTED_FILES = 100;

export function history(
  parts: Pick<Parts, 'root' | 'history'>,
  client: Client,
  params: Params<'stet/history'>,
): HistoryResult | Refusal {
  const { root } = parts;
  const place = params.path === undefined && params.uri === undefined ? undefined : client.resolve(params);
  if (place instanceof Refusal) return place;
  const wanted = place ? shownPath(root, place.real) : '';
  const transactions: TransactionSummary[] = [];
  for (const { transaction, undone } of parts.history.transactions()) {
    const { id, author, label, time, undoes } = transaction;
    const files = transaction.files
      .map(({ path }) => path)
      .filter((path) => client.mayRead(resolve(root, path)));
    if (!files.some((path) => wanted === '' || path === wanted || path.startsWith(`${wanted}/`))) continue;
    if (transactions.length >= (params.limit ?? HISTORY_LIMIT))
      return withCatalog((text) => ({
        transactions,
        omitted: text(say`Older transactions: raise ${field('limit')}.`),
      }));
    const more = files.length > LISTED_FILES ? files.length - LISTED_FILES : undefined;
    transactions.push({
      id,
      transaction: id,
      author,
      label,
      time: new Date(time).toISOString(),
      files: files.slice(0, LISTED_FILES),
      moreFiles: more,
      undoes,
      undone: undone || undefined,
    });
  }
  return { transactions };
}
