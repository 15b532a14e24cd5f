// The `stet/…` requests: validated, handed to the workspace, and answered or refused.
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
import { Unsettled } from '../disk/commit.ts';
import { isSystemError } from '../disk/files.ts';
import { Refusal } from '../operations/refusal.ts';
import { INVALID_PARAMS, REFUSED } from '../protocol/refusals.ts';
import type { Method, Params, Results } from '../protocol/requests.ts';
import { validate } from '../protocol/validate.ts';
import { OutOfTime } from '../text/deadline.ts';
import { edit } from '../workspace/requests/edit.ts';
import { locate } from '../workspace/requests/locate.ts';
import { outline } from '../workspace/requests/outline.ts';
import { read } from '../workspace/requests/read.ts';
import { refuse, RefusalReport } from '../workspace/refusals/report.ts';
import { history, undo } from '../workspace/requests/undo.ts';
import type { Job } from '../workspace/jobs.ts';
import type { Host, Session } from './session.ts';

const PROGRESS_MS = 200;

type Answer<T> = T | Refusal | RefusalReport;

export function serveRequests(session: Session, host: Host): void {
  const { workspace, connection } = session;
  const on = <M extends Method>(
    method: M,
    handle: (params: Params<M>, job: Job) => Answer<Results[M]> | Promise<Answer<Results[M]>>,
  ): void => {
    connection.onRequest(method, (...given: unknown[]) => {
      const token = given.pop() as CancellationToken;
      const writing = method === 'stet/edit' || method === 'stet/undo';
      const checked = validate(method, given.length > 1 ? given : given[0]);
      if ('error' in checked)
        return new ResponseError(
          INVALID_PARAMS,
          `${checked.error}${writing ? '\nNothing was written.' : ''}`,
        );
      const { workDoneToken } = checked.params as { workDoneToken?: ProgressToken };
      return host.track(
        respond(session, { token, workDoneToken, writing }, async (job) => handle(checked.params, job)),
      );
    });
  };
  on('stet/outline', (params, job) => outline(workspace, session.client, params, job));
  on('stet/read', (params) => read(workspace, session.client, params));
  on('stet/locate', (params, job) => locate(workspace, session.client, params, job));
  on('stet/edit', (params, job) => edit(workspace, session.client, params, job));
  on('stet/undo', (params) => undo(workspace, session.client, params));
  on('stet/history', (params) => history(workspace, session.client, params));
  on('stet/changes', (params, job) => {
    const answer = workspace.changes.answer(session.client, params, job);
    return answer.finally(
      () => params.subscribe !== undefined && !session.signal.aborted && session.subscribe(params.subscribe),
    );
  });
  on('stet/status', () => workspace.status());
  on('stet/stop', () => {
    host.stop();
    return { pid: process.pid };
  });
}

/** Runs a request's work with cancellation and progress, and turns whatever stops it into an error for the client. */
export async function respond<T>(
  session: Session,
  request: { token: CancellationToken; workDoneToken?: ProgressToken; writing?: boolean },
  work: (job: Job) => Promise<Answer<T>>,
): Promise<T | ResponseError<unknown>> {
  const { workspace } = session;
  const cancel = new AbortController();
  const abort = (): void => cancel.abort();
  const listening = request.token.onCancellationRequested(abort);
  session.signal.addEventListener('abort', abort);
  if (request.token.isCancellationRequested) abort();
  const progress = reporter(session, request.workDoneToken);
  let answer: Answer<T>;
  try {
    await workspace.recovered;
    cancel.signal.throwIfAborted();
    answer = await work({ signal: cancel.signal, progress: progress.report });
  } catch (error) {
    if (error === cancel.signal.reason)
      return new ResponseError(
        LSPErrorCodes.RequestCancelled,
        'The request was cancelled. Nothing was written.',
      );
    const refusal = refusalFor(error);
    if (!refusal) console.error(error);
    if (!refusal) return new ResponseError(ErrorCodes.InternalError, `stet has a bug: ${String(error)}`);
    answer = refusal;
  } finally {
    listening.dispose();
    session.signal.removeEventListener('abort', abort);
    progress.end();
    setImmediate(() => workspace.documents.sweep());
  }
  if (answer instanceof Refusal)
    answer = refuse(workspace, [{ refusal: answer }], request.writing ? {} : undefined);
  return answer instanceof RefusalReport
    ? new ResponseError(answer.data ? REFUSED : INVALID_PARAMS, answer.message, answer.data)
    : answer;
}

function refusalFor(error: unknown): Refusal | undefined {
  if (error instanceof OutOfTime)
    return new Refusal('timeout', `${error.message}.`, { advice: error.advice });
  if (error instanceof Unsettled)
    return new Refusal('outcome-unknown', `${error.message}.`, { advice: error.advice });
  if (error instanceof RangeError && /call stack|string length|array length/.test(error.message))
    return new Refusal('too-large', 'The text is too deeply nested or too long for this request.');
  if (!isSystemError(error)) return undefined;
  const problem = `${error.message.replace(/[\\/]\.stet-[\w-]+\.(new|old)/g, '')}.`;
  return new Refusal(
    error.code === 'EROFS'
      ? 'read-only'
      : error.code === 'ELOOP' || error.code === 'ENAMETOOLONG'
        ? 'no-such-file'
        : 'io-error',
    problem,
  );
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
      [last, begun] = [performance.now(), true];
    },
    end: () => void (begun && send({ kind: 'end' })),
  };
}
