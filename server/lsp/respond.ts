// Runs a request with cancellation and progress, and turns its refusal or exception into an LSP error.
import {
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  WorkDoneProgress,
  type CancellationToken,
  type ProgressToken,
  type WorkDoneProgressBegin,
  type WorkDoneProgressEnd,
  type WorkDoneProgressReport,
} from 'vscode-languageserver';
import { SameFile, Unsettled } from '../disk/commit.ts';
import { isSystemError } from '../disk/files.ts';
import { Refusal } from '../operations/refusal.ts';
import { withoutCatalog } from '../protocol/catalog.ts';
import { field, say } from '../protocol/message.ts';
import { INVALID_PARAMS, REFUSED } from '../protocol/refusals.ts';
import { OutOfTime } from '../text/deadline.ts';
import { refuse, RefusalReport } from '../workspace/refusals/report.ts';
import type { Job } from '../workspace/jobs.ts';
import type { Parts } from '../workspace/parts.ts';
import type { Answer } from '../workspace/requests/index.ts';
import type { Session } from './session.ts';

const PROGRESS_MS = 200;

const reasonsByCode: Record<string, Refusal['reason']> = {
  EROFS: 'read-only',
  ELOOP: 'no-such-file',
  ENAMETOOLONG: 'no-such-file',
};

export type RespondParts = Pick<Parts, 'writes' | 'shown' | 'counts'>;

export async function respond<T>(
  parts: RespondParts,
  session: Session,
  request: { token: CancellationToken; workDoneToken?: ProgressToken; writing?: boolean },
  work: (job: Job) => Promise<Answer<T>>,
): Promise<T | ResponseError<unknown>> {
  const cancel = new AbortController();
  const abort = (): void => cancel.abort();
  const listening = request.token.onCancellationRequested(abort);
  session.signal.addEventListener('abort', abort);
  if (request.token.isCancellationRequested) abort();
  const progress = reporter(session, request.workDoneToken);
  let answer: Answer<T>;
  try {
    await parts.writes.recovered;
    cancel.signal.throwIfAborted();
    answer = await work({ signal: cancel.signal, progress: progress.report });
  } catch (error) {
    if (error === cancel.signal.reason)
      return new ResponseError(
        LSPErrorCodes.RequestCancelled,
        'The request was cancelled. Nothing was written.',
      );
    const refusal = refusalFor(error);
    if (!refusal) {
      console.error(error);
      return new ResponseError(ErrorCodes.InternalError, `stet has a bug: ${String(error)}`);
    }
    answer = refusal;
  } finally {
    listening.dispose();
    session.signal.removeEventListener('abort', abort);
    progress.end();
  }
  if (answer instanceof Refusal)
    answer = refuse(parts, [{ refusal: answer }], request.writing ? {} : undefined);
  if (answer instanceof RefusalReport) return errorOf(answer, session);
  return session.wantsParts ? answer : withoutCatalog(answer);
}

export function errorOf(
  { message, data, messageParts }: RefusalReport,
  { wantsParts }: Session,
): ResponseError<unknown> {
  const sent = wantsParts && messageParts ? { ...data, messageParts } : data;
  return new ResponseError(data ? REFUSED : INVALID_PARAMS, message, sent);
}

function refusalFor(error: unknown): Refusal | undefined {
  if (error instanceof OutOfTime)
    return new Refusal('timeout', `${error.message}.`, {
      advice: error.advice ?? say`Make the target simpler, or narrow it with ${field('within')}.`,
    });
  if (error instanceof Unsettled)
    return new Refusal('outcome-unknown', `${error.message}.`, { advice: error.advice });
  if (error instanceof SameFile)
    return new Refusal('overlap', `${error.message}.`, { advice: 'Give one of them another name.' });
  if (error instanceof RangeError && /call stack|string length|array length/.test(error.message))
    return new Refusal('too-large', 'The text is too deeply nested or too long for this request.');
  if (!isSystemError(error)) return undefined;
  const problem = `${error.message.replace(/[\\/]\.stet-[\w-]+\.(new|old)/g, '')}.`;
  return new Refusal(reasonsByCode[error.code ?? ''] ?? 'io-error', problem);
}

/** Work that is over in a moment reports nothing. */
function reporter(
  { connection, signal }: Session,
  token: ProgressToken | undefined,
): { report(files: number): void; end(): void } {
  let last = performance.now();
  let begun = false;
  const send = (value: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void => {
    if (token !== undefined && !signal.aborted)
      void connection.sendProgress(WorkDoneProgress.type, token, value);
  };
  return {
    report(files) {
      if (performance.now() - last < PROGRESS_MS) return;
      const message = `${files} files`;
      send(
        begun
          ? { kind: 'report', message }
          : { kind: 'begin', title: 'Searching', cancellable: true, message },
      );
      last = performance.now();
      begun = true;
    },
    end: () => void (begun && send({ kind: 'end' })),
  };
}
