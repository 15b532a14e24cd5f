// What a rule of the shape check is given, and what it answers.
import type { Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import type { ChangeSet } from '../../text/changes.ts';
import type { Plan, Selection } from '../target.ts';

/** One match with its plan, in the offsets of the text before any change. */
export interface PlannedEdit extends Plan, Selection {}

/** What one round of edits would make of a document. */
export interface Trial {
  readonly before: Source;
  readonly after: Source;
  /** From `before` to `after`: the changes of all edits, as they were planned. */
  readonly changes: ChangeSet;
  /** The edits whose result stet worked out. These are the ones to judge. */
  readonly edits: readonly PlannedEdit[];
  /** The others, such as quotes, which spell their own result. */
  readonly spelt: readonly PlannedEdit[];
}

export interface Fault {
  /** One of the trial's `edits`. */
  readonly edit: PlannedEdit;
  /** What would change that was not asked for, in whole sentences. */
  readonly problem: Message;
  readonly advice?: Message;
  /** A plan to try in place of the edit's own, whose `notes` say what was repaired. It is judged in its turn. */
  readonly repair?: Plan;
  /** The result has a syntax error that the syntax guard will refuse, so if no repair holds, that guard speaks. */
  readonly leftToGuard?: boolean;
  /** The rule could not judge the edit, which lands with the problem as a note. */
  readonly unjudged?: boolean;
}

/** A fault of one replacement, whose problem goes after the number of its line. */
export interface Finding extends Pick<Fault, 'advice' | 'repair'> {
  readonly problem: string;
  /** It holds even if the grammar cannot read the result. */
  readonly isCertain?: boolean;
}

export type ShapeRule = (trial: Trial) => Fault[];
