// stet's own tools: outline, read, locate and edit.
import { targetFields } from '../../protocol/fields.ts';
import { INVALID_PARAMS } from '../../protocol/refusals.ts';
import type { EditResult, LocatedMatch, LocateResult } from '../../protocol/results.ts';
import type { Edit } from '../../protocol/targets.ts';
import { StetError } from '../error.ts';
import { joinLines, renderEdit, renderHistory, renderMatches, renderOutline, renderRead } from '../render.ts';
import { renderDiagnostics } from '../render-checks.ts';
import { fitting } from './fit.ts';
import { renderEditors } from '../render-editors.ts';
import { checkKnown, fieldsOf, required, type Fields } from './input/fields.ts';
import type { Conversation } from './session/conversation.ts';
import { withFewViews, withoutEchoes } from './shorten.ts';
import { OutsideChanges } from './session/changes.ts';
import { editParams, readParams, withGrepsGlob } from './input/params.ts';
import { malformed } from './result.ts';

/** In tokens, unless the call gives a `budget`. */
const BUDGET = 3000;
/** In characters, for the differences of a dry run. */
const DIFF_BUDGET = 10_000;
const MATCHES = 60;
const OPENING_LINES = 4;
const DIAGNOSTICS = 40;
const FILES = 200;
/** A search reports outside changes in this many files. For the others, the version last seen stays as it was. */
const REPORTED_FILES = 3;

/** Without the switches that are off, which some hosts send for every call. */
function without(given: Fields, switches: readonly string[]): Fields {
  const fields = fieldsOf(given);
  return Object.fromEntries(
    Object.entries(given).filter(([key]) => !(switches.includes(key) && fields[key] === false)),
  );
}

export class NativeTools {
  private readonly outside: OutsideChanges;

  constructor(private readonly conversation: Conversation) {
    this.outside = new OutsideChanges(conversation);
  }

  async outline(given: Fields): Promise<string> {
    const { stet } = this.conversation;
    const result = await this.withinLimit(
      filled(fieldsOf(given)),
      (fields) => stet.outline(fields),
      renderOutline,
    );
    const outsideChanges =
      'version' in result && (await this.conversation.catchUp(result.path, result.version));
    return joinLines([renderOutline(result), outsideChanges]);
  }

  async read(all: Fields): Promise<string> {
    const given = filled(without(all, ['changes', 'history', 'diagnostics', 'editor']));
    const { changes, history, diagnostics, editor, ...fields } = fieldsOf(given);
    if (editor !== undefined) {
      checkKnown(given, ['editor', 'path'], ' beside "editor"');
      return renderEditors(await this.conversation.stet.editors());
    }
    if (changes !== undefined) {
      checkKnown(given, ['changes', 'path'], ' beside "changes"');
      const { path } = fields;
      const isKnown = typeof path === 'string' && this.conversation.versions.versionOf(path) !== undefined;
      return isKnown ? (await this.outside.reportOn(path)) || 'No changes.' : this.outside.report();
    }
    if (diagnostics !== undefined)
      return renderDiagnostics(await this.conversation.stet.diagnostics({ limit: DIAGNOSTICS, ...fields }));
    if (history !== undefined) return renderHistory(await this.conversation.stet.history(fields));
    const { result, outsideChanges } = await this.conversation.read({ decode: true, ...readParams(fields) });
    return joinLines([renderRead(result), outsideChanges]);
  }

  async locate(given: Fields): Promise<string> {
    const { stet, versions } = this.conversation;
    const fields = withGrepsGlob(filled(fieldsOf(given)));
    const listsFiles = fields.files === true || !Object.keys(fields).some((name) => name in targetFields);
    const limit = listsFiles ? FILES : MATCHES;
    const search = (asked: Fields): Promise<LocateResult> =>
      stet.locate({ limit, wholeLines: true, ...asked });
    const result = await this.withinLimit(fields, search, renderMatches);
    const outsideChanges: string[] = [];
    for (const [path, version] of new Map(result.matches.map((match) => [match.path, match.version]))) {
      if (outsideChanges.length >= REPORTED_FILES && versions.versionOf(path) !== undefined) continue;
      const changed = await this.conversation.catchUp(path, version);
      if (changed) outsideChanges.push(changed);
    }
    const matches = result.matches.filter(isOnNewLines);
    const listsSymbols =
      fields.symbol !== undefined && (fields.budget ?? fields.context) === undefined && matches.length > 1;
    return joinLines([
      renderMatches({ ...result, matches: listsSymbols ? matches.map(openingOf) : matches }),
      ...outsideChanges,
    ]);
  }

  async edit(all: Fields): Promise<string> {
    const given = without(all, ['undo']);
    if (given.undo != null) return this.undo(without(given, ['force']));
    const { resends } = this.conversation;
    const typed = editParams(given);
    const params = resends.withoutRetyping(typed);
    if (!params.force) resends.refuseRepeatedInsertion(params);
    const result = await this.conversation.edit({ ...params, fold: true }).catch((error: unknown) => {
      resends.recordRefusal(params, error);
      throw withBlanksNamed(error, typed.edits);
    });
    if (result.transaction) resends.recordCommit(params, result.transaction);
    return renderEdit(withShortDiffs(withoutEchoes(result, typed.edits)));
  }

  private withinLimit<T>(
    fields: Fields,
    ask: (fields: Fields) => Promise<T>,
    render: (result: T) => string,
  ): Promise<T> {
    if (fields.budget !== undefined) return ask(fields);
    return fitting(this.conversation.maxBytes, BUDGET, (budget) => ask({ ...fields, budget }), render);
  }

  private async undo({ edits, ...others }: Fields): Promise<string> {
    const given = Array.isArray(edits) && edits.length === 0 ? others : { ...others, edits };
    checkKnown(given, ['undo', 'path', 'dryRun', 'label'], ' beside "undo"');
    const { undo, path, ...fields } = fieldsOf(given);
    if (undo !== true && typeof undo !== 'string')
      throw malformed('"undo" must be true, or the id of a transaction.');
    let transaction = undo === true ? undefined : undo;
    if (undo === true && path) transaction = await this.conversation.lastEditOf(required(path, 'path'));
    const result = await this.conversation.undo({ ...fields, transaction });
    return renderEdit(withShortDiffs(withFewViews(result)));
  }
}

/** As in grep's output, a line with two matches is listed once. */
function isOnNewLines({ path, lines, text }: LocatedMatch, i: number, all: readonly LocatedMatch[]): boolean {
  const previous = all[i - 1];
  return previous?.path !== path || previous.lines[0] !== lines[0] || previous.text !== text;
}

/** Among several declarations, the first lines of each tell which one to read. */
function openingOf(match: LocatedMatch): LocatedMatch {
  const lines = match.text.trimEnd().split('\n');
  if (lines.length <= 2 * OPENING_LINES) return match;
  return { ...match, text: lines.slice(0, OPENING_LINES).join('\n'), clipped: true };
}

function withShortDiffs(result: EditResult): EditResult {
  let left = DIFF_BUDGET;
  const documents = result.documents.map((document) => {
    const { path, diff = '' } = document;
    const room = Math.max(0, left);
    left -= diff.length;
    if (diff.length <= room) return document;
    const shown = diff.slice(0, Math.max(0, diff.lastIndexOf('\n', room)));
    return { ...document, diff: joinLines([shown, `[more changes in ${path} not shown]`]) };
  });
  return { ...result, documents };
}

/**
 * Some models fill in every field of an edit, the unused ones with "" or []. Dropping the empty ones is not
 * safe, since an `"at": "before"` among them may be filler too. So the refusal names them.
 */
function withBlanksNamed(error: unknown, edits: readonly Edit[]): unknown {
  if (!(error instanceof StetError) || error.code !== INVALID_PARAMS) return error;
  const blanks = Object.entries(edits[0] ?? {})
    .filter(([, value]) => ['""', '[]', '{}'].includes(JSON.stringify(value)))
    .map(([name]) => `"${name}"`);
  if (blanks.length < 3) return error;
  return malformed(
    `Send only the fields that an edit uses, and leave the others out. These are empty: ${blanks.join(', ')}. Nothing was written.`,
  );
}

/** Some models fill every field of a call, with "" or [] where they mean none. A lone `"table": ""` is any table. */
function filled(fields: Fields): Fields {
  const isEmpty = (value: unknown): boolean => value === '' || (Array.isArray(value) && value.length === 0);
  const kept = Object.entries(fields).filter(([, value]) => !isEmpty(value));
  const meansAnyTable = fields.table === '' && kept.length === Object.keys(fields).length - 1;
  return meansAnyTable ? fields : Object.fromEntries(kept);
}
