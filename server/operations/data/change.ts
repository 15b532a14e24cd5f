// All of a transaction's key edits to one document: drafted together, spliced, then read back.
import { field, say } from '../../protocol/message.ts';
import { TooDeep } from '../../syntax/data/node.ts';
import { dataTree, parseAhead, type DataTree } from '../../syntax/data/tree.ts';
import { frontMatterInjection } from '../../syntax/injection-rules.ts';
import type { Source } from '../../syntax/source.ts';
import { inSlices } from '../../syntax/yielding.ts';
import { applyChanges, replacement, type Change } from '../../text/changes.ts';
import { Refusal } from '../refusal.ts';
import type { Selection, Plan, Step } from '../target.ts';
import { checkDraft, checkShared, findOverlaps, sharingNotes } from './checks.ts';
import { DataDraft } from './draft.ts';
import { draftStep, type Notes } from './draft-step.ts';
import { formatRules } from './formats.ts';
import type { KeyMatch } from './match.ts';
import { pastLimit } from './miss.ts';
import { namesakeNotes } from './new-keys.ts';
import { commentNotes, matchNotes, typeNotes } from './notes.ts';
import { writeDocuments } from './stream.ts';
import { findMovedComments, leaveUnplacedComments } from './comments.ts';
import { sameValuesInSteps } from './values.ts';
import type { Splice } from './writer.ts';

interface Owned extends Splice {
  readonly owner: number;
}

export function changeKeys(source: Source, selections: readonly Selection<KeyMatch>[]): (Plan | Refusal)[] {
  const tree = dataTree(source);
  const draft = new DataDraft(tree, formatRules[tree.format], findMovedComments(tree, selections));
  const overlaps = findOverlaps(selections);
  const outcomes = selections.map((selection, i) => {
    draft.owner = i;
    return checkAction(selection) ?? overlaps[i] ?? checkShared(tree, selection) ?? attempt(draft, selection);
  });
  const refuse = (owner: number, refusal: Refusal): (Plan | Refusal)[] =>
    selections.map((_, i) => (i === owner ? refusal : { changes: [] }));
  if (outcomes.some((outcome) => outcome instanceof Refusal))
    return outcomes.map((outcome) => (outcome instanceof Refusal ? outcome : { changes: [] }));
  const fault = checkDraft(draft);
  if (fault) return refuse(fault.owner, fault.refusal);

  let splices = write(source, draft);
  const unplaced = leaveUnplacedComments(draft.movedComments, splices.map(({ insert }) => insert).join(''));
  if (unplaced.length > 0) splices = write(source, draft, unplaced);
  const failure = splices[0] && readBack(source, draft, splices, selections[0]!.step);
  if (failure) return refuse(splices[0]!.owner, failure);

  const shared = sharingNotes(tree);
  const namesakes = namesakeNotes(tree);
  const plans = selections.map(({ match, match: { resolution }, step }, i) => ({
    changes: [] as Change[],
    notes: [
      ...(outcomes[i] as Notes),
      ...roundingNotes(step),
      ...matchNotes(match),
      ...commentNotes(draft, resolution.node),
      ...typeNotes(draft, resolution.node, step),
      ...namesakes(resolution),
      ...shared(
        resolution.via ??
          (step.at === 'before' || step.at === 'after' ? resolution.node.parent! : resolution.node),
      ),
    ],
  }));
  for (const splice of splices) plans[splice.owner]!.changes.push(inSource(tree, splice));
  return plans;
}

function checkAction({ step }: Selection<KeyMatch>): Refusal | undefined {
  if (step.rename === undefined || !step.at) return undefined;
  return new Refusal(
    'invalid-params',
    say`A key takes one of ${field('value')}, ${field('newText')}, ${field('delete')} and ${field('rename')}.`,
    {
      advice: say`${field('at')} goes with the first two.`,
    },
  );
}

function roundingNotes({ value }: Step): Notes {
  return mayBeRounded(value)
    ? [say`JSON may have rounded a number this large. ${field('newText')} keeps every digit.`]
    : [];
}

function mayBeRounded(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(mayBeRounded);
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

function attempt(draft: DataDraft, { match, step }: Selection<KeyMatch>): Notes | Refusal {
  try {
    return draftStep(draft, match.resolution, step);
  } catch (error) {
    if (error instanceof TooDeep) return pastLimit('too-deep', 'The new value');
    throw error;
  }
}

function write(source: Source, draft: DataDraft, unplaced: readonly Owned[] = []): Owned[] {
  const { tree } = draft;
  const unended = tree.text !== '' && !tree.text.endsWith('\n');
  const text = unended ? `${tree.text}\n` : tree.text;
  const writer = formatRules[tree.format].writer(draft, text, source.indentUnit ?? '  ');
  const owned = (splices: Splice[], owner: number): Owned[] =>
    splices.map((splice) => ({ ...splice, owner }));
  // Where several insertions meet, what belongs to the inner value comes first.
  const splices = [
    ...[...draft.renamed].flatMap(([{ names }, { name, owner }]) =>
      owned(
        names!.map((span) => replacement(span, writer.spellKey(name, text.slice(span.from, span.to)))),
        owner,
      ),
    ),
    ...[...draft.movedComments].map(([owner, { lines }]) => ({ ...replacement(lines), owner })),
    ...unplaced,
    ...writeDocuments(draft, text, writer),
    ...[...draft.replaced].flatMap(([node, { shape, owner }]) => owned(writer.replace(node, shape), owner)),
    ...[...draft.entryChanges]
      .sort(([a], [b]) => b.depth - a.depth)
      .flatMap(([parent, entryChanges]) =>
        owned(writer.changeEntries(parent, entryChanges), entryChanges.owner),
      ),
  ];
  const joined = join(splices.filter(({ from, to, insert }) => text.slice(from, to) !== insert));
  const last = joined.at(-1);
  return unended && last?.to === text.length ? [...joined.slice(0, -1), withoutFinalNewline(last)] : joined;
}

/** Merges splices that touch or overlap. */
function join(splices: readonly Owned[]): Owned[] {
  const runs: { from: number; to: number; parts: Owned[] }[] = [];
  for (const splice of splices.toSorted(
    (a, b) => a.from - b.from || Number(a.to > a.from) - Number(b.to > b.from),
  )) {
    const run = runs.at(-1);
    if (run && splice.from <= run.to) {
      run.to = Math.max(run.to, splice.to);
      run.parts.push(splice);
    } else runs.push({ from: splice.from, to: splice.to, parts: [splice] });
  }
  return runs.map(({ from, to, parts }) => {
    const inOrder = parts.sort((a, b) => Number(a.late ?? false) - Number(b.late ?? false));
    return { from, to, insert: inOrder.map(({ insert }) => insert).join(''), owner: parts[0]!.owner };
  });
}

/** The writer saw a final newline that the file lacks. This takes it out of the last splice again. */
function withoutFinalNewline({ from, to, insert, owner }: Owned): Owned {
  const body = insert.replace(/\n$/, '');
  if (from === to) return { from: from - 1, to: to - 1, insert: `\n${body}`, owner };
  return { from: insert === '' ? Math.max(0, from - 1) : from, to: to - 1, insert: body, owner };
}

/** Checks the writer: the new text must parse to exactly the values in the draft. `step` tells this check from another request's. */
function readBack(
  source: Source,
  draft: DataDraft,
  splices: readonly Change[],
  step: Step,
): Refusal | undefined {
  const { tree } = draft;
  const { text, parsed } = parseAhead(tree, splices);
  const { roots, fault, problems } = parsed;
  if (typeof fault === 'string') return pastLimit(fault, 'The result');
  const closesFrontMatter = tree.fenced && !isFrontMatter(source, tree, splices, text);
  const parses = !fault && problems.length <= tree.problems.length;
  const same = inSlices(step, text, () => sameValuesInSteps(draft.outcome(), roots));
  if (parses && same && !closesFrontMatter) return undefined;
  const why = parses
    ? 'would change more than was asked'
    : `would not parse (${(fault ?? problems.at(-1)!).message})`;
  return new Refusal('syntax-error', `Written in this place, the result ${why}.`, {
    advice: say`Check the new value, or edit these lines by ${field('oldText')}.`,
  });
}

/** A line of `---` in a value would end the front matter early. */
function isFrontMatter(source: Source, tree: DataTree, splices: readonly Change[], text: string): boolean {
  const changes = splices.map((splice) => inSource(tree, splice));
  const matter = frontMatterInjection(source, applyChanges(source.text, changes));
  return matter !== undefined && matter.to - matter.from === text.length;
}

function inSource({ offset, fenced }: DataTree, { from, to, insert }: Change): Change {
  return { from: from + offset, to: to + offset, insert: fenced?.to === 0 ? `---\n${insert}---\n` : insert };
}
