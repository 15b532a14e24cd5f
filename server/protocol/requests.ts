// One schema for each request: the source of its type, its validation and its JSON Schema.
// This folder imports nothing of ours.
import * as z from 'zod';
import type { EditorsResult } from './editors.ts';
import type {
  ChangesResult,
  DiagnosticsResult,
  EditResult,
  HistoryResult,
  LocateResult,
  OutlineResult,
  ReadResult,
  StatusResult,
} from './results.ts';
import { documentFields, edit, globs, target } from './targets.ts';

const positive = z.int().min(1).optional();
const workDoneToken = z.union([z.string(), z.int()]).optional();
/** About how many tokens the answer may take. */
const budget = positive;
/** A dry run's diff is for `git apply`: it has the files' own line endings, and git's headers where it needs them. */
const gitDiff = z.boolean().optional();
const MAX_WAIT_MS = 3_600_000;

export const requests = {
  'stet/outline': z.strictObject({
    ...documentFields,
    depth: z.int().min(0).optional(),
    budget,
    workDoneToken,
  }),
  'stet/read': target.extend({
    ...documentFields,
    since: z.string().optional(),
    /** A key path must be whole, and each of several matches has its `value`. */
    values: z.boolean().optional(),
    /** With no target, a notebook is read as its cells, and not as its JSON. */
    decode: z.boolean().optional(),
    budget,
    workDoneToken,
  }),
  'stet/locate': target.extend({
    ...documentFields,
    glob: globs,
    /** Gives the files with their counts, in place of the matches. */
    files: z.boolean().optional(),
    /** How many lines to give on each side of a match. */
    context: z.int().min(0).optional(),
    ignoreCase: z.boolean().optional(),
    /** Gives each match's `text` as its whole lines, unless they are much longer than the match. */
    wholeLines: z.boolean().optional(),
    limit: positive,
    budget,
    workDoneToken,
  }),
  'stet/edit': z.strictObject({
    edits: z.array(edit).min(1),
    ...documentFields,
    /** The version of `path`, for the edits that give none. */
    version: z.string().optional(),
    /** For each path, the version that the client last saw. An edit is `stale` only if it overwrites what has changed since. */
    seen: z.record(z.string(), z.string()).optional(),
    tolerance: edit.shape.tolerance,
    dryRun: z.boolean().optional(),
    /** For the diff of a dry run. */
    budget,
    gitDiff,
    rebase: z.boolean().optional(),
    sequential: z.boolean().optional(),
    force: z.boolean().optional(),
    /** Shows a change that one edit makes in many places once, and counts the rest in `repeats`. */
    fold: z.boolean().optional(),
    /** Asks a language server which errors the transaction adds. */
    typecheck: z.enum(['report', 'refuse']).optional(),
    /** How long to wait for that. */
    waitMs: z.number().min(0).max(MAX_WAIT_MS).optional(),
    label: z.string().max(500).optional(),
    requestId: z.string().min(1).max(200).optional(),
    workDoneToken,
  }),
  'stet/undo': z.strictObject({
    transaction: z.string().optional(),
    dryRun: z.boolean().optional(),
    budget,
    gitDiff,
    label: z.string().max(500).optional(),
    requestId: z.string().min(1).max(200).optional(),
  }),
  'stet/diagnostics': z.strictObject({
    path: documentFields.path,
    uri: documentFields.uri,
    glob: globs,
    /** Transactions that had `typecheck`, oldest first. Gives only the errors that they added and that remain. */
    since: z.array(z.string()).min(1).optional(),
    waitMs: z.number().min(0).max(MAX_WAIT_MS).optional(),
    limit: positive,
  }),
  'stet/history': z.strictObject({ path: documentFields.path, uri: documentFields.uri, limit: positive }),
  'stet/changes': z.strictObject({
    cursor: z.string().optional(),
    waitMs: z.number().min(0).optional(),
    /** Turns this client's `stet/didChange` notifications on or off. */
    subscribe: z.boolean().optional(),
  }),
  'stet/editors': z.strictObject({}),
  'stet/status': z.strictObject({}),
  'stet/stop': z.strictObject({}),
};

export type Method = keyof typeof requests;
export type Params<M extends Method> = z.infer<(typeof requests)[M]>;

export interface Results {
  'stet/outline': OutlineResult;
  'stet/read': ReadResult;
  'stet/locate': LocateResult;
  'stet/edit': EditResult;
  'stet/undo': EditResult;
  'stet/diagnostics': DiagnosticsResult;
  'stet/history': HistoryResult;
  'stet/changes': ChangesResult;
  'stet/editors': EditorsResult;
  'stet/status': StatusResult;
  'stet/stop': { pid: number };
}

/** `initializationOptions`: who a client is, and what it may touch. */
export const clientOptions = z.looseObject({
  /** The author of its edits. By default, `clientInfo.name`. */
  name: z.string().optional(),
  readOnly: z.boolean().optional(),
  /** Absolute folders outside the root that it may use too. */
  allow: z.array(z.string()).optional(),
  /** Globs, relative to the root, that it may neither read nor write. */
  deny: z.array(z.string()).optional(),
  /** Asks for `stet/didChange` notifications from the start. */
  subscribe: z.boolean().optional(),
  /** Asks for `messageParts` in results and in the data of errors. */
  messageParts: z.boolean().optional(),
});

export type ClientOptions = z.infer<typeof clientOptions>;
