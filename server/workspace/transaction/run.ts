// The way of every request that writes: queue, lock, flush, plan, check, commit.
// If a file changes before the commit, all starts again from the flush.
import { hash } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { statOf } from '../../disk/files.ts';
import { inTurns } from '../../disk/in-turns.ts';
import { Refusal } from '../../operations/refusal.ts';
import { field, SAME_REQUEST, say } from '../../protocol/message.ts';
import type { EditResult } from '../../protocol/results.ts';
import { limits } from '../../text/limits.ts';
import type { Client } from '../access.ts';
import { answer, prepareAnswer } from './result.ts';
import { randomId } from '../history/shown.ts';
import { FLUSH_MS } from '../editors/buffers.ts';
import type { Job } from '../jobs.ts';
import type { Draft, Drafts } from './drafts.ts';
import type { DiffOptions } from './diffs.ts';
import { awaitWriters } from './half-written.ts';
import type { RequestKey } from '../history/transactions.ts';
import { commit, type CommitParts } from './commit.ts';
import type { Failure } from '../refusals/report.ts';
import type { Parts } from '../parts.ts';

export type TransactParts = CommitParts;

/** How often a transaction is planned while others keep changing its files. */
const ATTEMPTS = 25;
/** After planning for this long, a cancellation may be waiting unread. */
const SLOW_PLAN_MS = 20;

export interface Intent extends DiffOptions {
  /** The real paths that it may touch. */
  readonly files: readonly string[];
  readonly key: RequestKey | undefined;
  readonly job?: Job;
  readonly dryRun?: boolean;
  readonly label?: string;
  readonly undoes?: string;
  readonly accepts?: string;
}

/** A request's id with a digest of its params, by which a retry is told from a reuse of the id. */
export function requestKey(
  method: string,
  params: { requestId?: string; dryRun?: boolean; workDoneToken?: unknown },
): RequestKey | undefined {
  if (params.requestId === undefined || params.dryRun) return undefined;
  const sorted = (_key: string, value: unknown): unknown =>
    typeof value === 'object' && value && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  // What a client has seen moves on between a request and its retry, and is no part of what it asks.
  const text = JSON.stringify([method, { ...params, workDoneToken: undefined, seen: undefined }], sorted);
  return { id: params.requestId, digest: hash('sha256', text, 'base64').slice(0, 22) };
}

/** The answer to a request that repeats a `requestId`, or undefined if the id is new. */
export function earlierAnswer(
  parts: Pick<Parts, 'writes' | 'history'>,
  key: RequestKey | undefined,
): EditResult | Refusal | undefined {
  if (key && parts.writes.isAwaited(key.id))
    return new Refusal('outcome-unknown', 'An editor was sent this edit and has still not answered.', {
      advice: say`Ask again later with ${SAME_REQUEST}.`,
    });
  const earlier = key && parts.history.answerTo(key.id);
  if (!earlier) return undefined;
  return earlier.digest === key.digest
    ? earlier.result
    : new Refusal('invalid-params', say`This ${field('requestId')} was already used, with other params.`, {
        advice: 'Give each new request an id of its own.',
      });
}

/** `plan` runs under the lock, and runs again each time that another writer overtakes the commit. */
export function transact(
  parts: TransactParts,
  client: Client,
  intent: Intent,
  plan: () => Promise<Drafts | Failure[]>,
): Promise<EditResult | Failure[]> {
  const { key, job = {}, dryRun = false, label, undoes, accepts } = intent;
  const files = [...new Set(intent.files)];
  const run = async (): Promise<EditResult | Failure[]> => {
    const earlier = earlierAnswer(parts, key);
    if (earlier) return earlier instanceof Refusal ? [{ refusal: earlier }] : earlier;
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const busy = await refuseBusy(parts, client, files);
      if (busy) return [busy];
      job.signal?.throwIfAborted();
      const started = performance.now();
      const drafts = await plan();
      if (Array.isArray(drafts)) return drafts;
      const { touched } = drafts;
      const forbidden: Failure[] = [];
      await inTurns(touched, (draft) => {
        const refusal = draft.isChanged
          ? (drafts.refuseWrite(draft) ?? refuseTooLarge(draft))
          : client.refuseWrite(draft.place, dryRun);
        if (refusal) forbidden.push({ refusal, edit: draft.lastEdit ?? 0 });
      });
      if (forbidden.length > 0) return forbidden;
      if (touched.some(({ before }) => !before.disk) && !statOf(parts.root)) return [rootGone(parts.root)];
      await prepareAnswer(touched, dryRun);
      if (dryRun || !touched.some((draft) => draft.isChanged)) {
        for (const { place, before } of touched)
          if (before.document) parts.shown.show(place.real, before.document);
        const result = answer(touched, null, dryRun, intent);
        if (key) parts.history.add({ request: { ...key, result } });
        return result;
      }
      const writers = await awaitWriters(touched, job);
      if (writers instanceof Refusal) return [{ refusal: writers }];
      if (writers === 'finished') continue;
      await checkCancelled(job, started);
      const outcome = await commit(parts, {
        about: { id: randomId(8), author: client.name, label, undoes, accepts },
        key,
        drafts: touched,
        signal: job.signal,
      });
      if (outcome !== 'overtaken') return outcome instanceof Refusal ? [{ refusal: outcome }] : outcome;
      // Random back-off, so that two writers stop colliding.
      if (attempt > 3) await sleep(Math.random() * attempt * 2);
    }
    return [
      {
        refusal: new Refusal(
          'stale',
          `The file changed during each of ${ATTEMPTS} tries, or its editor kept declining the edit.`,
          { advice: 'Send the edit again once it is quiet.' },
        ),
      },
    ];
  };
  return parts.writes.exclusively(files, run, key?.id);
}

/** The messages that have come in are read between two turns of the event loop. */
async function checkCancelled({ signal }: Job, since: number): Promise<void> {
  if (performance.now() - since > SLOW_PLAN_MS) await nextTurn().then(nextTurn);
  signal?.throwIfAborted();
}

/** A new file would make the root again, and hide that the checkout has been removed. */
function rootGone(root: string): Failure {
  const advice = 'Start stet again in the folder that you mean.';
  return {
    refusal: new Refusal('no-such-file', `The root, ${root}, has been deleted or moved.`, { advice }),
  };
}

/** A file past the limit could be neither read nor undone. */
function refuseTooLarge({ place, document }: Draft): Refusal | undefined {
  const size = document?.content.bytes.length ?? 0;
  if (size <= limits.fileBytes) return undefined;
  return new Refusal(
    'too-large',
    `The file would have ${size} bytes, and the limit is ${limits.fileBytes}.`,
    {
      path: place.path,
    },
  );
}

/** Flushes the editors, and refuses if one is not answering. */
async function refuseBusy(
  parts: Pick<Parts, 'writes' | 'buffers'>,
  client: Client,
  files: readonly string[],
): Promise<Failure | undefined> {
  const unsettled = files.find((real) => parts.writes.isAwaited(real));
  if (unsettled) {
    const refusal = new Refusal('timeout', 'An editor has still not answered an earlier edit of the file.', {
      advice: 'Send this one again once the change feed has settled that.',
    });
    return { refusal, place: client.placeOf(unsettled) };
  }
  const [silent] = await parts.buffers.flush(files, true);
  if (!silent) return undefined;
  const refusal = new Refusal(
    'timeout',
    `${silent.editor.name} has the file open and did not answer within ${FLUSH_MS} ms. It may be waiting for a key.`,
    { advice: 'Send the edit again.' },
  );
  return { refusal, place: client.placeOf(silent.real) };
}
