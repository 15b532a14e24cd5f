import type { DiffFacts, Range, Typecheck } from './results.ts';

/** The JSON-RPC error code of a refusal. */
export const REFUSED = -32803;
export const INVALID_PARAMS = -32602;

export type Reason =
  | 'stale'
  | 'not-found'
  | 'ambiguous'
  | 'overlap'
  | 'invalid-patch'
  | 'invalid-pattern'
  | 'no-such-file'
  | 'editor-conflict'
  | 'exists'
  | 'already-applied'
  | 'syntax-error'
  | 'changes-meaning'
  | 'type-error'
  | 'placeholder'
  | 'unencodable'
  | 'binary'
  | 'too-large'
  | 'timeout'
  | 'read-only'
  | 'outside-root'
  | 'io-error'
  | 'outcome-unknown';

/** A place that a refused request may have meant. */
export interface CandidateData {
  /** Send `{"accept": id}` to run the refused transaction here. A refused read has none. */
  id?: string;
  path: string;
  lines: [number, number];
  range: Range;
  enclosing?: string;
  text: string;
  /** How the file differs from the quote: `[-quoted-]{+in the file+}`. */
  diff?: string;
  /** For a match of an `ambiguous` edit: accepting it was tried, and would be refused for this reason. */
  wouldRefuse?: Reason;
}

/** The `data` of a refusal. */
export interface RefusalData extends DiffFacts {
  reason: Reason;
  path?: string;
  /** The index of the edit that failed. */
  edit?: number;
  version?: string;
  candidates?: CandidateData[];
  diff?: string;
  /** What happened, without the candidates, the difference or the advice. */
  problem?: string;
  /** What to do next, apart from `accept` and `force`. */
  advice?: string;
  /** Set when `force` would override this refusal. */
  forcible?: boolean;
  /** With `not-found`: the glob names no file at all. */
  noFile?: boolean;
  /** For `type-error`: what the check found. */
  typecheck?: Typecheck;
  /** The other edits that failed. */
  others?: (RefusalData & { message: string })[];
}
