// What a transaction answers with: a view of each document that it touched.
import { asListings } from '../../operations/notebook/view.ts';
import { quotedName } from '../../operations/patch/paths.ts';
import { view } from '../../operations/view.ts';
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';
import { withCatalog, type ToText } from '../../protocol/catalog.ts';
import { aside, field, filePath, render, say, type Message } from '../../protocol/message.ts';
import type { EditedDocument, EditResult } from '../../protocol/results.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { ChangeSet } from '../../text/changes.ts';
import { counted } from '../../text/plural.ts';
import { unifiedDiff } from '../../text/unified.ts';
import { pacer } from '../jobs.ts';
import type { Draft } from './drafts.ts';
import { foldRepeats } from './repeats.ts';

/** In tokens: for one document, and for all together. */
const DOCUMENT_BUDGET = 700;
const ANSWER_BUDGET = 3000;
/** In characters, for a dry run's whole diff. */
const DIFF_BUDGET = 100_000;
const MAX_NOTES = 8;

/** Each draft's view, and whether the budget left its lines out. */
const views = new WeakMap<Draft, { readonly message: Message; readonly brief: boolean }>();

/** Works out what `answer` shows. A view names symbols, for which a file may have to be parsed. */
export async function prepareAnswer(drafts: readonly Draft[], dryRun: boolean): Promise<void> {
  const pace = pacer({});
  let left = ANSWER_BUDGET;
  const { shown } = foldRepeats(drafts);
  for (const draft of drafts) {
    const only = shown.get(draft);
    const isFolded = only?.length === 0 && !draft.movedFrom;
    const budget = Math.min(left, DOCUMENT_BUDGET);
    const message = isFolded ? '' : await yielding(() => viewOf(draft, budget, dryRun, only));
    views.set(draft, { message, brief: left <= 0 && !isFolded });
    left -= render(message).length / CHARACTERS_PER_TOKEN;
    await pace();
  }
}

/** `prepareAnswer` must have been given the drafts. `budget` is in tokens, for the diff of a dry run. */
export function answer(
  drafts: readonly Draft[],
  transaction: string | null,
  dryRun: boolean,
  budget?: number,
): EditResult {
  const diffBudget = budget === undefined ? DIFF_BUDGET : budget * CHARACTERS_PER_TOKEN;
  return withCatalog((text) => resultOf(drafts, transaction, dryRun, diffBudget, text));
}

function resultOf(
  drafts: readonly Draft[],
  transaction: string | null,
  dryRun: boolean,
  diffBudget: number,
  text: ToText,
): EditResult {
  let diffLeft = diffBudget;
  const brief = drafts.filter((draft) => views.get(draft)!.brief).length;
  const documents = drafts.map((draft): EditedDocument => {
    const shown = text(views.get(draft)!.message);
    const diff = dryRun ? text(diffOf(draft, diffLeft)) : undefined;
    diffLeft -= diff?.length ?? 0;
    const notes = draft.notes.map((note) => text(note));
    return {
      path: draft.place.path,
      version: draft.document?.content.version ?? null,
      previousVersion: draft.before.document?.content.version ?? null,
      view: shown,
      notes:
        notes.length > MAX_NOTES
          ? [...notes.slice(0, MAX_NOTES), `${notes.length - MAX_NOTES} more notes are left out.`]
          : notes,
      saved: draft.before.unsaved && !dryRun ? false : undefined,
      missed: draft.missed?.diff,
      cut: draft.missed?.cut,
      movedFrom: draft.missed?.movedFrom,
      diff,
    };
  });
  const { repeats } = foldRepeats(drafts);
  return {
    transaction,
    documents,
    repeats: repeats.length > 0 ? repeats : undefined,
    total: drafts.reduce((sum, { globMatches }) => sum + globMatches, 0) || undefined,
    diff: dryRun ? documents.map(({ diff }) => diff).join('') : undefined,
    omitted:
      brief > 0
        ? text(say`The lines of the last ${brief} views: read those files with ${field('since')}.`)
        : undefined,
  };
}

function viewOf(
  { place, document, base, changes, before, movedFrom }: Draft,
  budget: number,
  dryRun: boolean,
  only?: ChangeSet,
): Message {
  if (!document) return say`${filePath(place.path)}: ${dryRun ? 'would be removed' : 'removed'}`;
  const version = aside(` ${dryRun ? 'would be ' : ''}version ${document.content.version}`);
  const title = say`${filePath(place.path)}${version}${movedFrom && say`, from ${filePath(movedFrom.place.path)}`}`;
  const { count } = document.source.lines;
  if (!base) return say`${title}: ${before.document ? 'replaced' : 'created'}, ${counted(count, 'line')}`;
  return budget > 0 ? view(title, base.source, document.source, changes, budget, only) : title;
}

function diffOf({ place, document, base, changes, before, movedFrom }: Draft, budget: number): Message {
  const old = movedFrom ? base : before.document;
  const oldPath = (movedFrom?.place ?? place).path;
  const like = (document ?? old)?.source;
  if (!like) return '';
  const from = old?.source ?? like.withText('');
  const to = document?.source ?? like.withText('');
  const whole = [{ from: 0, to: from.text.length, insert: to.text }];
  const made = document && base ? changes : whole;
  const compared = asListings(from, to, made) ?? ([from.lines, to.lines, made] as const);
  const { diff: hunks } = unifiedDiff(compared[0], compared[1], compared[2], { context: 3, budget });
  if (!hunks && old && document && !movedFrom) return '';
  return withHeader(old && headerName('a/', oldPath), document && headerName('b/', place.path), hunks);
}

function headerName(prefix: string, path: string): Message {
  return quotedName(prefix + path) ?? say`${prefix}${filePath(path)}`;
}

function withHeader(oldName: Message | undefined, newName: Message | undefined, hunks: string): Message {
  return say`--- ${oldName ?? '/dev/null'}\n+++ ${newName ?? '/dev/null'}\n${hunks && `${hunks}\n`}`;
}
