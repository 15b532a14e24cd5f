import type { Message } from '../protocol/message.ts';
import type { Reason } from '../protocol/refusals.ts';
import type { DiffFacts, Typecheck } from '../protocol/results.ts';
import type { Edit } from '../protocol/targets.ts';
import type { Span } from '../text/lines.ts';

/** A place that a refused edit may have meant. */
export interface Candidate extends Span {
  /** Shown in place of the enclosing symbol: a section's path, say. */
  readonly label?: string;
  /** What it reads as, where the file spells it with escapes. */
  readonly code?: string;
  /** How the file differs from the quote: `[-quoted-]{+in the file+}`. */
  readonly diff?: string;
  /** From 0 to 1. `tolerance` may pick only a candidate that has one. */
  readonly similarity?: number;
  /** It is only shown: `accept` is not offered for it. */
  readonly shownOnly?: boolean;
  /** For a match of an ambiguous edit that was tried: what accepting it would meet. */
  readonly trial?: Refusal | 'passed';
  /** Fields that make the edit address this place when it is accepted: the real name, for a misspelt one. */
  readonly amend?: Partial<Edit>;
}

export interface RefusalDetails extends DiffFacts {
  /** Best first. They are shown, with their text and ids, between the problem and the advice. */
  readonly candidates?: readonly Candidate[];
  /** What to send next. */
  readonly advice?: Message;
  readonly forcible?: boolean;
  readonly noFile?: boolean;
  readonly path?: string;
  readonly version?: string;
  readonly diff?: string;
  /** For `type-error`. */
  readonly typecheck?: Typecheck;
  /** For `unencodable`: the character that the file's encoding lacks. */
  readonly character?: string;
  /** Which target is at fault: 0 is the edit's own, 1 its `within`, and so on. */
  readonly level?: number;
}

/** Why stet will not do what was asked. It is returned, never thrown. */
export class Refusal {
  /** `problem` says what happened, in whole sentences. The file's name and "Nothing was written" are added later. */
  constructor(
    readonly reason: Reason | 'invalid-params',
    readonly problem: Message,
    readonly details: RefusalDetails = {},
  ) {}

  /** Among a refusal's data, wrong params count as a wrong pattern. */
  get sentReason(): Reason {
    return this.reason === 'invalid-params' ? 'invalid-pattern' : this.reason;
  }

  with(details: RefusalDetails): Refusal {
    return new Refusal(this.reason, this.problem, { ...this.details, ...details });
  }
}
