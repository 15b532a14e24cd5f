// What a transaction answers with: a view of each document that it touched.
import { view } from '../../operations/view.ts';
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';
import { withCatalog, type ToText } from '../../protocol/catalog.ts';
import { aside, field, filePath, render, say, type Message } from '../../protocol/message.ts';
import type { EditedDocument, EditResult } from '../../protocol/results.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { ChangeSet } from '../../text/changes.ts';
import { counted } from '../../text/plural.ts';
import { pacer } from '../jobs.ts';
import { diffsOf, type DiffOptions } from './diffs.ts';
import type { Draft } from './drafts.ts';
import { foldRepeats } from './repeats.ts';

/** In tokens: for one document, and for all together. */
const DOCUMENT_BUDGET = 700;
const ANSWER_BUDGET = 3000;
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

/** `prepareAnswer` must have been given the drafts. */
export function answer(
  drafts: readonly Draft[],
  transaction: string | null,
  dryRun: boolean,
  options: DiffOptions = {},
): EditResult {
  const diffs = dryRun ? diffsOf(drafts, options) : undefined;
  return withCatalog((text) => resultOf(drafts, transaction, dryRun, diffs, text));
}

function resultOf(
  drafts: readonly Draft[],
  transaction: string | null,
  dryRun: boolean,
  diffs: readonly Message[] | undefined,
  text: ToText,
): EditResult {
  const brief = drafts.filter((draft) => views.get(draft)!.brief).length;
  const documents = drafts.map((draft, i): EditedDocument => {
    const shown = text(views.get(draft)!.message);
    const diff = diffs && text(diffs[i]!);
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
        ? text(
            say`The changed lines of the last ${counted(brief, 'file')}. To see them, read each file with its old version as ${field('since')}.`,
          )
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
