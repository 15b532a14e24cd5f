// One model's dealings with a workspace: each request goes with what the model has seen, and each
// answer adds to that. A version is never taken as seen unless the model is told how the file came to it.
import { randomUUID } from 'node:crypto';
import { REFUSED, type RefusalData } from '../../../protocol/refusals.ts';
import type { Params } from '../../../protocol/requests.ts';
import type { EditResult, ReadResult } from '../../../protocol/results.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { StetError } from '../../error.ts';
import { renderRead } from '../../render.ts';
import type { Stet } from '../../stet.ts';
import { isCut, Memory } from './seen.ts';
import { Declined, malformed, paragraphs } from '../result.ts';

/** In tokens. */
const READ_BUDGET = 12_000;
/** A read shows at most a line for so many tokens of its budget, which does not count line numbers. */
const TOKENS_A_LINE = 6;
const NEWS_BUDGET = 400;
const OVERWRITTEN_BUDGET = 1500;

const HISTORY_LIMIT = 200;

export type Approve = (diff: string) => boolean | Promise<boolean>;

export function failuresOf(error: unknown): (RefusalData & { message: string })[] {
  if (!(error instanceof StetError) || !error.data) return [];
  return [{ ...error.data, message: error.message }, ...(error.data.others ?? [])];
}

/** For `catch`: a refusal becomes nothing, and any other error goes on. */
export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof StetError) || !error.reason) throw error;
  return undefined;
}

/** The model has no `requestId` to repeat: its call is known by its edits. */
function withoutRequestId({ message, code, data }: StetError): StetError {
  const plain = (text = ''): string => text.replace(/ with the same "requestId"/, ' with the same call');
  return new StetError(plain(message), code, data && { ...data, advice: plain(data.advice) });
}

/** The symbol or section that an edit replaces or deletes whole. */
function overwritten({ symbol, section, at, rename }: Edit): string | undefined {
  return at === undefined && rename === undefined ? (symbol ?? section) : undefined;
}

export class Conversation {
  readonly memory: Memory;
  /** The transactions that it made and has not undone, oldest first. */
  readonly transactions: string[] = [];
  /** All that it made, undone ones and undos included. */
  private readonly own = new Set<string>();
  /** The requests that an editor has not answered, by their edits. A resend goes under the same `requestId`. */
  private readonly unsettled = new Map<string, Params<'stet/edit'>>();
  private hasSentEdit = false;

  constructor(
    readonly stet: Stet,
    private readonly approve: Approve | undefined,
  ) {
    this.memory = new Memory(stet.root);
  }

  made(transaction: string | undefined): boolean {
    return transaction !== undefined && this.own.has(transaction);
  }

  /** `news` is what others changed in the rest of the file. */
  async read(params: Params<'stet/read'>): Promise<{ result: ReadResult; news: string }> {
    const result = await this.readWithinBudget(params);
    const { path, version, diff, lines, lineCount, omitted } = result;
    const named = params.symbol ?? params.section;
    const covers = lines[0] === 1 && lines[1] >= lineCount && !result.matches && !omitted;
    const byPlace = Object.keys(params).every((key) => ['path', 'uri', 'lines', 'budget'].includes(key));
    if (covers && byPlace) this.memory.sawWhole(path, version);
    else if (diff !== undefined && params.since === this.memory.versionOf(path))
      this.memory.told(path, version, diff);
    const news = await this.catchUp(path, version);
    if (diff === undefined) this.memory.sawNumbers(path);
    if (named !== undefined && !omitted) this.memory.sawPart(path, named);
    return { result, news };
  }

  /** Notes that the model is shown a part of this version, and says what changed since the one it knew. */
  async catchUp(path: string, version: string): Promise<string> {
    const since = this.memory.versionOf(path);
    if (since === undefined) this.memory.advance(path, version);
    if (since === undefined || since === version) return '';
    const now = await this.stet.read({ path, since, budget: NEWS_BUDGET }).catch(unlessRefused);
    this.memory.told(path, now?.version ?? version, now?.diff);
    const title = `${path} has changed since you last saw it`;
    if (!now) return `${title}: read again what you rely on.`;
    return now.diff ? `${title}:\n${now.diff}` : '';
  }

  async edit(params: Params<'stet/edit'>): Promise<EditResult> {
    const paths = params.edits.flatMap((edit) => [
      edit.patch === undefined && edit.glob === undefined ? (edit.path ?? params.path) : undefined,
      ...(edit.from?.path === undefined ? [] : [edit.from.path]),
    ]);
    this.hasSentEdit = true;
    const isNamed = paths.every((path) => typeof path === 'string');
    const seen = this.memory.seen(isNamed ? paths : undefined);
    const key = JSON.stringify([
      params.dryRun,
      params.path,
      params.edits.map((edit) => ({ ...edit, version: undefined })),
    ]);
    const resent = this.unsettled.get(key);
    const request = { requestId: randomUUID(), ...(resent ?? params), seen };
    this.unsettled.delete(key);
    try {
      if (!resent) {
        await this.checkLag(params);
        await this.ask(params, () => this.stet.edit({ ...request, dryRun: true }));
      }
      const result = await this.stet.edit(request);
      if (params.dryRun) return result;
      if (result.transaction && !this.made(result.transaction)) this.transactions.push(result.transaction);
      await this.landed(result);
      for (const { path, name } of this.partsOf(params)) this.memory.sawPart(path, name);
      return result;
    } catch (error) {
      if (!(error instanceof StetError) || error.reason !== 'outcome-unknown')
        throw await this.refused(error, params);
      this.unsettled.set(key, request);
      throw withoutRequestId(error);
    }
  }

  /** By default, its own last edit: another client of the same name may have edited since. */
  async undo(params: Params<'stet/undo'>): Promise<EditResult> {
    const request = { ...params, transaction: params.transaction ?? this.transactions.at(-1) };
    if (request.transaction === undefined && this.hasSentEdit)
      throw malformed(
        'You have no edit left to undo. For an older one, read "history" and send its id as "undo".',
      );
    await this.ask(params, () => this.stet.undo({ ...request, dryRun: true }));
    const result = await this.stet.undo(request);
    if (params.dryRun) return result;
    const at = this.transactions.indexOf(request.transaction ?? '');
    if (at >= 0) this.transactions.splice(at, 1);
    await this.landed(result);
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
    const result = await this.stet.read({ budget: READ_BUDGET, ...params });
    const shown = result.text.split('\n').length;
    const most = READ_BUDGET / TOKENS_A_LINE;
    if (params.budget !== undefined || shown <= most) return result;
    const spent = Math.min(READ_BUDGET, result.text.length / 3.5);
    return this.stet.read({ ...params, budget: Math.ceil((spent * most) / shown) });
  }

  private async ask({ dryRun }: { dryRun?: boolean }, rehearse: () => Promise<EditResult>): Promise<void> {
    if (!this.approve || dryRun) return;
    const { diff } = await rehearse();
    if (diff && !(await this.approve(diff)))
      throw new Declined('The user declined this edit. Nothing was written.');
  }

  private async landed({ transaction, documents }: EditResult): Promise<void> {
    if (transaction) this.own.add(transaction);
    for (const document of documents) {
      const { path, version, previousVersion } = document;
      const since = this.memory.versionOf(path);
      if (version === null) this.memory.forget(path);
      else if (previousVersion === null) this.memory.sawWhole(path, version);
      else if (since === undefined || since === previousVersion || since === version) {
        // An accepted edit counts from its refusal, and may list changes that the model has seen since.
        delete document.missed;
        this.memory.advance(path, version);
      } else if (document.missed) this.memory.told(path, version, document.missed);
      else document.notes.push(await this.catchUp(path, version));
    }
  }

  private partsOf({
    edits,
    path: shared,
  }: Params<'stet/edit'>): { path: string; name: string; edit: Edit }[] {
    return edits.flatMap((edit) => {
      const [path, name] = [edit.path ?? shared, overwritten(edit)];
      return typeof path === 'string' && name !== undefined && !edit.glob ? [{ path, name, edit }] : [];
    });
  }

  /** Where a difference was cut short, a symbol or section is held against the version before it. */
  private async checkLag(params: Params<'stet/edit'>): Promise<void> {
    const lags = this.partsOf(params).flatMap(({ path, name }) => {
      const version = this.memory.lagOf(path, name);
      return version === undefined ? [] : [[path, version] as const];
    });
    if (lags.length === 0) return;
    await this.stet.edit({ ...params, dryRun: true, seen: Object.fromEntries(lags) }).catch((error) => {
      const risks = failuresOf(error).filter(({ reason, edit }) => {
        const [part] =
          reason === 'stale' ? this.partsOf({ ...params, edits: [params.edits[edit ?? 0]!] }) : [];
        return part && this.memory.lagOf(part.path, part.name) !== undefined;
      });
      if (risks.length > 0) throw error;
    });
  }

  /** A stale refusal shows the change, so the same edit lands when it is sent again. */
  private async refused(error: unknown, params: Params<'stet/edit'>): Promise<unknown> {
    const stale = failuresOf(error).flatMap(({ reason, forcible, path, version, diff, edit = 0 }) =>
      reason === 'stale' && !forcible && path && version ? [{ path, version, diff, edit }] : [],
    );
    for (const { path, version, diff, edit } of stale) {
      const seen = this.memory.versionOf(path);
      // A mistyped version brings no difference, and so tells nothing of what changed.
      const tells = diff !== undefined || (params.edits[edit]?.version ?? params.version ?? seen) === seen;
      if (tells && seen !== version) this.memory.told(path, version, diff);
    }
    const texts: string[] = [];
    for (const { diff, edit } of stale) {
      for (const part of this.partsOf({ ...params, edits: params.edits.slice(edit, edit + 1) })) {
        this.memory.sawPart(part.path, part.name);
        if (!isCut(diff) || texts.length >= 3) continue;
        const { symbol, section } = part.edit;
        const now = await this.stet
          .read({ path: part.path, symbol, section, budget: OVERWRITTEN_BUDGET })
          .catch(unlessRefused);
        if (now) texts.push(`It would overwrite ${renderRead(now)}`);
      }
    }
    if (texts.length === 0) return error;
    const { message, data } = error as StetError;
    return new StetError(paragraphs([message, ...texts]), REFUSED, data);
  }
}
