// Finds the matches that one task means, in the right version of each of its files.
import { kindOf, locateAll, locateMeant, selectMatches, type Choice } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import { checkActions, isBlind } from '../../operations/check-edit.ts';
import type { Match, Step } from '../../operations/target.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Span } from '../../text/lines.ts';
import type { Client, FileRef } from '../access.ts';
import { decodedFor, difference, type Document } from '../documents/document.ts';
import type { Draft, Drafts } from './drafts.ts';
import { missingFile } from '../refusals/elsewhere.ts';
import { binary } from '../requests/read.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Elsewhere, Failure } from '../refusals/report.ts';
import { DIFF_BUDGET, overwritesUnseen, Rebase, stale, staleVersion, unversioned } from './stale.ts';
import { failureOf, ORIGIN_LEVEL, type PlacedStep } from './steps.ts';
import type { Workspace } from '../workspace.ts';

/** All that planning one transaction works with. */
export interface Planning {
  readonly workspace: Workspace;
  readonly client: Client;
  readonly params: Params<'stet/edit'>;
  readonly drafts: Drafts;
  /** The version that the client last saw of each file, by real path. */
  readonly seen: ReadonlyMap<string, string>;
  /** Earlier versions, each recalled once. */
  readonly recalled: Map<string, Document | undefined>;
}

export interface Matched {
  readonly task: PlacedStep;
  readonly step: Step;
  readonly draft: Draft;
  /** Where the matches lie: the draft's document, or with `rebase` an older one. */
  readonly document: Document;
  readonly matches: readonly Match[];
}

export function recall(
  { workspace, recalled }: Planning,
  version: string,
  draft: Draft,
): Document | undefined {
  const key = `${version} ${draft.place.real}`;
  const like = draft.document ?? draft.before.document;
  if (!recalled.has(key)) recalled.set(key, like && workspace.archive.recall(version, like));
  return recalled.get(key);
}

export function isCurrent(version: string, draft: Draft): boolean {
  return [draft.before.document, draft.base, draft.document].some(
    (document) => document?.content.version === version,
  );
}

/** Every match that a task's edit and its `from` mean. `previous` is the match of the hunk before it. */
export async function aim(
  planning: Planning,
  task: PlacedStep,
  previous?: Match,
): Promise<Matched[] | Failure> {
  const { from, move } = task.step;
  let step = task.step;
  const aims: Matched[] = [];
  const target = task.places[0] && (await planning.drafts.of(task.places[0]));
  const source = target instanceof Refusal ? undefined : target?.document?.source;
  if (
    from &&
    !(source && task.other!.real === task.places[0]!.real && kindOf(source, step).movesItself?.(step))
  ) {
    const version = from.version ?? (task.other!.real === task.places[0]?.real ? step.version : undefined);
    const origin = await aimAt(
      planning,
      task,
      { ...from, version, force: step.force, delete: move },
      task.other!,
      ORIGIN_LEVEL,
    );
    if (!('draft' in origin)) return origin;
    const { source } = origin.document;
    const kind = kindOf(source, origin.step);
    const spans = origin.matches.map((match) => kind.carry?.(source, match) ?? match);
    const unfit = spans.find((span) => span instanceof Refusal);
    if (unfit) return failureOf(task, unfit, { place: task.other });
    const pieces = (spans as Span[]).map((span) => {
      const lead = source.text.slice(source.lines.start(source.lines.numberAt(span.from)), span.from);
      // With its first line's indent, a text of several lines shows its own shape.
      return (step.at && /^[ \t]+$/.test(lead) ? lead : '') + source.text.slice(span.from, span.to);
    });
    step = {
      ...step,
      newText: pieces
        .map((piece, i) => (i < pieces.length - 1 && !piece.endsWith('\n') ? `${piece}\n` : piece))
        .join(''),
      carried: true,
    };
    if (move) aims.push(origin);
  }
  if (step.glob !== undefined) {
    const found = await aimAcross(planning, task, step);
    return Array.isArray(found) ? [...found, ...aims] : found;
  }
  const own = await aimAt(planning, task, step, task.places[0]!, 0, previous);
  return 'draft' in own ? [own, ...aims] : own;
}

async function aimAt(
  planning: Planning,
  task: PlacedStep,
  step: Step,
  place: FileRef,
  level: number,
  previous?: Match,
): Promise<Matched | Failure> {
  const draft = await openDraft(planning, place, step);
  if (draft instanceof Refusal) return failureOf(task, draft, { place });
  const now = draft.document!;
  const fail = (refusal: Refusal, document = now): Failure => failureOf(task, refusal, { place, document });
  const unfit = checkActions(kindOf(now.source, step), step);
  if (unfit) return fail(unfit);

  let document = now;
  if (step.version === undefined && isBlind(step) && !step.force && draft.base)
    return fail(unversioned(step, draft.base), draft.base);
  if (step.version !== undefined && !isCurrent(step.version, draft)) {
    const old = recall(planning, step.version, draft);
    const current = draft.base ?? now;
    if (!old || !planning.params.rebase) return fail(staleVersion(step.version, old, current, true), current);
    document = old;
    draft.notes.add(`Rebased from version ${step.version}.`);
  }

  const choices: Choice[] = [];
  for (const choice of task.accepted.filter(
    (choice) => choice.level >= level && choice.level < level + ORIGIN_LEVEL,
  )) {
    const then =
      choice.version === document.content.version ? document : recall(planning, choice.version, draft);
    const span = then === document ? choice : then && new Rebase(then.source, document.source).span(choice);
    if (!span)
      return fail(
        stale('The accepted place has changed since it was offered.', then, now, 'Send the edit again.'),
      );
    choices.push({ from: span.from, to: span.to, level: choice.level });
  }
  const matches = await locateMeant(document.source, step, { runRegex, choices, previous }, level);
  const unseen = await checkSeen(planning, draft, step, matches instanceof Refusal ? [] : matches);
  if (matches instanceof Refusal) return fail(matches, document);
  return unseen ? fail(unseen) : { task, step, draft, document, matches };
}

async function openDraft(planning: Planning, place: FileRef, step: Step): Promise<Draft | Refusal> {
  const draft = await planning.drafts.ofText(place);
  if (draft instanceof Refusal) return draft;
  if (!draft.document || draft.document.link) return missingFile(planning.client, place);
  const decoded = decodedFor(draft.document, { ...step, oldText: step.oldText ?? step.hunk?.oldText });
  if (decoded instanceof Refusal) return decoded;
  // Earlier tasks have already found their matches in the text as it was first read.
  if (draft.edit === undefined) draft.decodeAs(decoded);
  else if (step.encoding !== undefined && decoded.source.text !== draft.document.source.text)
    return new Refusal('invalid-params', 'The edits of one file must name the same "encoding".');
  return draft.document.content.binary ? binary : draft;
}

/** Notes what others changed since the client last saw a file, and refuses an edit that would overwrite it. */
export async function checkSeen(
  planning: Planning,
  draft: Draft,
  step: Step,
  matches: readonly Match[] | 'whole file',
): Promise<Refusal | undefined> {
  const version = planning.seen.get(draft.place.real);
  const current = draft.before.document;
  if (version === undefined || !current || isCurrent(version, draft)) return undefined;
  const seen = recall(planning, version, draft);
  draft.missed ??= seen
    ? difference(seen, current, DIFF_BUDGET)
    : '[the version last seen is not stored: read the file again]';
  if (step.version !== undefined) return undefined;
  const here =
    matches === 'whole file' || draft.document === draft.base
      ? matches
      : await locateAll(current.source, step, { runRegex });
  const unseen =
    here === 'whole file' ||
    (!(here instanceof Refusal) && here.length > 0 && (await overwritesUnseen(step, here, seen, current)));
  return unseen
    ? stale(
        'Someone else has changed what this edit would overwrite.',
        seen,
        current,
        'If the edit still holds, send it again.',
      )
    : undefined;
}

/** `occurrence`, `all` and `count` hold over all the files of a glob together. */
async function aimAcross(planning: Planning, task: PlacedStep, step: Step): Promise<Matched[] | Failure> {
  const found: (Elsewhere & { draft: Draft; match: Match })[] = [];
  const searched = new Set<Draft>();
  for (const place of task.places) {
    const draft = await openDraft(planning, place, step);
    if (draft instanceof Refusal) {
      if (draft.reason === 'no-such-file' || draft.reason === 'binary') continue;
      return failureOf(task, draft, { place });
    }
    if (searched.has(draft)) continue;
    searched.add(draft);
    const document = draft.document!;
    const matches =
      checkActions(kindOf(document.source, step), step) ??
      (await locateAll(document.source, { ...step, occurrence: undefined }, { runRegex }));
    if (matches instanceof Refusal) return failureOf(task, matches, { place, document });
    const unseen = await checkSeen(planning, draft, step, matches);
    if (unseen) return failureOf(task, unseen, { place, document });
    for (const match of matches)
      found.push({
        from: match.from,
        to: match.to,
        label: match.label,
        amend: { path: place.path },
        place,
        document,
        draft,
        match,
      });
  }
  if (found.length === 0 && step.count !== 0) {
    return failureOf(
      task,
      new Refusal('not-found', `The target matches in no file of ${step.glob}.`, {
        advice: 'Files that .gitignore leaves out are not searched.',
      }),
    );
  }
  const chosen = selectMatches(found, step, (candidate) => candidate);
  if (chosen instanceof Refusal) return failureOf(task, chosen);
  const aims = new Map<Draft, Matched & { matches: Match[] }>();
  for (const { draft, document, match } of chosen) {
    if (!aims.has(draft)) aims.set(draft, { task, step, draft, document, matches: [] });
    aims.get(draft)!.matches.push(match);
  }
  return [...aims.values()];
}
