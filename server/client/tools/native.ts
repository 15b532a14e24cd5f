// stet's own tools: outline, read, locate and edit.
import { INVALID_PARAMS } from '../../protocol/refusals.ts';
import type { EditResult } from '../../protocol/results.ts';
import type { Edit } from '../../protocol/targets.ts';
import { StetError } from '../error.ts';
import { renderEdit, renderHistory, renderMatches, renderOutline, renderRead } from '../render.ts';
import { checkKnown, fieldsOf, required, type Fields } from './input/fields.ts';
import type { Conversation } from './session/conversation.ts';
import { withoutEchoes } from './shorten.ts';
import { onWholeLines } from './matches.ts';
import { News } from './session/changes.ts';
import { editParams, readParams } from './input/params.ts';
import { Resends } from './session/repeats.ts';
import { malformed, paragraphs } from './result.ts';

/** In tokens, unless the call gives a `budget`. */
const BUDGET = 3000;
/** In characters, for the differences of a dry run. */
const DIFF_BUDGET = 10_000;
const MATCHES = 60;
/** A search says what changed in so many files. The others stay known by their earlier versions. */
const TOLD_FILES = 3;

/** Without the switches that are off, which some hosts send for every call. */
function without(given: Fields, switches: readonly string[]): Fields {
  const fields = fieldsOf(given);
  return Object.fromEntries(
    Object.entries(given).filter(([key]) => !(switches.includes(key) && fields[key] === false)),
  );
}

export class OwnTools {
  private readonly news: News;
  private readonly resends: Resends;

  constructor(private readonly conversation: Conversation) {
    this.news = new News(conversation);
    this.resends = new Resends(conversation);
  }

  async outline(given: Fields): Promise<string> {
    const result = await this.conversation.stet.outline({ budget: BUDGET, ...filled(fieldsOf(given)) });
    const news = 'version' in result && (await this.conversation.catchUp(result.path, result.version));
    return paragraphs([renderOutline(result), news]);
  }

  async read(all: Fields): Promise<string> {
    const given = filled(without(all, ['changes', 'history']));
    const { changes, history, ...fields } = fieldsOf(given);
    if (changes !== undefined) {
      checkKnown(given, ['changes', 'path'], ' beside "changes"');
      const { path } = fields;
      const isKnown = typeof path === 'string' && this.conversation.memory.versionOf(path) !== undefined;
      return isKnown ? (await this.news.ofKnown(path)) || 'No changes.' : this.news.tell();
    }
    if (history !== undefined) return renderHistory(await this.conversation.stet.history(fields));
    const { result, news } = await this.conversation.read(readParams(fields));
    return paragraphs([renderRead(result), news]);
  }

  async locate(given: Fields): Promise<string> {
    const { stet, memory } = this.conversation;
    const result = await stet.locate({ budget: BUDGET, limit: MATCHES, ...filled(fieldsOf(given)) });
    const news: string[] = [];
    for (const [path, version] of new Map(result.matches.map((match) => [match.path, match.version]))) {
      if (news.length >= TOLD_FILES && memory.versionOf(path) !== undefined) continue;
      const changed = await this.conversation.catchUp(path, version);
      if (changed) news.push(changed);
    }
    return paragraphs([
      renderMatches({ ...result, matches: await onWholeLines(stet, result.matches) }),
      ...news,
    ]);
  }

  async edit(all: Fields): Promise<string> {
    const given = without(all, ['undo']);
    if (given.undo != null) return this.undo(without(given, ['force']));
    const params = editParams(given);
    const result = await this.resends.edit(params).catch((error: unknown) => {
      throw withBlanksNamed(error, params.edits);
    });
    return renderEdit(withShortDiffs(withoutEchoes(result, params.edits)));
  }

  private async undo({ edits, ...others }: Fields): Promise<string> {
    const given = Array.isArray(edits) && edits.length === 0 ? others : { ...others, edits };
    checkKnown(given, ['undo', 'path', 'dryRun', 'label'], ' beside "undo"');
    const { undo, path, ...fields } = fieldsOf(given);
    if (undo !== true && typeof undo !== 'string')
      throw malformed('"undo" must be true, or the id of a transaction.');
    const transaction =
      undo !== true ? undo : path ? await this.conversation.lastEditOf(required(path, 'path')) : undefined;
    return renderEdit(withShortDiffs(await this.conversation.undo({ ...fields, transaction })));
  }
}

function withShortDiffs(result: EditResult): EditResult {
  let left = DIFF_BUDGET;
  const documents = result.documents.map((document) => {
    const { path, diff = '' } = document;
    const room = Math.max(0, left);
    left -= diff.length;
    if (diff.length <= room) return document;
    const shown = diff.slice(0, Math.max(0, diff.lastIndexOf('\n', room)));
    return { ...document, diff: paragraphs([shown, `[more changes in ${path} not shown]`]) };
  });
  return { ...result, documents };
}

/** An edit with every field filled in is not guessed at: its "at" may be as idle as its blanks. */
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
