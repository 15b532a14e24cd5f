// The commands that write, with the flags that scripts need: `--check`, `--allow-none` and `--quiet`.
import { StetError } from '../client/error.ts';
import { renderEdit, renderNotes } from '../client/render.ts';
import { failuresOf, rewordedDocuments, rewording, withMessage } from '../client/wording.ts';
import { field, render, replacePhrase, say } from '../protocol/message.ts';
import type { EditResult } from '../protocol/results.ts';
import { escapeRegex } from '../text/escape-regex.ts';
import type { Fields } from './fields.ts';
import { confirmed } from './interactive.ts';
import { editParams } from './params.ts';
import { hasTarget, withFiles } from './paths.ts';
import { send, WHOLE, type Session } from './session.ts';
import { print, printJson } from './terminal.ts';
import { UsageError } from './usage.ts';
import { cliVocabulary } from './vocabulary.ts';

const UNCHANGED: EditResult = { transaction: null, documents: [] };

export async function edit(
  { check, allowNone, quiet, interactive, ...fields }: Fields,
  session: Session,
): Promise<boolean> {
  if (check && interactive) throw new UsageError('--check cannot go with --interactive.');
  const files = withFiles(fields, session.folder, hasTargetOrPlace(fields));
  const params = editParams(check ? { ...files, dryRun: true } : files);
  const sendEdit = (request: Fields): Promise<EditResult> => write(session, 'stet/edit', request);
  const attempt = (request: Fields): Promise<EditResult> =>
    check || allowNone ? allowingNone(request, sendEdit, quiet ? undefined : session) : sendEdit(request);
  const chosen = interactive ? await confirmed(params, attempt, sendEdit, session) : params;
  const result = chosen ? await attempt(chosen) : UNCHANGED;
  if (!quiet) await showEdit(session, result, session.filtering && !params.dryRun);
  return !check || result.documents.every(({ version, previousVersion }) => version === previousVersion);
}

export async function undo({ quiet, ...fields }: Fields, session: Session): Promise<void> {
  const result = await write(session, 'stet/undo', fields);
  if (!quiet) await showEdit(session, result);
}

/** The `requestId` is made here, so that it can be named when only a repeat under it is safe. */
function write(session: Session, method: 'stet/edit' | 'stet/undo', fields: Fields): Promise<EditResult> {
  const requestId = fields.requestId ?? `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
  const diff = fields.dryRun ? { budget: WHOLE, gitDiff: !session.json && !process.stdout.isTTY } : {};
  return send(session, method, { ...diff, ...fields, requestId }).catch((error: unknown) => {
    if (!(error instanceof StetError) || error.reason !== 'outcome-unknown') throw error;
    throw withMessage(error, (message) =>
      replacePhrase(message, 'sameRequest', field('requestId', requestId)),
    );
  });
}

/**
 * Sends edits without those that match nothing or are applied already. `not-found` is also said of a wrong `count`
 * or column, so each such edit is sent again with a count of 0, which only a target with no match passes.
 */
async function allowingNone(
  params: Fields,
  sendEdit: (params: Fields) => Promise<EditResult>,
  noting: Session | undefined,
): Promise<EditResult> {
  let edits = params.edits as Fields[];
  const emptied = new Set<Fields>();
  let first: unknown;
  while (edits.length > 0) {
    try {
      const result = await sendEdit({ ...params, edits });
      if (noting) await noteEmptyGlobs(first, params.edits as Fields[], noting);
      return result;
    } catch (error) {
      first ??= error;
      const reasons = new Map(failuresOf(error).map(({ edit = 0, reason }) => [edit, reason]));
      const failed = edits.filter((_, i) => reasons.has(i));
      if (failed.some((each) => emptied.has(each))) throw first;
      const harmless = failuresOf(error).every(
        ({ reason, noFile }) => reason === 'already-applied' || (reason === 'not-found' && !noFile),
      );
      // One hunk of a patch may be applied while the others are not.
      if (failed.length === 0 || !harmless || !failed.every(hasTargetOrPlace)) throw error;
      edits = edits.flatMap((each, i) => {
        if (!reasons.has(i)) return [each];
        const isApplied = reasons.get(i) === 'already-applied';
        if (isApplied && !each.all) return [];
        // Of many matches, one may be applied while the others are not.
        if (isApplied && replacesQuote(each)) return [{ ...each, outside: wholeWords(each.newText) }];
        const expectingNone = { ...each, occurrence: undefined, all: true, count: 0 };
        emptied.add(expectingNone);
        return [expectingNone];
      });
    }
  }
  return UNCHANGED;
}

function replacesQuote(edit: Fields): edit is Fields & { newText: string } {
  const isNarrowed = ['at', 'outside', 'count'].some((name) => edit[name] !== undefined);
  return 'oldText' in edit && typeof edit.newText === 'string' && !isNarrowed;
}

/** A target for a text that `n + 1` does not find in `n + 10`. */
function wholeWords(text: string): Fields {
  return { regex: `(?!\\B\\w)${escapeRegex(text)}(?<!\\w\\B)` };
}

function hasTargetOrPlace(fields: Fields): boolean {
  return hasTarget(fields) || 'at' in fields;
}

/** A glob with no match may have passed over files, or have named none. */
async function noteEmptyGlobs(error: unknown, edits: Fields[], { folder }: Session): Promise<void> {
  const notes = failuresOf(error)
    .filter(({ edit = 0 }) => 'glob' in edits[edit]!)
    .map(({ problem, advice }) => render(say`${problem} ${advice}`, cliVocabulary({ folder })));
  await print(renderNotes({ notes }), process.stderr);
}

async function showEdit({ folder, json }: Session, result: EditResult, onlyNotes = false): Promise<unknown> {
  if (json) return printJson(result);
  const vocabulary = cliVocabulary({ folder });
  const documents = rewordedDocuments(result, vocabulary).map((each) => folder.showing(each));
  if (onlyNotes)
    return print(renderNotes({ notes: documents.flatMap(({ notes }) => notes) }), process.stderr);
  const typecheck = result.typecheck && {
    ...result.typecheck,
    added: result.typecheck.added.map((each) => folder.showing(each)),
  };
  // What is left out is views, which a dry run does not print.
  const omitted = result.diff === undefined ? result.omitted : undefined;
  const reword = rewording(result, vocabulary);
  return print(renderEdit({ ...result, typecheck, documents, omitted: omitted && reword(omitted) }));
}
