// All of a transaction's key edits to one document: drafted together, spliced, then read back.
import { TooDeep } from '../../syntax/data/node.ts';
import { dataTree, rehearse, type DataTree } from '../../syntax/data/tree.ts';
import type { Source } from '../../syntax/source.ts';
import { applyChanges, replacement, type Change } from '../../text/changes.ts';
import { Refusal } from '../refusal.ts';
import type { Selection, Plan, Step } from '../target.ts';
import { checkDraft, checkShared, findOverlaps, sharingNotes } from './conflicts.ts';
import { DataDraft } from './draft.ts';
import { intend, type Notes } from './intent.ts';
import { jsonWriter } from './json.ts';
import type { KeyMatch } from './match.ts';
import { namesakeNotes, tooDeep, tooSlow } from './miss.ts';
import { movedRemarks, strandRemarks } from './comments.ts';
import { TomlWriter } from './toml.ts';
import { sameValue } from './values.ts';
import type { Splice, Writer } from './writer.ts';
import { XmlWriter } from './xml.ts';
import { YamlWriter } from './yaml.ts';

interface Owned extends Splice {
  readonly owner: number;
}

export function changeKeys(source: Source, picks: readonly Selection<KeyMatch>[]): (Plan | Refusal)[] {
  const tree = dataTree(source);
  const draft = new DataDraft(tree, movedRemarks(tree, picks));
  const overlaps = findOverlaps(picks);
  const outcomes = picks.map((pick, i) => {
    draft.owner = i;
    return checkAction(pick) ?? overlaps[i] ?? checkShared(tree, pick) ?? attempt(draft, pick);
  });
  const refuse = (owner: number, refusal: Refusal): (Plan | Refusal)[] =>
    picks.map((_, i) => (i === owner ? refusal : { changes: [] }));
  if (outcomes.some((outcome) => outcome instanceof Refusal))
    return outcomes.map((outcome) => (outcome instanceof Refusal ? outcome : { changes: [] }));
  const conflict = checkDraft(draft);
  if (conflict) return refuse(conflict.owner, conflict.refusal);

  let splices = write(source, draft);
  const stranded = strandRemarks(tree, draft.remarks, splices.map(({ insert }) => insert).join(''));
  if (stranded.length > 0) splices = write(source, draft, stranded);
  const failure = splices[0] && readBack(draft, applyChanges(tree.text, splices));
  if (failure) return refuse(splices[0]!.owner, failure);

  const shared = sharingNotes(tree);
  const namesakes = namesakeNotes(tree);
  const plans = picks.map(({ match: { place }, step }, i) => ({
    changes: [] as Change[],
    notes: [
      ...(outcomes[i] as Notes),
      ...roundingNotes(step),
      ...namesakes(place),
      ...shared(place.via ?? (step.at === 'before' || step.at === 'after' ? place.node.parent! : place.node)),
    ],
  }));
  for (const splice of splices) plans[splice.owner]!.changes.push(inSource(tree, splice));
  return plans;
}

function checkAction({ step }: Selection<KeyMatch>): Refusal | undefined {
  if (step.rename === undefined || !step.at) return undefined;
  return new Refusal('invalid-params', 'A key takes one of "value", "newText", "delete" and "rename".', {
    advice: '"at" goes with the first two.',
  });
}

function roundingNotes({ value }: Step): Notes {
  return mayBeRounded(value)
    ? ['JSON may have rounded a number this large. "newText" keeps every digit.']
    : [];
}

function mayBeRounded(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(mayBeRounded);
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

function attempt(draft: DataDraft, { match, step }: Selection<KeyMatch>): Notes | Refusal {
  try {
    return intend(draft, match.place, step);
  } catch (error) {
    if (error instanceof TooDeep) return tooDeep('The new value');
    throw error;
  }
}

function writerFor(source: Source, draft: DataDraft, text: string): Writer {
  const { tree } = draft;
  if (tree.format === 'yaml') return new YamlWriter(tree, text);
  const unit = source.indentUnit ?? '  ';
  if (tree.format === 'json') return jsonWriter(tree, text, unit);
  return tree.format === 'toml' ? new TomlWriter(draft, text, unit) : new XmlWriter(draft, text, unit);
}

function write(source: Source, draft: DataDraft, stranded: readonly Owned[] = []): Owned[] {
  const { tree } = draft;
  const unended = tree.text !== '' && !tree.text.endsWith('\n');
  const text = unended ? `${tree.text}\n` : tree.text;
  const writer = writerFor(source, draft, text);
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
    ...[...draft.remarks].map(([owner, { lines }]) => ({ ...replacement(lines), owner })),
    ...stranded,
    ...[...draft.replaced].flatMap(([node, { shape, owner }]) => owned(writer.replace(node, shape), owner)),
    ...[...draft.turnovers]
      .sort(([a], [b]) => b.depth - a.depth)
      .flatMap(([parent, turnover]) => owned(writer.turnOver(parent, turnover), turnover.owner)),
  ];
  const joined = join(splices.filter(({ from, to, insert }) => text.slice(from, to) !== insert));
  const last = joined.at(-1);
  return unended && last?.to === text.length ? [...joined.slice(0, -1), withoutFinalNewline(last)] : joined;
}

/** Makes one splice of those that touch. */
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

/** Fits a splice that reaches past a final newline to the text that has none. */
function withoutFinalNewline({ from, to, insert, owner }: Owned): Owned {
  const body = insert.replace(/\n$/, '');
  if (from === to) return { from: from - 1, to: to - 1, insert: `\n${body}`, owner };
  return { from: insert === '' ? Math.max(0, from - 1) : from, to: to - 1, insert: body, owner };
}

/** The last net: the new text must parse to just what the draft says. */
function readBack(draft: DataDraft, text: string): Refusal | undefined {
  const { tree } = draft;
  const { roots, fault, problems } = rehearse(tree, text);
  if (fault === 'too-deep') return tooDeep('The result');
  if (fault === 'too-slow') return tooSlow('The result');
  const wanted = draft.outcome();
  const fenceless = !tree.fenced || !(tree.format === 'yaml' ? /^---[ \t]*$/m : /^\+\+\+[ \t]*$/m).test(text);
  const parses = !fault && problems.length <= tree.problems.length;
  const same = roots.length === wanted.length && wanted.every((shape, i) => sameValue(shape, roots[i]!));
  if (parses && same && fenceless) return undefined;
  const why = parses
    ? 'would change more than was asked'
    : `would not parse (${(fault ?? problems.at(-1)!).message})`;
  return new Refusal('syntax-error', `Written in this place, the result ${why}.`, {
    advice: 'Check the new value, or edit these lines by "oldText".',
  });
}

function inSource({ offset, fenced }: DataTree, { from, to, insert }: Change): Change {
  return { from: from + offset, to: to + offset, insert: fenced?.to === 0 ? `---\n${insert}---\n` : insert };
}
