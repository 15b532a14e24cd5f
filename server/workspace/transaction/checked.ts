// The type check of one edit request. It never runs under the lock, so a slow server holds up no other writer.
import { Refusal } from '../../operations/refusal.ts';
import type { UsesStep } from '../../operations/uses/resolution.ts';
import { field, filePath, joined, say } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { EditResult, Typecheck } from '../../protocol/results.ts';
import { counted } from '../../text/plural.ts';
import type { Client } from '../access.ts';
import { DEFAULT_WAIT_MS, type FileChange, type ServerParts } from '../semantics/parts.ts';
import { checkSince } from '../semantics/since.ts';
import { isSameChange, typecheck } from '../semantics/typecheck.ts';
import type { Draft } from './drafts.ts';
import type { PlacedStep } from './steps.ts';

/** How often a plan is checked while others keep changing its files. */
const ATTEMPTS = 3;
const LISTED_ERRORS = 10;

export class EditCheck {
  private planned: readonly FileChange[] = [];
  private passed: { files: readonly FileChange[]; result: Typecheck } | undefined;
  private attempts = 0;
  /** A rename that a server calls certain must add no error. That catches a name which is taken where syntax cannot see. */
  private readonly provesRename: boolean;
  /** Set while a plan waits for `judge`. */
  isHolding = false;

  constructor(
    private readonly parts: ServerParts,
    private readonly client: Client,
    private readonly params: Params<'stet/edit'>,
    steps: readonly PlacedStep[],
  ) {
    const isCertain = ({ all, resolution }: UsesStep): boolean => !all && resolution?.doubt === undefined;
    this.provesRename = steps.length > 0 && steps.every(({ rename, step }) => rename && isCertain(step));
  }

  /** Whether a plan may be committed. One that may not is to be judged, and then planned again. */
  admits(drafts: readonly Draft[]): boolean {
    const { typecheck, force } = this.params;
    if (!typecheck && !this.provesRename) return true;
    this.planned = changesOf(drafts);
    const mustPass = !force && (typecheck === 'refuse' || this.provesRename) && this.planned.length > 0;
    this.isHolding = mustPass && !this.earlierResult();
    return !this.isHolding;
  }

  async judge(): Promise<Refusal | undefined> {
    this.isHolding = false;
    if (++this.attempts > ATTEMPTS)
      return new Refusal('stale', `The files changed during each of ${ATTEMPTS} type checks.`, {
        advice: 'Send the edit again once they are quiet.',
      });
    const isStrict = this.params.typecheck === 'refuse';
    const result = await this.check(isStrict ? this.params.waitMs : undefined);
    if (result.added.length > 0) return refuseErrors(result, isStrict ? 'edit' : 'rename');
    if (isStrict && result.state !== 'checked') return refuseUnchecked(result);
    this.passed = { files: this.planned, result };
    return undefined;
  }

  /** The answer with its `typecheck`, if one was asked for. */
  async report(result: EditResult): Promise<EditResult> {
    if (!this.params.typecheck) return result;
    if (result.transaction) this.parts.servers.remember(result.transaction, this.planned);
    return { ...result, typecheck: this.earlierResult() ?? (await this.check(this.params.waitMs)) };
  }

  private earlierResult(): Typecheck | undefined {
    return this.passed && isSameChange(this.passed.files, this.planned) ? this.passed.result : undefined;
  }

  private check(waitMs = DEFAULT_WAIT_MS): Promise<Typecheck> {
    return typecheck(this.parts, this.client, this.planned, waitMs);
  }
}

/** The stored answer to a repeated request has no check, so one is made for the present text. */
export async function recheck(
  parts: ServerParts,
  client: Client,
  { typecheck, waitMs = DEFAULT_WAIT_MS }: Params<'stet/edit'>,
  result: EditResult,
): Promise<EditResult> {
  if (!typecheck) return result;
  const transactions = result.transaction ? [result.transaction] : [];
  return { ...result, typecheck: await checkSince(parts, client, transactions, waitMs) };
}

function changesOf(drafts: readonly Draft[]): FileChange[] {
  const textOf = (document: Draft['document']): FileChange['after'] =>
    document?.link || document?.content.binary ? undefined : document?.source;
  return drafts
    .filter(({ isChanged }) => isChanged)
    .map(({ place, before, document }) => ({
      real: place.real,
      before: textOf(before.document),
      after: textOf(document),
    }))
    .filter(({ before, after }) => before ?? after);
}

function refuseErrors(typecheck: Typecheck, what: 'edit' | 'rename'): Refusal {
  const { added } = typecheck;
  const rows = added
    .slice(0, LISTED_ERRORS)
    .map(({ path, lines, message }) => say`${filePath(path)}:${lines[0]}: ${message}`);
  const rest = added.length > LISTED_ERRORS && `[${counted(added.length - LISTED_ERRORS, 'more error')}]`;
  return new Refusal(
    'type-error',
    joined([`The ${what} would add ${counted(added.length, 'error')}:`, ...rows, rest], '\n'),
    {
      typecheck,
      forcible: true,
      advice: say`Mend those in the same transaction, or send ${field('force', true)}.`,
    },
  );
}

function refuseUnchecked(typecheck: Typecheck): Refusal {
  const why = typecheck.why ?? 'The language server has not answered yet.';
  return new Refusal('type-error', `The edit could not be checked. ${why}`, {
    typecheck,
    forcible: true,
    advice: say`To write it unchecked, send ${field('typecheck', 'report')}.`,
  });
}
