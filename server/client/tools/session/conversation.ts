// One model's session with a workspace: each request goes with what the model has seen, and each
// answer adds to that. A version is never taken as seen unless the model is told how the file came to it.
import { randomUUID } from 'node:crypto';
import { CHARACTERS_PER_TOKEN } from '../../../protocol/budget.ts';
import { joined } from '../../../protocol/message.ts';
import type { Params } from '../../../protocol/requests.ts';
import type { EditResult, ReadResult } from '../../../protocol/results.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { StetError } from '../../error.ts';
import { renderRead } from '../../render.ts';
import type { Stet } from '../../stet.ts';
import { failuresOf, withMessage } from '../../wording.ts';
import { fitting } from '../fit.ts';
import { TypeChecks } from './checks.ts';
import { callKey, Resends } from './resends.ts';
import { SeenVersions, NOT_SHOWN } from './seen.ts';
import { Declined, malformed } from '../result.ts';

/** In tokens. */
const READ_BUDGET = 12_000;
/** The daemon's budget does not count line numbers, so each line is taken to cost at least this many tokens. */
const MIN_LINE_TOKENS = 6;
const OUTSIDE_DIFF_BUDGET = 400;
const OVERWRITTEN_BUDGET = 1500;

const HISTORY_LIMIT = 200;

export type Approve = (diff: string) => boolean | Promise<boolean>;

/** For `catch`: a refusal becomes nothing, and any other error goes on. */
export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof StetError) || !error.reason) throw error;
  return undefined;
}

/** The symbol or section that an edit replaces or deletes whole. */
function overwritten({ symbol, section, at, rename }: Edit): string | undefined {
  return at === undefined && rename === undefined ? (symbol ?? section) : undefined;
}

/** Whether an edit may change files that it does not name. */
function reachesOtherFiles({ patch, glob, uses, rename, imports }: Edit): boolean {
  return imports === true || [patch, glob, uses, rename].some((given) => given !== undefined);
}

export class Conversation {
  readonly versions: SeenVersions;
  readonly checks: TypeChecks;
  /** The transactions that it made and has not undone, oldest first. */
  readonly transactions: string[] = [];
  /** All that it made, undone ones and undos included. */
  private readonly own = new Set<string>();
  readonly resends = new Resends(this.transactions);
  /** Of the call that is running. */
  signal: AbortSignal | undefined;
  private hasSentEdit = false;

  constructor(
    readonly stet: Stet,
    private readonly approve: Approve | undefined,
    readonly maxBytes: number,
  ) {
    this.checks = new TypeChecks(stet);
    this.versions = new SeenVersions(stet.root);
  }

  /** How many transactions it has made. */
  get commits(): number {
    return this.own.size;
  }

  made(transaction: string | undefined): boolean {
    return transaction !== undefined && this.own.has(transaction);
  }

  /** `outsideChanges` is what others changed in the rest of the file. */
  async read(params: Params<'stet/read'>): Promise<{ result: ReadResult; outsideChanges: string }> {
    const result = await this.readWithinBudget(params);
    const { path, version, diff, lines, lineCount, omitted } = result;
    const named = params.symbol ?? params.section;
    const covers = lines[0] === 1 && lines[1] >= lineCount && !result.matches && !omitted;
    const byPlace = Object.keys(params).every((key) =>
      ['path', 'uri', 'lines', 'budget', 'decode'].includes(key),
    );
    if (covers && byPlace) this.versions.sawWhole(path, version);
    else if (diff !== undefined && params.since === this.versions.versionOf(path))
      this.versions.sawDiff(path, version, result);
    const outsideChanges = await this.catchUp(path, version);
    if (diff === undefined) this.versions.sawNumbers(path);
    if (named !== undefined && !omitted) this.versions.sawPart(path, named);
    return { result, outsideChanges };
  }

  /** Notes that the model is shown a part of this version, and says what changed since the one it knew. */
  async catchUp(path: string, version: string): Promise<string> {
    const since = this.versions.versionOf(path);
    if (since === undefined) this.versions.advance(path, version);
    if (since === undefined || since === version) return '';
    const now = await this.stet.read({ path, since, budget: OUTSIDE_DIFF_BUDGET }).catch(unlessRefused);
    this.versions.sawDiff(path, now?.version ?? version, now ?? NOT_SHOWN);
    const title = `${path} has changed since you last saw it`;
    if (!now) return `${title}: read again what you rely on.`;
    return now.diff ? `${title}:\n${now.diff}` : '';
  }

  async edit(params: Params<'stet/edit'>): Promise<EditResult> {
    const paths = params.edits.flatMap((edit) => [
      reachesOtherFiles(edit) ? undefined : (edit.path ?? params.path),
      ...(edit.from?.path === undefined ? [] : [edit.from.path]),
    ]);
    this.hasSentEdit = true;
    const isNamed = paths.every((path) => typeof path === 'string');
    const seen = this.versions.seen(isNamed ? paths : undefined);
    const key = callKey(params);
    const resent = this.resends.unanswered.take(key);
    const request = {
      requestId: randomUUID(),
      ...this.checks.fieldsFor(params),
      ...(resent ?? params),
      seen,
    };
    try {
      if (!resent) {
        await this.checkUnshownChanges(params);
        await this.askApproval(params, () =>
          this.stet.edit({ ...request, typecheck: params.typecheck, waitMs: undefined, dryRun: true }),
        );
      }
      const result = this.checks.record(await this.stet.edit(request, { signal: this.signal }));
      if (params.dryRun) return result;
      if (result.transaction && !this.made(result.transaction)) this.transactions.push(result.transaction);
      await this.recordCommit(result);
      for (const { path, name } of this.partsOf(params)) this.versions.sawPart(path, name);
      return result;
    } catch (error) {
      if (!(error instanceof StetError) || error.reason !== 'outcome-unknown')
        throw await this.recordRefusal(error, params);
      this.resends.unanswered.set(key, request);
      throw error;
    }
  }

  /** By default, its own last edit: another client of the same name may have edited since. */
  async undo(params: Params<'stet/undo'>): Promise<EditResult> {
    const request = { ...params, transaction: params.transaction ?? this.transactions.at(-1) };
    if (request.transaction === undefined && this.hasSentEdit)
      throw malformed(
        'You have no edit left to undo. For an older one, read "history" and send its id as "undo".',
      );
    await this.askApproval(params, () => this.stet.undo({ ...request, dryRun: true }));
    const result = await this.stet.request('stet/undo', request, { signal: this.signal });
    if (params.dryRun) return result;
    const at = this.transactions.indexOf(request.transaction ?? '');
    if (at >= 0) this.transactions.splice(at, 1);
    await this.recordCommit(result);
    return result;
  }

  /** Its last transaction that changed a file and is not undone. */
  async lastEditOf(path: string): Promise<string> {
    const { transactions } = await this.stet.history({ path, limit: HISTORY_LIMIT });
    const last = transactions.find(({ id, undone }) => !undone && this.transactions.includes(id));
    if (!last) throw malformed(`You have no edit of ${path} to undo.`);
    return last.id;
  }

  private async readWithinBudget(params: Params<'stet/read'>): Promise<ReadResult> {
    if (params.budget !== undefined) return this.stet.read(params);
    const ask = (budget: number): Promise<ReadResult> => this.stet.read({ ...params, budget });
    const result = await fitting(this.maxBytes, READ_BUDGET, ask, renderRead);
    const shown = result.text.split('\n').length;
    const most = READ_BUDGET / MIN_LINE_TOKENS;
    if (shown <= most) return result;
    const spent = Math.min(READ_BUDGET, result.text.length / CHARACTERS_PER_TOKEN);
    return ask(Math.ceil((spent * most) / shown));
  }

  private async askApproval(
    { dryRun }: { dryRun?: boolean },
    preview: () => Promise<EditResult>,
  ): Promise<void> {
    if (!this.approve || dryRun) return;
    const { diff } = await preview();
    if (diff && !(await this.approve(diff)))
      throw new Declined('The user declined this edit. Nothing was written.');
  }

  private async recordCommit({ transaction, documents }: EditResult): Promise<void> {
    if (transaction) this.own.add(transaction);
    for (const document of documents) {
      const { path, version, previousVersion } = document;
      const since = this.versions.versionOf(path);
      if (version === null) this.versions.forget(path);
      else if (previousVersion === null) this.versions.sawWhole(path, version);
      else if (since === undefined || since === previousVersion || since === version) {
        // An accepted edit counts from its refusal, and may list changes that the model has seen since.
        delete document.missed;
        this.versions.advance(path, version);
      } else if (document.missed) this.versions.sawDiff(path, version, document);
      else document.notes.push(await this.catchUp(path, version));
    }
  }

  private partsOf({
    edits,
    path: shared,
  }: Params<'stet/edit'>): { path: string; name: string; edit: Edit }[] {
    return edits.flatMap((edit) => {
      const path = edit.path ?? shared;
      const name = overwritten(edit);
      return typeof path === 'string' && name !== undefined && !edit.glob ? [{ path, name, edit }] : [];
    });
  }

  /**
   * A cut difference may have hidden a change to the symbol or section that an edit overwrites. A dry run
   * with `seen` set to the version before that difference is `stale` if it did.
   */
  private async checkUnshownChanges(params: Params<'stet/edit'>): Promise<void> {
    const earlier = this.partsOf(params).flatMap(({ path, name }) => {
      const version = this.versions.versionBeforeCut(path, name);
      return version === undefined ? [] : [[path, version] as const];
    });
    if (earlier.length === 0) return;
    await this.stet.edit({ ...params, dryRun: true, seen: Object.fromEntries(earlier) }).catch((error) => {
      const risks = failuresOf(error).filter(({ reason, edit }) => {
        const [part] =
          reason === 'stale' ? this.partsOf({ ...params, edits: [params.edits[edit ?? 0]!] }) : [];
        return part && this.versions.versionBeforeCut(part.path, part.name) !== undefined;
      });
      if (risks.length > 0) throw error;
    });
  }

  /** A stale refusal shows the change, so the same edit succeeds when it is sent again. */
  private async recordRefusal(error: unknown, params: Params<'stet/edit'>): Promise<unknown> {
    const stale = failuresOf(error).flatMap((failure) => {
      const { reason, forcible, path, version, diff, edit = 0 } = failure;
      const facts = diff === undefined ? NOT_SHOWN : failure;
      return reason === 'stale' && !forcible && path && version ? [{ path, version, diff, facts, edit }] : [];
    });
    for (const { path, version, diff, facts, edit } of stale) {
      const seen = this.versions.versionOf(path);
      // A mistyped version brings no difference, and so tells nothing of what changed.
      const tells = diff !== undefined || (params.edits[edit]?.version ?? params.version ?? seen) === seen;
      if (tells && seen !== version) this.versions.sawDiff(path, version, facts);
    }
    const texts: string[] = [];
    for (const { facts, edit } of stale) {
      for (const part of this.partsOf({ ...params, edits: params.edits.slice(edit, edit + 1) })) {
        this.versions.sawPart(part.path, part.name);
        if (!facts.cut || texts.length >= 3) continue;
        const { symbol, section } = part.edit;
        const now = await this.stet
          .read({ path: part.path, symbol, section, budget: OVERWRITTEN_BUDGET })
          .catch(unlessRefused);
        if (now) texts.push(`It would overwrite ${renderRead(now)}`);
      }
    }
    if (texts.length === 0) return error;
    return withMessage(error as StetError, (message) => joined([message, ...texts], '\n'));
  }
}
