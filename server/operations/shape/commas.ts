// The shape check's rule for members that commas part, such as an enum's variants or a table's columns.
// It reads the tokens on both sides of each change, since a weak grammar may not show that a comma is wrong.
import { allDeclarations, type Declaration } from '../../syntax/code/declarations.ts';
import { treeProblems } from '../../syntax/code/problems.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource, tokenize, tokensIn, type Token } from '../../syntax/tokens.ts';
import { applyChanges, mapOffset, ordered, type Change } from '../../text/changes.ts';
import { addTo } from '../../text/lists.ts';
import { isInCommaList } from '../code/commas.ts';
import type { SymbolMatch } from '../code/symbol.ts';
import type { Fault, PlannedEdit, ShapeRule, Trial } from './rule.ts';

/** A token of the result. One that is written by `change` has its offsets in that change's text. */
interface Placed {
  readonly token: Token;
  readonly change?: OwnedChange;
  /** The first change of the list's edits that starts or ends between this token and the one before. */
  readonly seam?: OwnedChange;
  /** No white space parts it from the one before. */
  readonly touches: boolean;
}

interface OwnedChange extends Change {
  readonly edit: PlannedEdit;
  readonly planned: Change;
}

/** A comma to write or to drop, in the offsets of the text that `inside` inserts, or else of the document. */
interface Fix extends Change {
  readonly edit: PlannedEdit;
  readonly inside?: Change;
}

export const listCommas: ShapeRule = (trial) => {
  const { before, after } = trial;
  const edits = trial.edits.filter((edit) => declarationOf(edit) && edit.changes.length > 0);
  if (edits.length === 0 || !before.tree || !after.tree) return [];
  const addsError = after.tree.rootNode.hasError && treeProblems(after).length > treeProblems(before).length;
  const byList = new Map<number, PlannedEdit[]>();
  for (const edit of edits) {
    if (isStrict(before, edit) || (addsError && addsMember(before, edit)))
      addTo(byList, (listOf(edit) ?? declarationOf(edit)!).nameAt, edit);
  }
  return [...byList.values()].flatMap((own) => {
    const strict = isStrict(before, own[0]!);
    const emptied = strict && emptiedList(trial, own[0]!);
    if (emptied) return [emptied];
    const fixes = fixesOf(resultAround(trial, own), own, strict);
    return own.flatMap((edit) => faultOf(edit, fixes) ?? []);
  });
};

function declarationOf({ match }: PlannedEdit): Declaration | undefined {
  return (match as Partial<SymbolMatch>).declaration;
}

function isInside({ step }: PlannedEdit): boolean {
  return step.at === 'start' || step.at === 'end';
}

function listOf(edit: PlannedEdit): Declaration | undefined {
  return isInside(edit) ? declarationOf(edit) : declarationOf(edit)!.parent;
}

/** Whether the edit is in a list with a comma between each two members, and none after the last. */
function isStrict(source: Source, edit: PlannedEdit): boolean {
  return outlineRulesOf(source)!.commaLists.has(listOf(edit)?.kind ?? '');
}

function emptiedList({ after, changes }: Trial, edit: PlannedEdit): Fault | undefined {
  if (!edit.step.delete) return undefined;
  const list = listOf(edit)!;
  const nameAt = mapOffset(changes, list.nameAt);
  if (allDeclarations(after).some(({ parent }) => parent?.nameAt === nameAt)) return undefined;
  return {
    edit,
    problem: `The ${list.kind} ${list.name} would have no member left.`,
    advice: `Delete ${list.name} itself.`,
  };
}

function addsMember(source: Source, edit: PlannedEdit): boolean {
  const { at } = edit.step;
  const declaration = declarationOf(edit)!;
  const neighbour = isInside(edit)
    ? allDeclarations(source)
        .filter(({ parent }) => parent?.nameAt === declaration.nameAt)
        .at(at === 'start' ? 0 : -1)
    : at && declaration;
  if (!neighbour || neighbour.statement) return false;
  return neighbour.kind === 'variant' || isInCommaList(source, neighbour);
}

/** The code of the result, from the token before some edits to the one after them. */
function resultAround({ before, edits, spelt }: Trial, own: readonly PlannedEdit[]): Placed[] {
  const reader = readSource(before);
  const changed = ordered(own.flatMap(({ changes }) => changes));
  const from = reader.previousCode(changed[0]!.from)?.from ?? 0;
  const to = reader.nextCode(changed.at(-1)!.to)?.to ?? before.text.length;
  const changes = ordered(
    [...edits, ...spelt].flatMap((edit) => edit.changes.map((planned) => ({ ...planned, edit, planned }))),
  ).filter((change) => change.from <= to && from <= change.to);

  const placed: Placed[] = [];
  let seam: OwnedChange | undefined;
  let written = 0;
  let lastEnd = -1;
  const place = (tokens: readonly Token[], start: number, end: number, change?: OwnedChange): void => {
    for (const token of tokens) {
      if (token.kind === 'comment' || token.from < start || token.from >= end) continue;
      placed.push({ token, change, seam, touches: written + token.from - start === lastEnd });
      seam = undefined;
      lastEnd = written + token.to - start;
    }
    written += Math.max(0, end - start);
  };
  let at = from;
  for (const change of changes) {
    place(tokensIn(before, { from: at, to: Math.max(at, change.from) }), at, change.from);
    const isOwn = own.includes(change.edit);
    if (isOwn) seam ??= change;
    place(tokenize(change.insert, before.language), 0, change.insert.length, change);
    if (isOwn) seam ??= change;
    at = change.to;
  }
  place(tokensIn(before, { from: at, to: Math.max(at, to) }), at, to);
  return placed;
}

function fixesOf(placed: readonly Placed[], own: readonly PlannedEdit[], strict: boolean): Fix[] {
  return placed.flatMap((next, i): Fix[] => {
    const previous = placed[i - 1];
    const { seam } = next;
    if (!previous || !seam) return [];
    const fix = ({ change }: Placed, from: number, to: number, insert: string): Fix[] => {
      const edit = change?.edit ?? seam.edit;
      return own.includes(edit) ? [{ edit, inside: change?.planned, from, to, insert }] : [];
    };
    const drop = (comma: Placed): Fix[] => (strict ? fix(comma, comma.token.from, comma.token.to, '') : []);
    const opens = previous.token.kind === 'open' || /^[,;]$/.test(previous.token.text);
    const closes = next.token.kind === 'close' || /^[,;]$/.test(next.token.text);
    if (opens && closes)
      return [previous, next]
        .filter(({ token }) => token.text === ',')
        .slice(0, 1)
        .flatMap(drop);
    if (opens || closes) return [];
    // What stands above the first member of such a list may be no member: a method, a doc string.
    const isAbove = !previous.change && (seam.edit.step.at === 'before' || seam.edit.step.at === 'start');
    if (isAbove && !strict) return [];
    return fix(previous, previous.token.to, previous.token.to, next.touches ? ', ' : ',');
  });
}

function faultOf(edit: PlannedEdit, all: readonly Fix[]): Fault | undefined {
  const fixes = all.filter((fix) => fix.edit === edit);
  if (fixes.length === 0) return undefined;
  const within = (change?: Change): Change[] =>
    fixes.filter(({ inside }) => inside === change).map(({ from, to, insert }) => ({ from, to, insert }));
  const changes = ordered([
    ...within(undefined),
    ...edit.changes.map((change) => ({ ...change, insert: applyChanges(change.insert, within(change)) })),
  ]);
  const notes = new Set(fixes.map(({ insert }) => (insert ? 'Added a comma.' : 'Removed a comma.')));
  const repair = { changes, notes: [...notes] };
  return { edit, problem: 'The commas of the list would be wrong.', leftToGuard: true, repair };
}
