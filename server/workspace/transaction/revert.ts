// Plans the reverse of a recorded transaction, keeping what has changed in its files since.
import { lineRange, listing } from '../../operations/listing.ts';
import { Refusal } from '../../operations/refusal.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import type { FileRef } from '../access.ts';
import { decodedInTurns, difference, type Document } from '../document.ts';
import type { FollowedFile } from '../history/moves.ts';
import type { RecordedFile } from '../history/transactions.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import type { Failure } from '../refusals/report.ts';
import { linkDocument, type Draft, type Drafts } from './drafts.ts';
import { merge } from '../merge-bytes.ts';
import { DIFF_BUDGET } from './stale.ts';

export type RevertParts = Pick<Parts, 'grammars' | 'history' | 'shown' | 'mergeElsewhere'>;

/** One path of the transaction: what was recorded of it, and its draft in the undo. */
interface Reverted {
  readonly file: RecordedFile;
  readonly draft: Draft;
}

/** `places[i]` is the path of `files[i]`. */
export async function planRevert(
  parts: RevertParts,
  drafts: Drafts,
  files: readonly FollowedFile[],
  places: readonly FileRef[],
  job: Job,
): Promise<Drafts | Failure[]> {
  const pace = pacer(job);
  const byPath = new Map<string, Reverted>();
  const byOrigin = new Map<string, Reverted>();
  for (const [i, file] of files.entries()) {
    await pace();
    const draft = await drafts.ofEntry(places[i]!);
    if (draft instanceof Refusal) return [{ refusal: draft }];
    const other = checkSameFile(file, draft);
    if (other) return [{ refusal: other, place: draft.place }];
    draft.touch();
    byPath.set(file.path, { file, draft });
    if (file.from !== undefined) byOrigin.set(file.from, { file, draft });
  }
  const failures: Failure[] = [];
  for (const own of byPath.values()) {
    await pace();
    const { file, draft } = own;
    const stayed = file.from === undefined && file.after !== null;
    const holder = byOrigin.get(file.path) ?? (stayed ? own : undefined);
    const movesBack = file.from !== undefined && byPath.has(file.from);
    const isMerged = holder?.draft === draft && file.before !== null;
    const refusal =
      (movesBack || isMerged ? undefined : await checkRemovable(parts, own)) ??
      (await restore(parts, own, holder));
    if (refusal) failures.push({ refusal, place: draft.place });
  }
  return failures.length > 0 ? failures : drafts;
}

/** Another file may have like lines, so in the place of one that was deleted, only its very bytes pass for it. */
function checkSameFile({ displaced, after }: FollowedFile, draft: Draft): Refusal | undefined {
  const occupant = draft.before.document;
  const isOther = occupant && occupant.content.version !== after;
  if (!displaced || !(displaced.exists || isOther)) return undefined;
  const what = displaced.exists ? 'moved the file' : 'removed the file, and another has its path';
  return new Refusal('stale', `Transaction ${displaced.by} has since ${what}.`, {
    advice: 'Undo that first.',
  });
}

/** Refuses to remove or replace a file whose content the history does not hold. */
async function checkRemovable(
  { shown }: Pick<Parts, 'shown'>,
  { file, draft }: Reverted,
): Promise<Refusal | undefined> {
  const occupant = draft.before.document;
  if (!occupant || [file.before, file.after].includes(occupant.content.version)) return undefined;
  const made = file.after === null ? undefined : await shown.recall(file.after, occupant);
  return new Refusal(
    'stale',
    `The undo would remove this file, which has been ${made ? 'changed' : 'written'} since.`,
    { version: occupant.content.version, ...(made && difference(made, occupant, DIFF_BUDGET)) },
  );
}

/**
 * Gives a path what it held before. `holder` is where the transaction left that file: at the same path, or at the
 * one that it was moved to. A file that was deleted has none.
 */
async function restore(
  parts: RevertParts,
  { file, draft }: Reverted,
  holder: Reverted | undefined,
): Promise<Refusal | undefined> {
  if (file.before === null) {
    draft.remove();
    return undefined;
  }
  const now = holder?.draft.before.document;
  if (holder && !now)
    return new Refusal('stale', `${holder.file.path} has been deleted or moved since.`, {
      advice: 'Undo that first.',
    });
  const { before } = file;
  const bytes = await revertedBytes(parts, before, holder?.file.after ?? before, now);
  if (bytes instanceof Refusal) return bytes;
  const content = await decodedInTurns(now?.content.conventions ?? {}, bytes);
  const changes = now ? tighten(now.source.lines, diffLines(now.source.text, content.text)) : [];
  const inPlace = holder?.draft === draft;
  const source = inPlace
    ? now!.source.edited(changes, content.text)
    : await parts.grammars.open(draft.place.path, content.text);
  const document = file.link ? await linkDocument(parts, bytes) : { content, source };
  const origin = { movedFrom: holder?.draft, permissions: permissionsBefore(file, holder) };
  draft.receive({ document, base: now, changes, ...(inPlace ? { permissions: file.permissions } : origin) });
  return undefined;
}

/** A moved file keeps what it has now, but for being executable, which a patch may have changed with the move. */
function permissionsBefore(
  { permissions }: RecordedFile,
  holder: Reverted | undefined,
): RecordedFile['permissions'] {
  const now = holder?.draft.before.stats;
  if (!now || !permissions) return now ?? permissions;
  return { mode: (now.mode & ~0o111) | (permissions.mode & 0o111), uid: now.uid, gid: now.gid };
}

/** The bytes of version `before`, with the changes from version `after` to `now` merged in. */
async function revertedBytes(
  parts: RevertParts,
  before: string,
  after: string,
  now: Document | undefined,
): Promise<Buffer | Refusal> {
  const bytesOf = async (version: string): Promise<Buffer | undefined> =>
    version === now?.content.version ? now.content.bytes : parts.history.bytesInTurns(version);
  const old = await bytesOf(before);
  const made = await bytesOf(after);
  if (!old || !made)
    return new Refusal('not-found', 'The history no longer holds the bytes that this undo needs.');
  if (!now || now.content.bytes.equals(made)) return old;
  const merged = await merge(made, old, now, parts.mergeElsewhere);
  return 'conflict' in merged
    ? conflict(parts, now, after, now.source.lines.covering(merged.conflict))
    : merged;
}

async function conflict(
  { shown }: Pick<Parts, 'shown'>,
  now: Document,
  made: string,
  [first, last]: [number, number],
): Promise<Refusal> {
  const { lines } = now.source;
  const there: [number, number] = [
    Math.max(1, Math.min(first, lines.count)),
    Math.max(1, Math.min(last, lines.count)),
  ];
  const then = await shown.recall(made, now);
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
