// Finds the matches that one step means, in the right version of each of its files.
import { checkActions } from '../../operations/check-edit.ts';
import { kindOf, positionalTarget } from '../../operations/kinds.ts';
import { locateAll, locateMeant, selectMatches, type Choice } from '../../operations/locate.ts';
import { PassedOver } from '../../operations/passed-over.ts';
import { wildcardHint } from '../../operations/pattern/target.ts';
import type { MatchedStep } from '../../operations/plan.ts';
import { Rebase } from '../../operations/rebase.ts';
import { Refusal } from '../../operations/refusal.ts';
import { withCarriedText } from '../../operations/steps.ts';
import type { Match, Step } from '../../operations/target.ts';
import { field, joined, phrase, say, THE_TARGET, type Message } from '../../protocol/message.ts';
import { yielding } from '../../syntax/yielding.ts';
import { addTo } from '../../text/lists.ts';
import type { FileRef } from '../access.ts';
import { binary, decodedFor, type Document } from '../document.ts';
import { NO_FILE } from '../search/search.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Elsewhere } from '../refusals/candidates.ts';
import { missingFile } from '../refusals/elsewhere.ts';
import type { Failure } from '../refusals/report.ts';

import { ORIGIN_LEVEL } from './accept.ts';
import type { Draft } from './drafts.ts';
import type { Planning } from './planning.ts';
import { checkAnchor, chooseRenames } from './rename.ts';
import { checkSeen, stale, staleVersion, unversioned } from './stale.ts';
import { failureOf, type PlacedStep } from './steps.ts';

/** One step's matches in one draft. */
export interface DraftMatches extends MatchedStep {
  readonly placed: PlacedStep;
  readonly draft: Draft;
  /** The document of `source`: `current`, or with `rebase` an older one. */
  readonly document: Document;
  /** The draft's document when the step was matched. */
  readonly current: Document;
}

/** The matches of a step's target, and for a move those of its `from`. `previous` is that of the hunk before it. */
export async function matchStep(
  planning: Planning,
  placed: PlacedStep,
  previous?: Match,
): Promise<DraftMatches[] | Failure> {
  let { step } = placed;
  const removals: DraftMatches[] = [];
  if (await carriesText(planning, placed)) {
    const origin = await matchInFile(planning, placed, originOf(placed), placed.other!, ORIGIN_LEVEL);
    if ('refusal' in origin) return origin;
    const carrying = withCarriedText(step, origin);
    if (carrying instanceof Refusal) return failureOf(placed, carrying, { place: placed.other });
    step = carrying;
    if (step.move) removals.push(origin);
  }
  const unanchored = await matchAnchor(planning, placed);
  if (unanchored) return unanchored;
  if (step.glob !== undefined) {
    const found = await matchInGlob(planning, placed, step);
    return Array.isArray(found) ? [...found, ...removals] : found;
  }
  const own = await matchInFile(planning, placed, step, placed.places[0]!, 0, previous);
  return 'refusal' in own ? own : [own, ...removals];
}

/** A rename goes through many files, but what it names must be in the one that it names. */
async function matchAnchor(planning: Planning, placed: PlacedStep): Promise<Failure | undefined> {
  if (!placed.rename?.anchor) return undefined;
  const { step, place } = placed.rename.anchor;
  const declared = await matchInFile(planning, placed, step, place, 0);
  if ('refusal' in declared) return declared;
  const refusal = await checkAnchor(declared.source, step, declared.matches);
  return refusal && failureOf(placed, refusal, { place });
}

/** Whether a step's `from` is copied as text. Inside one file, a kind may do that itself: see `movesItself`. */
async function carriesText({ drafts }: Planning, { step, places, other }: PlacedStep): Promise<boolean> {
  // This also opens the target's draft before that of `from`, so that it comes first in the answer.
  const draft = places[0] && (await drafts.of(places[0]));
  if (!step.from) return false;
  const source = draft instanceof Refusal ? undefined : draft?.document?.source;
  return !(source && other!.real === places[0]!.real && kindOf(source, step).movesItself?.(step));
}

/** A step's `from` as a step of its own, which for a move deletes what it matches. */
function originOf({ step, places, other }: PlacedStep): Step {
  const sharedVersion = other!.real === places[0]?.real ? step.version : undefined;
  return { ...step.from, version: step.from!.version ?? sharedVersion, force: step.force, delete: step.move };
}

async function matchInFile(
  planning: Planning,
  placed: PlacedStep,
  step: Step,
  place: FileRef,
  level: number,
  previous?: Match,
): Promise<DraftMatches | Failure> {
  const draft = await openDraft(planning, place, step);
  if (draft instanceof Refusal) return failureOf(placed, draft, { place });
  const current = draft.document!;
  const fail = (refusal: Refusal, document = current): Failure =>
    failureOf(placed, refusal, { place, document });
  const unfit = checkActions(kindOf(current.source, step), step);
  if (unfit) return fail(unfit);
  const isOlder = step.version !== undefined && !draft.hasVersion(step.version);
  const document = isOlder ? await olderDocument(planning, draft, step.version!) : ownDocument(draft, step);
  if (document instanceof Refusal) return fail(document, draft.base);
  const choices = placed.accepted.length > 0 ? await choicesOf(planning, placed, draft, document, level) : [];
  if (choices instanceof Refusal) return fail(choices);
  const passedOver = new PassedOver();
  const matches = await locateMeant(
    document.source,
    step,
    { runRegex, choices, previous, passedOver },
    level,
  );
  draft.note(...passedOver.notes);
  const unseen = await checkSeen(planning, draft, step, matches instanceof Refusal ? [] : matches);
  if (matches instanceof Refusal) return fail(matches, document);
  return unseen ? fail(unseen) : draftMatches(placed, step, draft, document, matches);
}

function draftMatches(
  placed: PlacedStep,
  step: Step,
  draft: Draft,
  document: Document,
  matches: readonly Match[],
): DraftMatches {
  const { index, name } = placed;
  return {
    step,
    source: document.source,
    matches,
    index,
    name,
    placed,
    draft,
    document,
    current: draft.document!,
  };
}

/** The draft's own document, unless the step counts on positions in a version that it does not name. */
function ownDocument(draft: Draft, step: Step): Document | Refusal {
  const positional = step.version !== undefined || step.force ? undefined : positionalTarget(step);
  return positional && draft.base ? unversioned(positional, draft.base) : draft.document!;
}

/** With `rebase`, a step is located in the older version that it names. */
async function olderDocument(planning: Planning, draft: Draft, version: string): Promise<Document | Refusal> {
  const old = await planning.recall(version, draft);
  if (!old || !planning.params.rebase) return staleVersion(version, old, draft.base ?? draft.document!, true);
  draft.note([phrase('rebased', `Rebased from version ${version}.`)]);
  return old;
}

/** The accepted candidates for the target at `level` and its `within`s, carried to where they are in `document`. */
async function choicesOf(
  planning: Planning,
  { accepted }: PlacedStep,
  draft: Draft,
  document: Document,
  level: number,
): Promise<Choice[] | Refusal> {
  const choices: Choice[] = [];
  for (const choice of accepted) {
    if (choice.level < level || choice.level >= level + ORIGIN_LEVEL) continue;
    const then =
      choice.version === document.content.version ? document : await planning.recall(choice.version, draft);
    const span =
      then === document
        ? choice
        : then && (await yielding(() => new Rebase(then.source, document.source).span(choice)));
    if (!span)
      return stale(
        'The accepted place has changed since it was offered.',
        then,
        draft.document!,
        'Send the edit again.',
      );
    choices.push({ from: span.from, to: span.to, level: choice.level });
  }
  return choices;
}

async function openDraft(planning: Planning, place: FileRef, step: Step): Promise<Draft | Refusal> {
  const draft = await planning.drafts.ofText(place);
  if (draft instanceof Refusal) return draft;
  if (!draft.document || draft.document.link) return missingFile(planning.client, place);
  const decoded = decodedFor(draft.document, step);
  if (decoded instanceof Refusal) return decoded;
  // The matches of earlier steps are offsets into the text as it was first decoded, so that must stay.
  if (!draft.isTouched) draft.decodeAs(decoded);
  else if (step.encoding !== undefined && decoded.source.text !== draft.document.source.text)
    return new Refusal('invalid-params', say`The edits of one file must name the same ${field('encoding')}.`);
  return draft.document.content.binary ? binary : draft;
}

/** `occurrence`, `all` and `count` hold over all the files of a glob together. */
async function matchInGlob(
  planning: Planning,
  placed: PlacedStep,
  step: Step,
): Promise<DraftMatches[] | Failure> {
  const found: (Elsewhere & { draft: Draft; match: Match })[] = [];
  const searched = new Set<Draft>();
  for (const place of placed.places) {
    await planning.pace();
    const draft = await openDraft(planning, place, step);
    if (draft instanceof Refusal) {
      if (draft.reason === 'no-such-file' || draft.reason === 'binary') continue;
      return failureOf(placed, draft, { place });
    }
    if (searched.has(draft)) continue;
    searched.add(draft);
    const document = draft.document!;
    const matches = await allMatches(placed, step, document);
    if (matches instanceof Refusal) return failureOf(placed, matches, { place, document });
    const unseen = await checkSeen(planning, draft, step, matches);
    if (unseen) return failureOf(placed, unseen, { place, document });
    for (const match of matches) {
      const { from, to, label } = match;
      found.push({ from, to, label, amend: { path: place.path }, place, document, draft, match });
    }
  }
  if (found.length === 0 && step.count !== 0) return failureOf(placed, matchesNowhere(step, placed.notes));
  const rename = found.length > 0 ? placed.rename : undefined;
  const meant = rename ? found : selectMatches(found, step, (candidate) => candidate);
  if (meant instanceof Refusal) return failureOf(placed, meant);
  const chosen = rename ? await chooseRenames(byDraft(meant), step, rename) : byDraft(meant);
  if (chosen instanceof Refusal) return failureOf(placed, chosen);
  return [...chosen].map(([draft, matches]) => draftMatches(placed, step, draft, draft.document!, matches));
}

async function allMatches(
  { searched }: PlacedStep,
  step: Step,
  { source }: Document,
): Promise<readonly Match[] | Refusal> {
  const known = searched?.step === step ? searched.matches.get(source) : undefined;
  return (
    checkActions(kindOf(source, step), step) ??
    known ??
    locateAll(source, { ...step, occurrence: undefined }, { runRegex })
  );
}

function byDraft(found: readonly { draft: Draft; match: Match }[]): Map<Draft, Match[]> {
  const groups = new Map<Draft, Match[]>();
  for (const { draft, match } of found) addTo(groups, draft, match);
  return groups;
}

function matchesNowhere({ pattern = '', glob }: Step, notes: readonly Message[]): Refusal {
  const hint = wildcardHint(pattern);
  const reasons = notes.length > 0 ? notes : ['Files that .gitignore leaves out are not searched.'];
  return new Refusal('not-found', say`${THE_TARGET} matches in no file of ${[glob].flat().join(' ')}.`, {
    noFile: notes.includes(NO_FILE) || undefined,
    advice: joined(hint ? [hint, ...reasons] : reasons, ' '),
  });
}
