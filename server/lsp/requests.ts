// The `stet/…` requests: validated, handed to the workspace, and answered or refused.
import type { CancellationToken, ProgressToken } from 'vscode-languageserver';
import { methods } from '../protocol/methods.ts';
import { joined, render, UNWRITTEN } from '../protocol/message.ts';
import type { Method } from '../protocol/requests.ts';
import { validate } from '../protocol/validate.ts';
import { reportBlocked } from '../workspace/editors/blocked.ts';
import type { Parts } from '../workspace/parts.ts';
import type { Job } from '../workspace/jobs.ts';
import { RefusalReport } from '../workspace/refusals/report.ts';
import type { Caller, Handlers } from '../workspace/requests/index.ts';
import { errorOf, respond, type RespondParts } from './respond.ts';
import type { Lifetime, Session } from './session.ts';

export function serveRequests(
  session: Session,
  lifetime: Lifetime,
  handlers: Handlers,
  parts: RespondParts & Pick<Parts, 'buffers' | 'notices'>,
): void {
  const { connection } = session;
  const callerFor = (job: Job): Caller => ({
    client: session.client,
    job,
    subscribe: (on) => session.subscribe(on),
    stopServer: () => lifetime.stop(),
  });
  // A notification goes with a refusal as well as with a result.
  const sendNotices = (): void => {
    const notices = parts.notices.take(session.client);
    if (notices.length > 0) void connection.sendNotification('stet/notices', { notices });
  };
  const register = <M extends Method>(method: M): void => {
    connection.onRequest(method, (...given: unknown[]) => {
      const token = given.pop() as CancellationToken;
      const writing = methods[method].writes;
      const checked = validate(method, given.length > 1 ? given : given[0]);
      if ('error' in checked) {
        const message = joined([checked.error, writing && UNWRITTEN], '\n');
        return errorOf(new RefusalReport(render(message), undefined, [message]), session);
      }
      const { workDoneToken } = checked.params as { workDoneToken?: ProgressToken };
      return lifetime.track(
        respond(parts, session, { token, workDoneToken, writing }, async (job) => {
          const answer = await handlers[method](callerFor(job), checked.params);
          if (writing && answer instanceof RefusalReport && answer.data)
            reportBlocked(parts.buffers, session.client, answer.data);
          if (method !== 'stet/status') sendNotices();
          return answer;
        }),
      );
    });
  };
  for (const method of Object.keys(handlers) as Method[]) register(method);
}
