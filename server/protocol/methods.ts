// One row for each request. The schemas are in requests.ts, keyed alike, so that a client need not load zod.
import type { Method } from './requests.ts';

export interface MethodRow {
  /** Valid params, shown after invalid ones. */
  readonly example: string;
  /** It may change files: it takes a `requestId`, and its refusals say that nothing was written. */
  readonly writes: boolean;
  /** It reports progress under a `workDoneToken`. */
  readonly progress: boolean;
}

export const methods: Readonly<Record<Method, MethodRow>> = {
  'stet/outline': { example: '{"path": "src"}', writes: false, progress: true },
  'stet/read': { example: '{"path": "a.ts", "symbol": "parse"}', writes: false, progress: false },
  'stet/locate': { example: '{"glob": "src/**/*.ts", "pattern": "log(…)"}', writes: false, progress: true },
  'stet/edit': {
    example: '{"edits": [{"path": "a.ts", "oldText": "x = 1", "newText": "x = 2"}]}',
    writes: true,
    progress: true,
  },
  'stet/undo': { example: '{}', writes: true, progress: false },
  'stet/diagnostics': { example: '{"glob": "src/**"}', writes: false, progress: false },
  'stet/history': { example: '{"limit": 10}', writes: false, progress: false },
  'stet/changes': { example: '{"waitMs": 1000}', writes: false, progress: false },
  'stet/editors': { example: '{}', writes: false, progress: false },
  'stet/status': { example: '{}', writes: false, progress: false },
  'stet/stop': { example: '{}', writes: false, progress: false },
};

export function isMethod(name: string): name is Method {
  return Object.hasOwn(methods, name);
}
