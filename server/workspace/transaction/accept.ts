// `accept`: runs a refused transaction again, at the candidates that the client has chosen.
import { checkEdit } from '../../operations/check-edit.ts';
import { clip } from '../../operations/listing.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import { field, say } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Target } from '../../protocol/targets.ts';
import { OFFER_ID_LENGTH, type Offered, type ShownVersions } from '../history/shown.ts';
import type { History } from '../history/transactions.ts';

/** A candidate's level counts `within`s: from 0 in the edit's own target, and from this number in its `from`. */
export const ORIGIN_LEVEL = 1000;

/** An edit request, with the candidates that have been accepted for it. */
export interface EditRequest {
  readonly params: Params<'stet/edit'>;
  readonly accepted: readonly Offered[];
  /** The refusal that this runs again. */
  readonly accepts?: string;
}

/** The request itself, or for `accept` the refused transaction that it stands for. */
export function requestOf(shown: ShownVersions, params: Params<'stet/edit'>): EditRequest | Refusal {
  if (params.edits.every(({ accept }) => accept === undefined)) return { params, accepted: [] };
  const ids = params.edits.map(({ accept }) => accept ?? '');
  const accepts = ids[0]!.slice(0, OFFER_ID_LENGTH);
  const wrong = params.edits.map(checkEdit).find(Boolean);
  if (wrong) return wrong;
  if (!ids.every((id) => id !== '' && id.startsWith(accepts))) {
    return new Refusal(
      'invalid-params',
      say`${field('accept')} runs the whole refused transaction again, so it can go only with other ids from the same refusal.`,
    );
  }
  const offer = shown.offered(accepts);
  const chosen = ids.map((id) =>
    /^\d+$/.test(id.slice(OFFER_ID_LENGTH))
      ? offer?.candidates[Number(id.slice(OFFER_ID_LENGTH))]
      : undefined,
  );
  if (!offer || !chosen.every((candidate) => candidate !== undefined)) {
    return new Refusal(
      'not-found',
      `No stored candidate has the id ${JSON.stringify(clip(ids[chosen.indexOf(undefined)]!, 20))}.`,
      { advice: 'Send the edit again.' },
    );
  }
  if (new Set(chosen.map(({ edit, part }) => `${edit} ${part}`)).size < chosen.length) {
    return new Refusal('invalid-params', 'Two of the ids are candidates for the same edit.', {
      advice: say`Accept one, or send the edit with ${field('all', true)}.`,
    });
  }
  const {
    dryRun,
    requestId,
    force = offer.params.force,
    rebase = offer.params.rebase,
    label = offer.params.label,
  } = params;
  return {
    params: {
      ...offer.params,
      seen: params.seen ?? offer.params.seen,
      dryRun,
      requestId,
      force,
      rebase,
      label,
    },
    accepted: [...offer.accepted, ...chosen],
    accepts,
  };
}

/** A refusal can be accepted once, unless that transaction is undone. */
export function checkUnsettled(history: History, { accepts }: EditRequest): Refusal | undefined {
  if (accepts === undefined) return undefined;
  for (const { transaction, undone } of history.transactions()) {
    if (transaction.accepts === accepts && !undone)
      return new Refusal('stale', `That refusal was already settled, by transaction ${transaction.id}.`, {
        advice: 'For another change, send a new edit.',
      });
  }
  return undefined;
}

/** A step with the fields that make it address an accepted candidate, such as the real name for a misspelt one. */
export function amended(step: Step, { amend, level }: Offered): Step {
  if (!amend) return step;
  if (amend.path !== undefined) {
    // A `from` with no file of its own meant the step's old file, and still does.
    const from = step.from && { path: step.from.uri ? undefined : step.path, ...step.from };
    return { ...step, ...amend, from, uri: undefined, glob: undefined, version: undefined };
  }
  const amendAt = (target: Target, depth: number): Target =>
    depth === 0 ? { ...target, ...amend } : { ...target, within: amendAt(target.within ?? {}, depth - 1) };
  return level < ORIGIN_LEVEL
    ? amendAt(step, level)
    : { ...step, from: amendAt(step.from ?? {}, level - ORIGIN_LEVEL) };
}
