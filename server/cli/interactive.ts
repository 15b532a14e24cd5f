// `--interactive`: each match is shown as the dry run of an edit of its own, and those taken make one transaction.
import { StetError } from '../client/error.ts';
import { rewordedDocuments } from '../client/wording.ts';
import type { EditResult } from '../protocol/results.ts';
import { isFields, type Fields } from './fields.ts';
import { takeStdin } from './input.ts';
import { hasTarget } from './paths.ts';
import type { Session } from './session.ts';
import { print, write } from './terminal.ts';
import { UsageError } from './usage.ts';
import { cliVocabulary } from './vocabulary.ts';

type SendEdit = (params: Fields) => Promise<EditResult>;
type Answer = 'y' | 'n' | 'a' | 'q';
type Ask = (preview: EditResult, question: string, answers: readonly Answer[]) => Promise<Answer>;

/** With one of these, an edit's matches cannot be taken one at a time. */
const INDIVISIBLE = ['rename', 'uses', 'occurrence', 'from', 'lines', 'range'];

/** The request with only what the person took, or nothing. `sendWhole` may allow a target that has no match. */
export async function confirmed(
  params: Fields,
  sendWhole: SendEdit,
  sendPart: SendEdit,
  session: Session,
): Promise<Fields | undefined> {
  const ask = await asker(session);
  const [edit = {}, ...others] = params.edits as Fields[];
  const divisible = others.length === 0 && hasTarget(edit) && !INDIVISIBLE.some((field) => field in edit);
  const dry = { dryRun: true, gitDiff: false, typecheck: undefined, waitMs: undefined };
  const whole = await sendWhole({ ...params, ...dry, ...(divisible && { edits: [{ ...edit, all: true }] }) });
  const changed = whole.documents.filter(({ diff }) => diff);
  if (changed.length === 0) return undefined;
  const versions = changed.flatMap(({ path, previousVersion }) =>
    previousVersion ? [[session.folder.shown(path), previousVersion] as const] : [],
  );
  if (!divisible) {
    const answer = await ask(whole, 'Apply all of this? [y]es, [n]o', ['y', 'n']);
    const seen = { ...Object.fromEntries(versions), ...(params.seen as Fields | undefined) };
    return answer === 'y' ? { ...params, seen } : undefined;
  }
  // Occurrences are counted in the text as it is, so none may be located in the result of another.
  const request = { ...params, sequential: undefined };
  const taken: Fields[] = [];
  let answer: Answer | undefined;
  for await (const [part, preview] of eachMatch(edit, versions, (one) =>
    sendPart({ ...request, ...dry, edits: [one] }),
  )) {
    if (answer !== 'a')
      answer = await ask(preview, 'Apply? [y]es, [n]o, [a]ll the rest, [q]uit', ['y', 'n', 'a', 'q']);
    if (answer === 'q') break;
    if (answer !== 'n') taken.push(part);
  }
  return taken.length > 0 ? { ...request, edits: taken } : undefined;
}

/** Each edit names the version that was shown, so a file that changes meanwhile is `stale`. */
async function* eachMatch(
  edit: Fields,
  versions: readonly (readonly [string, string])[],
  preview: SendEdit,
): AsyncGenerator<[Fields, EditResult]> {
  const single = { ...edit, glob: undefined, all: undefined, count: undefined };
  const scope = 'glob' in edit && edit.within ? { within: everyScope(edit.within) } : {};
  for (const [path, version] of versions) {
    for (let occurrence = 1; ; occurrence++) {
      const part = { ...single, ...scope, path, version, occurrence };
      const result = await preview(part).catch((error: unknown) => {
        if (!(error instanceof StetError) || error.reason !== 'not-found' || occurrence === 1) throw error;
      });
      if (!result) break;
      if (result.diff) yield [part, result];
    }
  }
}

/** Over a glob, `within` stands for all its matches. */
function everyScope(within: unknown): unknown {
  if (!isFields(within)) return within;
  return { ...within, all: !('occurrence' in within), within: everyScope(within.within) };
}

async function asker({ folder, interruption }: Session): Promise<Ask> {
  const { createInterface } = await import('node:readline');
  const signal = interruption();
  const lines = createInterface({ input: takeStdin(), terminal: false, signal })[Symbol.asyncIterator]();
  return async (preview, question, answers) => {
    for (const { diff = '', notes } of rewordedDocuments(preview, cliVocabulary({ folder })))
      await print(
        [diff.replace(/\n$/, ''), ...notes.map((note) => `Note: ${note}`)].join('\n'),
        process.stderr,
      );
    for (;;) {
      await write(process.stderr, `${question}: `);
      const line = await lines.next();
      signal.throwIfAborted();
      if (line.done)
        throw new UsageError('Standard input ended before the last answer. Nothing was written.');
      const answer = answers.find((each) => each === line.value.trim().toLowerCase()[0]);
      if (answer) return answer;
    }
  };
}
