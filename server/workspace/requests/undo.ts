// `stet/undo`. An undo is a transaction like any other, so undoing it is redo.
import { resolve } from 'node:path';
import { removeEmpty } from '../../disk/journal.ts';
import { clip, lineRange, listing } from '../../operations/listing.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { EditResult } from '../../protocol/results.ts';
import { Content } from '../../text/content.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { Lines } from '../../text/lines.ts';
import { mergeLines } from '../../text/merge.ts';
import type { Client, FileRef } from '../access.ts';
import { difference, type Document } from '../document.ts';
import { Drafts, linkDocument, type Draft } from '../transaction/drafts.ts';
import { unlessDamaged, type RecordedFile, type Transaction } from '../history/transactions.ts';
import { refuse, type Failure, type RefusalReport } from '../refusals/report.ts';
import { DIFF_BUDGET } from '../transaction/stale.ts';
import { earlierAnswer, requestKey, transact } from '../transaction/run.ts';
import type { Workspace } from '../workspace.ts';

export async function undo(
  workspace: Workspace,
  client: Client,
  params: Params<'stet/undo'>,
): Promise<EditResult | RefusalReport> {
  const key = requestKey('undo', params);
  const transaction = earlierAnswer(workspace, key) ?? choose(workspace, client, params.transaction);
  if (transaction instanceof Refusal) return refuse(workspace, [{ refusal: transaction }], {});
  if ('documents' in transaction) return transaction;
  const places = transaction.files.map(({ path }) => client.resolve({ path }, false));
  if (!places.every((place): place is FileRef => !(place instanceof Refusal))) {
    return refuse(
      workspace,
      places.flatMap((place) => (place instanceof Refusal ? [{ refusal: place }] : [])),
      {},
    );
  }
  const intent = {
    files: places.map(({ entry }) => entry),
    key,
    dryRun: params.dryRun,
    label: params.label ?? `undo ${transaction.label ?? transaction.id}`.slice(0, 500),
    undoes: transaction.id,
  };
  const outcome = await transact(workspace, client, intent, async () => {
    const still = choose(workspace, client, transaction.id);
    return still instanceof Refusal
      ? [{ refusal: still }]
      : planUndo(workspace, new Drafts(workspace, client, params.dryRun ?? false), transaction, places);
  });
  if (Array.isArray(outcome)) return refuse(workspace, outcome, {});
  if (outcome.transaction)
    unlessDamaged(
      () => removeEmpty((transaction.folders ?? []).map((folder) => resolve(workspace.root, folder))),
      undefined,
    );
  // Where all was already as before, nothing lands, and the next undo must still move on to an earlier transaction.
  else if (!params.dryRun)
    workspace.history.add({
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
function choose(workspace: Workspace, client: Client, id: string | undefined): Transaction | Refusal {
  for (const { transaction, undone } of workspace.history.transactions()) {
    if (
      id === undefined
        ? transaction.author !== client.name || undone || transaction.undoes
        : transaction.id !== id
    )
      continue;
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

async function planUndo(
  workspace: Workspace,
  drafts: Drafts,
  { files }: Transaction,
  places: readonly FileRef[],
): Promise<Drafts | Failure[]> {
  const parts = new Map<string, { file: RecordedFile; draft: Draft }>();
  for (const [i, file] of files.entries()) {
    const draft = await drafts.ofEntry(places[i]!);
    if (draft instanceof Refusal) return [{ refusal: draft }];
    parts.set(file.path, { file, draft });
    draft.touch();
  }
  const failures: Failure[] = [];
  const arrivals = new Map(
    [...parts.values()].flatMap((part) =>
      part.file.from === undefined ? [] : [[part.file.from, part] as const],
    ),
  );
  for (const { file, draft } of parts.values()) {
    // What was here is now at the path it was moved to, or else still here, unless another file took its place.
    const holder =
      arrivals.get(file.path) ??
      (file.from === undefined && file.after !== null ? { file, draft } : undefined);
    const occupant = draft.before.document;
    const leaves = file.from !== undefined && parts.has(file.from);
    let refusal: Refusal | undefined;
    if (
      occupant &&
      !leaves &&
      (holder?.draft !== draft || file.before === null) &&
      ![file.before, file.after].includes(occupant.content.version)
    ) {
      const made = file.after === null ? undefined : workspace.archive.recall(file.after, occupant);
      refusal = new Refusal(
        'stale',
        `The undo would remove this file, which has been ${made ? 'changed' : 'written'} since.`,
        { version: occupant.content.version, ...(made && difference(made, occupant, DIFF_BUDGET)) },
      );
    } else if (file.before === null) draft.remove();
    else refusal = await restore(workspace, file, draft, holder);
    if (refusal) failures.push({ refusal, place: draft.place });
  }
  return failures.length > 0 ? failures : drafts;
}

/** Gives a draft its old bytes, with what has changed since in `holder`, the file that they became. */
async function restore(
  workspace: Workspace,
  file: RecordedFile,
  draft: Draft,
  holder: { file: RecordedFile; draft: Draft } | undefined,
): Promise<Refusal | undefined> {
  const now = holder?.draft.before.document;
  if (holder && !now)
    return new Refusal('stale', `${holder.file.path} has been deleted or moved since.`, {
      advice: 'Undo that first.',
    });
  const [old, made] = [file.before!, holder?.file.after ?? file.before!].map((version) =>
    version === now?.content.version ? now.content.bytes : workspace.history.bytesOf(version),
  );
  if (!old || !made)
    return new Refusal('not-found', 'The history no longer holds the bytes that this undo needs.');
  let bytes = old;
  if (now && !now.content.bytes.equals(made)) {
    // Bytes are merged, not text, so that line endings and encodings come back exactly too.
    const theirs = now.content.bytes.toString('latin1');
    const merged = mergeLines(made.toString('latin1'), old.toString('latin1'), theirs);
    if ('conflict' in merged)
      return conflict(workspace, now, holder!.file.after!, new Lines(theirs).covering(merged.conflict));
    bytes = Buffer.from(merged.text, 'latin1');
  }
  const { codec, guessed, bom } = now?.content.conventions ?? {};
  const content = Content.decode(
    bytes,
    guessed ? { earlier: codec } : { given: bom || codec?.name === 'utf-8' ? undefined : codec },
  );
  const changes = now ? tighten(now.source.lines, diffLines(now.source.text, content.text)) : [];
  const source =
    now && holder!.draft === draft
      ? now.source.edited(changes, content.text)
      : await workspace.grammars.open(draft.place.path, content.text);
  const document = file.link ? await linkDocument(workspace, bytes) : { content, source };
  const restored = { document, base: now, changes };
  if (holder?.draft === draft) draft.receive(restored);
  else
    draft.receive({
      ...restored,
      movedFrom: holder?.draft,
      permissions: holder?.draft.before.stats ?? file.permissions,
    });
  return undefined;
}

function conflict(
  { archive }: Workspace,
  now: Document,
  made: string,
  [first, last]: [number, number],
): Refusal {
  const { lines } = now.source;
  const there: [number, number] = [
    Math.max(1, Math.min(first, lines.count)),
    Math.max(1, Math.min(last, lines.count)),
  ];
  const then = archive.recall(made, now);
  return new Refusal(
    'stale',
    `The undo conflicts with a later change in ${lineRange(there)}:\n${listing(lines, there, 120)}\nSince the transaction:`,
    {
      version: now.content.version,
      ...(then && difference(then, now, DIFF_BUDGET / 2)),
      advice: 'Undo the later transaction first, or edit those lines.',
    },
  );
}
