// Recognises a call that a model sends a second time, and remembers what came of the first.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { REFUSED } from '../../../protocol/refusals.ts';
import type { Params } from '../../../protocol/requests.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { BoundedMap } from '../../../text/bounded-map.ts';
import { StetError } from '../../error.ts';
import { failuresOf } from '../../wording.ts';
import { isObject } from '../input/fields.ts';
import { goesByNumbers } from '../input/params.ts';

type EditParams = Params<'stet/edit'>;

/** Calls, for each kind of outcome. */
const REMEMBERED = 200;

/** What came of the latest calls. Two calls are the same when their keys hold the same JSON, in any order of fields. */
class Outcomes<T> {
  private readonly byDigest = new BoundedMap<string, T>(REMEMBERED);

  get(key: unknown): T | undefined {
    return this.byDigest.size > 0 ? this.byDigest.get(digestOf(key)) : undefined;
  }

  set(key: unknown, outcome: T): void {
    this.byDigest.set(digestOf(key), outcome);
  }

  take(key: unknown): T | undefined {
    const outcome = this.get(key);
    if (outcome !== undefined) this.byDigest.delete(digestOf(key));
    return outcome;
  }
}

function digestOf(key: unknown): string {
  const sorted = (_name: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return createHash('sha256').update(JSON.stringify(key, sorted)).digest('base64');
}

/** The key of a whole call. Versions are left out, since they move on between a call and its resend. */
export function callKey({ dryRun, path, edits }: EditParams): unknown {
  return [dryRun, path, edits.map((edit) => ({ ...edit, version: undefined }))];
}

/** Each edit with the request's defaults filled in. */
function withDefaults({ edits, path, version }: EditParams): Edit[] {
  return edits.map((edit) => ({ path, version, ...edit }));
}

/** A rebase would carry such an edit past its own first commit, and put the text in again. */
function insertsByNumbers(edit: Edit): boolean {
  return edit.version !== undefined && edit.at !== undefined && goesByNumbers(edit);
}

export class Resends {
  /** Requests that an editor has not answered. A resend goes under the same `requestId`. */
  readonly unanswered = new Outcomes<EditParams>();
  /** What the guards said of a drop-in call. A resend is forced past just that. */
  readonly objections = new Outcomes<string>();
  /** The version that a drop-in `insert` made. While the file has that version, a resend is refused. */
  readonly insertCommands = new Outcomes<string | undefined>();
  /** The transaction that made an insertion by line numbers. Until that is undone, a resend is refused. */
  private readonly insertions = new Outcomes<string>();
  /** The last transaction that was refused with candidates. A resend may carry an `accept`. */
  private offered: { edits: Edit[]; ids: (string | undefined)[] } | undefined;

  /** `standing` is the live list of the model's transactions that are not undone. */
  constructor(private readonly standing: readonly string[]) {}

  recordCommit(params: EditParams, transaction: string): void {
    for (const edit of withDefaults(params).filter(insertsByNumbers)) this.insertions.set(edit, transaction);
  }

  recordRefusal(params: EditParams, error: unknown): void {
    const ids = failuresOf(error).flatMap(({ candidates = [] }) => candidates.map(({ id }) => id));
    // An accept that is refused in its turn still stands for the first edits.
    const accepted = params.edits.some(({ accept }) => accept !== undefined)
      ? this.offered?.edits
      : undefined;
    if (ids.length > 0) this.offered = { edits: accepted ?? withDefaults(params), ids };
  }

  /** Leaves just the `accept`s, if all else repeats the refused transaction and drops none of it. */
  withoutRetyping(params: EditParams): EditParams {
    const { offered } = this;
    const choices = params.edits.flatMap(({ accept }) => (accept === undefined ? [] : [{ accept }]));
    if (!offered || choices.length === 0 || params.edits.length !== offered.edits.length) return params;
    const repeats = withDefaults(params).every(({ accept, ...edit }, i) => {
      if (accept !== undefined && !offered.ids.includes(accept)) return false;
      const was = offered.edits[i]!;
      const isBare = accept !== undefined && isDeepStrictEqual(edit, { path: was.path, version: undefined });
      return isBare || isDeepStrictEqual(params.edits[i], { accept }) || isDeepStrictEqual(edit, was);
    });
    return repeats ? { ...params, edits: choices } : params;
  }

  refuseRepeatedInsertion(params: EditParams): void {
    const edits = withDefaults(params);
    const index = edits.findIndex(
      (edit) => insertsByNumbers(edit) && this.standing.includes(this.insertions.get(edit) ?? ''),
    );
    if (index < 0) return;
    const where = edits.length > 1 ? `edits[${index}]: ` : '';
    throw new StetError(
      `${where}You have made this insertion already. To have the text twice, send "force": true.\nNothing was written.`,
      REFUSED,
      { reason: 'already-applied', path: edits[index]!.path, edit: index, forcible: true },
    );
  }
}
