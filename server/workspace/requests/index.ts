// The handler of each `stet/…` request. A method with no row here does not compile.
import type { Refusal } from '../../operations/refusal.ts';
import type { Method, Params, Results } from '../../protocol/requests.ts';
import type { Client } from '../access.ts';
import type { Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import type { RefusalReport } from '../refusals/report.ts';
import { changes } from './changes.ts';
import { diagnostics } from './diagnostics.ts';
import { edit } from './edit.ts';
import { editors } from './editors.ts';
import { history } from './history.ts';
import { locate } from './locate.ts';
import { outline } from './outline.ts';
import { read } from './read.ts';
import { status } from './status.ts';
import { undo } from './undo.ts';

/** Who sent a request, and what it may do to their connection. */
export interface Caller {
  readonly client: Client;
  readonly job: Job;
  /** Turns the caller's `stet/didChange` notifications on or off. */
  subscribe(on: boolean): void;
  stopServer(): void;
}

export type Answer<T> = T | Refusal | RefusalReport;

export type Handlers = {
  readonly [M in Method]: (
    caller: Caller,
    params: Params<M>,
  ) => Answer<Results[M]> | Promise<Answer<Results[M]>>;
};

export function handlersFor(parts: Parts): Handlers {
  return {
    'stet/outline': ({ client, job }, params) => outline(parts, client, params, job),
    'stet/read': ({ client, job }, params) => read(parts, client, params, job),
    'stet/locate': ({ client, job }, params) => locate(parts, client, params, job),
    'stet/edit': ({ client, job }, params) => edit(parts, client, params, job),
    'stet/undo': ({ client, job }, params) => undo(parts, client, params, job),
    'stet/diagnostics': ({ client, job }, params) => diagnostics(parts, client, params, job),
    'stet/history': ({ client }, params) => history(parts, client, params),
    'stet/changes': (caller, params) =>
      changes(parts, caller.client, params, caller.job).finally(() => {
        if (params.subscribe !== undefined) caller.subscribe(params.subscribe);
      }),
    'stet/editors': ({ client }) => editors(parts, client),
    'stet/status': () => status(parts),
    'stet/stop': (caller) => {
      caller.stopServer();
      return { pid: process.pid };
    },
  };
}
