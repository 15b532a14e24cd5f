// The shape check's rule for edits by symbol: each other declaration keeps its text, doc comment and attributes.
// Text is only spliced, so the ones at risk are those right above and below a change.
import { docStart } from '../../syntax/code/comments.ts';
import { declarationsAt, spellPath, type Declaration } from '../../syntax/code/declarations.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { shapeFactsOf } from '../../syntax/shape/facts.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { mapOffset, type ChangeSet } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import { indentAt } from '../indent/reindent.ts';
import { listCommas } from './commas.ts';
import type { Fault, PlannedEdit, ShapeRule, Trial } from './rule.ts';
import { isLaterClause } from '../code/clauses.ts';
import { DOC_MARK } from '../code/heads.ts';
import { withComments } from '../code/spacing.ts';

export const otherDeclarations: ShapeRule = (trial) => {
  const { before, after } = trial;
  const edits = trial.edits.filter(
    ({ step, changes }) => (step.symbol ?? step.from?.symbol) && changes.length > 0,
  );
  if (edits.length === 0 || !before.tree || !after.tree || !outlineRulesOf(before)) return [];
  // A member with no comma after it takes in the next, so commas are mended first.
  const commas = listCommas(trial);
  if (commas.length > 0) return commas;
  // Around a new syntax error the tree shows nothing for sure, and the syntax guard speaks.
  const broken = after.tree.rootNode.hasError && !before.tree.rootNode.hasError;
  return edits.flatMap((edit) => emptiedBlock(trial, edit) ?? (broken ? [] : harmedNeighbours(trial, edit)));
};

function spanOf({ changes }: PlannedEdit): Span {
  return { from: changes[0]!.from, to: changes.at(-1)!.to };
}

/** Where a block cannot be empty, the last declaration to leave it gives way to a statement that does nothing. */
function emptiedBlock({ before, after, changes }: Trial, edit: PlannedEdit): Fault | undefined {
  const emptyBlock = shapeFactsOf(before)?.emptyBlock;
  if (!emptyBlock || edit.changes.some(({ insert }) => insert !== '')) return undefined;
  const { from, to } = spanOf(edit);
  const at = mapOffset(changes, to);
  const reader = readSource(after);
  const opener = reader.previousCode(at);
  if (!opener || opener.text !== before.language.indentRules?.opener) return undefined;
  const next = reader.nextCode(at);
  const indent = indentAt(before, edit.match.from);
  if (next && indentAt(after, next.from).length >= indent.length) return undefined;
  const ownLines = before.text[to - 1] === '\n';
  const insert = ownLines
    ? `${indent}${emptyBlock}\n`
    : `${before.text[from] === '\n' ? `\n${indent}` : ' '}${emptyBlock}`;
  return {
    edit,
    problem: 'The block would be left empty.',
    leftToGuard: true,
    repair: {
      changes: [{ from, to, insert }],
      notes: [`Put "${emptyBlock}" in the block, which had nothing else.`],
    },
  };
}

function harmedNeighbours(trial: Trial, edit: PlannedEdit): Fault[] {
  const { before, changes } = trial;
  const { from, to } = spanOf(edit);
  const reader = readSource(before);
  const above = reader.previousCode(from);
  const below = reader.nextCode(to);
  const near = [above && above.to - 1, below?.from].flatMap((at) =>
    at === undefined ? [] : declarationsAt(before, at),
  );
  return near
    .filter((one) => !one.doubt && !one.statement && !holdsMatch(one, edit))
    .filter((one) => !isChanged(changes, withComments(before, one)))
    .flatMap((one) => {
      const fault = harm(trial, edit, one);
      // A move may take from beside a class what it adds at that class's end.
      return fault && !trial.edits.some((other) => holdsMatch(one, other)) ? fault : [];
    });
}

/** Whether the edit is meant for the inside of a declaration, whose end moves with it where no bracket marks it. */
function holdsMatch(one: Declaration, { match, step }: PlannedEdit): boolean {
  const isTarget = one.from === match.from && one.to === match.to;
  return contains(one, match) && !(isTarget && (step.at === 'before' || step.at === 'after'));
}

function isChanged(changes: ChangeSet, { from, to }: Span): boolean {
  const next = changes[countWhile(changes, (change) => change.to <= from)];
  return next !== undefined && next.from < to;
}

function harm(
  { before, after, changes, edits, spelt }: Trial,
  edit: PlannedEdit,
  was: Declaration,
): Fault | undefined {
  const nameAt = mapOffset(changes, was.nameAt);
  const shift = nameAt - was.nameAt;
  const now = declarationsAt(after, nameAt).find((one) => one.nameAt === nameAt);
  const fault = (what: string): Fault => ({
    edit,
    problem: `The edit would also change ${spellPath(before, was)}, which ${what}.`,
  });
  // Text that is written right beside a declaration may be meant for it: a decorator, a comment, one more line.
  const isMeant = (): boolean =>
    spelt.some((other) =>
      other.changes.some(({ from, to }) => from <= was.to + 1 && to >= docStart(before, was.from) - 1),
    ) || edits.some(({ step, match }) => step.at && !step.from?.symbol && match.from === was.from);
  if (!now)
    return after.tree!.rootNode.hasError || isMeant() ? undefined : fault('would be no declaration any more');
  if (now.doubt) return undefined;
  const written = (source: Source, from: number, to: number): string =>
    source.text.slice(from, to).replace(/;$/, '');
  // A function's doc comment and type pass from its first clause to the next.
  const isHeir = isLaterClause(before, was);
  if (isHeir && written(after, now.from, now.to).endsWith(written(before, was.from, was.to)))
    return undefined;
  if (written(after, now.from, now.to) !== written(before, was.from, was.to))
    return isMeant()
      ? undefined
      : fault(`would take in the code ${now.from < was.from + shift ? 'above' : 'below'} it`);

  const doc = before.text.slice(docStart(before, was.from), was.from);
  const docNow = after.text.slice(docStart(after, now.from), now.from);
  if (!docNow.endsWith(doc)) return fault('would lose its doc comment');
  const gained = docNow.slice(0, docNow.length - doc.length);
  const isWritten = edit.changes.some(({ insert }) => insert !== '');
  if (!DOC_MARK.test(gained) || isWritten || isMeant()) return undefined;
  const last = edit.changes.at(-1)!;
  return {
    ...fault('would gain the doc comment above it'),
    repair: { changes: edit.changes.with(-1, { ...last, insert: '\n' }) },
  };
}
