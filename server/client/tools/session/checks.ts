// Tells a model which type errors its edits add. An edit waits briefly, and a late result goes with the next answer.
import type { Params } from '../../../protocol/requests.ts';
import type { Diagnostic, EditResult, Typecheck } from '../../../protocol/results.ts';
import { renderTypecheck } from '../../render-checks.ts';
import type { Stet } from '../../stet.ts';

const EDIT_WAIT_MS = 2000;
/** How long any other call waits for a result that is late. */
const LATE_WAIT_MS = 500;
const LISTED_ERRORS = 20;

export class TypeChecks {
  /** The transactions that were checked or may yet be, oldest first. */
  private readonly checked: string[] = [];
  private pending: string[] = [];
  /** The check of the call that is running. */
  private latest: Typecheck | undefined;
  /** Reasons and caveats are told once. */
  private readonly told = new Set<string>();

  constructor(private readonly stet: Stet) {}

  /** With a check still pending, this edit's is made together with it, by `report`. */
  fieldsFor({ dryRun, typecheck }: Params<'stet/edit'>): Pick<Params<'stet/edit'>, 'typecheck' | 'waitMs'> {
    if (typecheck === 'refuse') return {};
    return { typecheck: 'report', waitMs: this.pending.length > 0 && !dryRun ? 0 : EDIT_WAIT_MS };
  }

  /** Takes the check out of an edit's result, and keeps it for `report`. */
  record(result: EditResult): EditResult {
    const { typecheck } = result;
    // A copy of the result would lose the parts of its messages.
    delete result.typecheck;
    this.latest = typecheck;
    const mayBeChecked = typecheck && (typecheck.state !== 'unchecked' || typecheck.added.length > 0);
    if (result.transaction && mayBeChecked) {
      this.checked.push(result.transaction);
      if (typecheck.state === 'pending') this.pending.push(result.transaction);
    }
    return result;
  }

  /** What to add to the answer of the call that has just run. With `errorsOnly`, nothing else is told. */
  async report(errorsOnly: boolean): Promise<string> {
    const { latest } = this;
    this.latest = undefined;
    const hasJustWaited = latest?.state === 'pending' && this.pending.length === 1;
    const late = hasJustWaited ? undefined : await this.lateResult(latest ? EDIT_WAIT_MS : LATE_WAIT_MS);
    const own = late && latest?.state === 'pending' ? undefined : latest;
    const lateText = late && this.textOf(late, errorsOnly);
    return [lateText && `For your earlier edits: ${lateText}`, own && this.textOf(own, errorsOnly)]
      .filter(Boolean)
      .join('\n');
  }

  async remainingErrors(): Promise<Diagnostic[]> {
    if (this.checked.length === 0) return [];
    return (await this.stet.diagnostics({ since: this.checked })).diagnostics;
  }

  private async lateResult(waitMs: number): Promise<Typecheck | undefined> {
    if (this.pending.length === 0) return undefined;
    const { diagnostics, ...state } = await this.stet.diagnostics({ since: this.pending, waitMs });
    if (state.state === 'pending') return undefined;
    this.pending = [];
    return { ...state, added: diagnostics, fixed: 0 };
  }

  private textOf(check: Typecheck, errorsOnly: boolean): string {
    const { state, cause, why = '', added, notes = [] } = check;
    if (added.length === 0 && (errorsOnly || cause === 'no-code' || this.told.has(why))) return '';
    const fresh = notes.filter((note) => !this.told.has(note));
    for (const said of state === 'unchecked' ? [why, ...fresh] : fresh) this.told.add(said);
    return renderTypecheck({ ...check, notes: fresh }, LISTED_ERRORS);
  }
}
