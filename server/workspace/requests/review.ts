// Reverts unreviewed changes, in a transaction of the person's, and leaves word for the agents that made them.
import { lineRange } from '../../operations/listing.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { EditResult } from '../../protocol/results.ts';
import { applyChanges, insertedSpans, replacement } from '../../text/changes.ts';
import { Content } from '../../text/content.ts';
import { Lines } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { shownPath, type Client } from '../access.ts';
import type { Parts } from '../parts.ts';
import type { Failure } from '../refusals/report.ts';
import { Drafts, type Draft } from '../transaction/drafts.ts';
import { transact, type TransactParts } from '../transaction/run.ts';
import type { WholeChange, ReviewedFile } from '../review/review.ts';

type ReviewParts = TransactParts & Pick<Parts, 'review' | 'notices' | 'grammars'>;

const LISTED_PLACES = 5;
const DONE = { created: 'creation', deleted: 'deletion', moved: 'move' };

export async function revertChanges(
  parts: ReviewParts,
  client: Client,
  ids: ReadonlySet<number>,
): Promise<EditResult | Failure[]> {
  const { review } = parts;
  const chosen = [...review.files].filter(([, file]) => wholeOf(file, ids) ?? hunksOf(file, ids).length > 0);
  const files = chosen.flatMap(([real, file]) => [real, wholeOf(file, ids)?.from ?? real]);
  const run = (label: string, side: 'old' | 'written'): Promise<EditResult | Failure[]> =>
    transact(parts, client, { files, key: undefined, label }, async () => {
      const drafts = new Drafts(parts, client, false);
      for (const [real] of chosen) {
        const refusal = await planFile(parts, client, drafts, { real, ids, side });
        if (refusal) return [{ refusal, place: client.placeOf(real) }];
      }
      return drafts;
    });
  // The disk has the agent's text and not what was typed over it. A revert can be parted from typing only once that is out.
  const isTypedIn = ([, file]: [string, ReviewedFile]): boolean =>
    hunksOf(file, ids).some(({ from, to, written }) => file.lines.text.slice(from, to) !== written);
  if (chosen.some(isTypedIn)) {
    const untyped = await run('take typing out before a revert', 'written');
    if (Array.isArray(untyped)) return untyped;
  }
  const outcome = await run('revert', 'old');
  if (Array.isArray(outcome)) return outcome;
  review.dismiss(ids);
  for (const [real, file] of chosen) leaveWord(parts, real, file, ids);
  return outcome;
}

const wholeOf = ({ whole }: ReviewedFile, ids: ReadonlySet<number>): WholeChange | undefined =>
  whole && ids.has(whole.id) ? whole : undefined;

const hunksOf = ({ hunks, version }: ReviewedFile, ids: ReadonlySet<number>): ReviewedFile['hunks'] =>
  hunks.filter(({ id }) => version !== null && ids.has(id));

async function planFile(
  parts: ReviewParts,
  client: Client,
  drafts: Drafts,
  { real, ids, side }: { real: string; ids: ReadonlySet<number>; side: 'old' | 'written' },
): Promise<Refusal | undefined> {
  const draft = await drafts.of(client.placeOf(real));
  if (draft instanceof Refusal) return draft;
  const file = parts.review.follow(real, draft.document);
  if (!file) return undefined;
  draft.touch();
  draft.isRevert = side === 'old';
  const whole = side === 'old' ? wholeOf(file, ids) : undefined;
  if (whole?.kind === 'created') return void draft.remove();
  const changes = hunksOf(file, ids).map((hunk) => replacement(hunk, hunk[side]));
  const refusal = changes.length > 0 ? draft.change(changes) : undefined;
  if (refusal) return refusal;
  if (changes.length > 0) await restoreBytes(parts, draft, file);
  if (!whole) return undefined;
  const home = await drafts.of(client.placeOf(whole.from ?? real));
  if (home instanceof Refusal) return home;
  if (home.document) return new Refusal('exists', `Another file stands at ${home.place.path}.`);
  home.touch();
  if (whole.kind === 'deleted') return bringBack(parts, home, file);
  const { document, base, before } = draft;
  home.receive({ document, base, changes: draft.changes, movedFrom: draft, permissions: before.stats });
  return void draft.remove();
}

/** A text that is as it was gets its bytes back too: in a file of mixed endings, a line's text does not tell its own. */
async function restoreBytes({ shown }: ReviewParts, draft: Draft, { original }: ReviewedFile): Promise<void> {
  const { document, base, changes, before } = draft;
  const first =
    original === undefined || before.unsaved ? undefined : await shown.recall(original, document!);
  if (first?.content.text === document!.content.text) draft.receive({ document: first, base, changes });
}

async function bringBack(
  { history, grammars }: ReviewParts,
  home: Draft,
  { whole, hunks }: ReviewedFile,
): Promise<Refusal | undefined> {
  const bytes = history.bytesOf(whole!.version!);
  if (!bytes) return new Refusal('not-found', 'The history no longer holds the bytes of this file.');
  const content = Content.decode(bytes);
  const document = { content, source: await grammars.open(home.place.path, content.text) };
  home.receive({ document, changes: [], permissions: whole!.permissions });
  return home.change(hunks.map((hunk) => replacement(hunk, hunk.old)));
}

function leaveWord(
  { root, notices }: ReviewParts,
  real: string,
  file: ReviewedFile,
  ids: ReadonlySet<number>,
): void {
  const path = shownPath(root, real);
  const whole = wholeOf(file, ids);
  if (whole) notices.add(whole.author, real, `The person reverted your ${DONE[whole.kind]} of ${path}.`);
  const hunks = hunksOf(file, ids);
  const changes = hunks.map((hunk) => replacement(hunk, hunk.old));
  const lines = new Lines(applyChanges(file.lines.text, changes));
  const byAuthor = new Map<string, string[]>();
  insertedSpans(changes).forEach((span, i) =>
    addTo(byAuthor, hunks[i]!.author, lineRange(lines.covering(span))),
  );
  for (const [author, places] of byAuthor) {
    const more = places.length > LISTED_PLACES ? ` and ${places.length - LISTED_PLACES} more places` : '';
    const where = places.slice(0, LISTED_PLACES).join(', ') + more;
    notices.add(author, real, `The person reverted your change to ${path} at ${where}.`);
  }
}
