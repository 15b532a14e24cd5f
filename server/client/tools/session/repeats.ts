// Edits that a model sends a second time: beside an `accept`, which stands for them, or after they landed.
import { isDeepStrictEqual } from 'node:util';
import { REFUSED } from '../../../protocol/refusals.ts';
import type { Params } from '../../../protocol/requests.ts';
import type { EditResult } from '../../../protocol/results.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { StetError } from '../../error.ts';
import { failuresOf, type Conversation } from './conversation.ts';
import { goesByNumbers } from '../input/params.ts';

const REMEMBERED_INSERTIONS = 200;

/** Each edit with what the request gives for all of them. */
function spelledOut({ edits, path, version }: Params<'stet/edit'>): Edit[] {
  return edits.map((edit) => ({ path, version, ...edit }));
}

/** A rebase would carry such an edit past its own first landing, and put the text in again. */
function insertsByNumbers(edit: Edit): boolean {
  return edit.version !== undefined && edit.at !== undefined && goesByNumbers(edit);
}

export class Resends {
  /** The last transaction that was refused with candidates. */
  private offered: { edits: Edit[]; ids: (string | undefined)[] } | undefined;
  private insertions: { edit: Edit; transaction: string }[] = [];

  constructor(private readonly conversation: Conversation) {}

  async edit(given: Params<'stet/edit'>): Promise<EditResult> {
    const params = this.withoutRetyping(given);
    const edits = spelledOut(params);
    if (!params.force) this.checkNew(edits);
    try {
      const result = await this.conversation.edit(params);
      const { transaction } = result;
      const made = transaction ? edits.filter(insertsByNumbers).map((edit) => ({ edit, transaction })) : [];
      this.insertions = [...this.insertions, ...made].slice(-REMEMBERED_INSERTIONS);
      return result;
    } catch (error) {
      const ids = failuresOf(error).flatMap(({ candidates = [] }) => candidates.map(({ id }) => id));
      // An accept that is refused in its turn still stands for the first edits.
      const accepted = edits.some(({ accept }) => accept !== undefined) ? this.offered?.edits : undefined;
      if (ids.length > 0) this.offered = { edits: accepted ?? edits, ids };
      throw error;
    }
  }

  /** Leaves just the choices, if all else repeats the refused transaction and drops none of it. */
  private withoutRetyping(params: Params<'stet/edit'>): Params<'stet/edit'> {
    const { offered } = this;
    const choices = params.edits.flatMap(({ accept }) => (accept === undefined ? [] : [{ accept }]));
    if (!offered || choices.length === 0 || params.edits.length !== offered.edits.length) return params;
    const repeats = spelledOut(params).every(({ accept, ...edit }, i) => {
      if (accept !== undefined && !offered.ids.includes(accept)) return false;
      const was = offered.edits[i]!;
      const isBare = accept !== undefined && isDeepStrictEqual(edit, { path: was.path, version: undefined });
      return isBare || isDeepStrictEqual(params.edits[i], { accept }) || isDeepStrictEqual(edit, was);
    });
    return repeats ? { ...params, edits: choices } : params;
  }

  private checkNew(edits: readonly Edit[]): void {
    for (const [i, edit] of edits.entries()) {
      if (!insertsByNumbers(edit)) continue;
      const made = this.insertions.find(
        (made) =>
          isDeepStrictEqual(made.edit, edit) && this.conversation.transactions.includes(made.transaction),
      );
      if (!made) continue;
      const where = edits.length > 1 ? `edits[${i}]: ` : '';
      throw new StetError(
        `${where}You have made this insertion already. To have the text twice, send "force": true.\nNothing was written.`,
        REFUSED,
        { reason: 'already-applied', path: edit.path, edit: i, forcible: true },
      );
    }
  }
}
