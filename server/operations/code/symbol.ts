// The `symbol` target in code: a declaration by its name or path. It never prints from a tree.
import { field, say, type Message } from '../../protocol/message.ts';
import { withoutTypeArguments } from '../../syntax/code/captures.ts';
import { spellPath, type Declaration } from '../../syntax/code/declarations.ts';
import { docStart, trailingCommentEnd } from '../../syntax/code/comments.ts';
import { signatureOf } from '../../syntax/code/signature.ts';
import type { Source } from '../../syntax/source.ts';
import { isBlank, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { clip, lineRange } from '../listing.ts';
import { coversLines } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import type { Match, Selection, Plan, Step, TargetKind } from '../target.ts';
import { nextClause, ownStartOfClause } from './clauses.ts';
import { insertInside, insertOutside } from './insert.ts';
import { refuseLostNames, sharedHead } from './list.ts';
import { lastWord, lookUp } from './lookup.ts';
import { explainMiss } from './miss.ts';
import { listsOnlySome } from './parameters.ts';
import { removeDeclarations } from './remove.ts';
import { replaceDeclaration } from './replace.ts';
import { withComments } from './spacing.ts';

export interface SymbolMatch extends Match {
  readonly declaration: Declaration;
}

/** The declarations that a name or path means, each labelled with its full path. */
export function findSymbols(
  source: Source,
  name: string,
  scope: Span = { from: 0, to: source.text.length },
): SymbolMatch[] {
  const found = lookUp(source, name, scope);
  // Members of different blocks for one type have the same path, and only their blocks tell them apart.
  const blocks = new Set(found.map(({ parent }) => parent?.extends && signatureOf(source, parent)));
  return found.map((declaration) => {
    const { from, to, parent } = declaration;
    const byBlock = parent?.extends && blocks.size > 1;
    const label = byBlock
      ? `${blockName(source, parent)}.${declaration.name}`
      : spellPath(source, declaration);
    return { from, to, label, declaration };
  });
}

/** A block's name, with its type arguments if it has some. */
function blockName(source: Source, block: Declaration): string {
  const signature = signatureOf(source, block);
  return withoutTypeArguments(signature) === block.name ? signature : block.name;
}

function refuseDoubt(source: Source, declaration: Declaration): Refusal | undefined {
  if (!declaration.doubt) return undefined;
  return new Refusal('changes-meaning', doubtOf(source, declaration), {
    forcible: true,
    advice: say`Use ${field('oldText')}.`,
  });
}

/** A declaration that its statement goes on from, as in `typedef struct a { … } b;`, cannot leave or get a neighbour. */
function refusePart(
  { text, lines }: Source,
  { name, from, to, statement }: Declaration,
  step: Step,
): Refusal | undefined {
  const parts = deletes(step) || step.at === 'before' || step.at === 'after';
  const rest = text.slice(to, lines.end(lines.numberAt(to)));
  if (!parts || statement || lines.numberAt(from) === lines.numberAt(to) || text[to - 1] === ';')
    return undefined;
  if (!/^ +[\w*]/.test(rest) || step.newText?.startsWith(' ')) return undefined;
  return new Refusal(
    'changes-meaning',
    `${name} is part of a statement that goes on with "${clip(rest.trim(), 40)}".`,
    {
      forcible: true,
      advice: say`Name the whole statement, or use ${field('oldText')}.`,
    },
  );
}

function doubtOf(source: Source, declaration: Declaration): string {
  const lines = lineRange(source.lines.covering(declaration));
  return `The parser gives ${declaration.name} ${lines}, but that is not certain: ${declaration.doubt}.`;
}

/** What a reader should know of the text that a symbol's span leaves out, or may have got wrong. */
function readingNotes(source: Source, { declaration }: SymbolMatch): Message[] {
  const { from } = declaration.statement ?? declaration;
  const start = docStart(source, from);
  const doc =
    start < from ? source.lines.covering(withoutBlanks(source.text, { from: start, to: from })) : undefined;
  return [
    ...(doc ? [`Its doc comment is in ${lineRange(doc)}.`] : []),
    ...(declaration.doubt ? [doubtOf(source, declaration)] : []),
  ];
}

function deletes({ delete: asked, at, newText }: Step): boolean {
  return asked === true || (!at && isBlank(newText ?? ''));
}

function change(source: Source, picks: readonly Selection<SymbolMatch>[]): (Plan | Refusal)[] {
  const removals = removeDeclarations(
    source,
    picks.filter(({ step }) => deletes(step)).map(({ match }) => match.declaration),
  );
  const lastInside = new Map<number, Selection<SymbolMatch>>();
  for (const pick of picks)
    if (pick.step.at === 'start' || pick.step.at === 'end') lastInside.set(pick.match.from, pick);

  const planOf = (pick: Selection<SymbolMatch>): Plan | Refusal => {
    const { step, match } = pick;
    const { declaration } = match;
    const doubt = step.force
      ? undefined
      : (refuseDoubt(source, declaration) ?? refusePart(source, declaration, step));
    if (doubt) return doubt;
    if (deletes(step))
      return refuseLostNames(source, declaration, '') ?? { changes: removals.get(declaration)! };
    if (!step.at) return replaceDeclaration(source, declaration, step.newText!);
    if (!step.newText) return { changes: [] };
    return step.at === 'before' || step.at === 'after'
      ? insertOutside(source, declaration, step)
      : insertInside(source, declaration, step, lastInside.get(match.from) === pick);
  };
  return picks.map((pick) => withOverloadNote(source, pick, planOf(pick)));
}

function withOverloadNote(
  source: Source,
  { step, match }: Selection<SymbolMatch>,
  plan: Plan | Refusal,
): Plan | Refusal {
  const { declaration } = match;
  if (plan instanceof Refusal || !listsOnlySome(source, declaration, step.symbol!)) return plan;
  const note = `Nothing has just the parameters of ${clip(step.symbol!)}, so the edit took ${clip(signatureOf(source, declaration))}.`;
  return { ...plan, notes: [...(plan.notes ?? []), note] };
}

/** Whether a member of `const ( … )` goes beside another, in a group of the same kind. */
function staysInGroup(source: Source, member: Declaration, { symbol, at, from }: Step): boolean {
  if (member.statement || symbol === undefined || from?.path !== undefined) return false;
  const places = at === 'before' || at === 'after' ? findSymbols(source, symbol) : [];
  const isAlike = ({ declaration }: SymbolMatch): boolean =>
    !declaration.statement && sharedHead(source, declaration) === sharedHead(source, member);
  return places.length > 0 && places.every(isAlike);
}

/** A clause that is moved by itself leaves behind what one that is deleted does. */
function movedStart(source: Source, clause: Declaration, { move, from }: Step): number | undefined {
  const heir = move && !from?.all ? nextClause(source, clause) : undefined;
  return heir && ownStartOfClause(source, clause, heir);
}

/** With its indent, so that the place it goes to can tell how deep its later lines are. */
function carry(source: Source, { declaration }: SymbolMatch, destination: Step): Span | Refusal {
  const { name, from, to } = declaration;
  const doubt = refuseDoubt(source, declaration);
  if (doubt) return doubt.with({ forcible: false });
  const shared = sharedHead(source, declaration).trim();
  if (shared && !staysInGroup(source, declaration, destination)) {
    return new Refusal(
      'ambiguous',
      `${name} shares "${clip(shared, 60)}" with other names, and is no whole declaration without it.`,
      {
        advice: say`Send it as ${field('newText')}, or name its exact text in ${field('from')} with ${field('oldText')}.`,
      },
    );
  }
  const start = movedStart(source, declaration, destination) ?? docStart(source, from);
  const lineStart = source.lines.start(source.lines.numberAt(start));
  const whole = withComments(source, declaration);
  // On lines of its own, a member takes its comma along.
  if (coversLines(source, whole)) return { from: lineStart, to: whole.to };
  const startsLine = isBlank(source.text.slice(lineStart, start));
  return { from: startsLine ? lineStart : start, to: trailingCommentEnd(source, to) };
}

export const symbolTarget: TargetKind<SymbolMatch> = {
  actions: ['newText', 'at', 'delete'],
  find: (source, step, { scope }) => findSymbols(source, step.symbol!, scope),
  explain: (source, step, { scope }) => explainMiss(source, step.symbol!, scope),
  change,
  carry,
  readingNotes,
  requires: (step) => [lastWord(step.symbol!.replace(/(?<=.)\(.*\)$/s, ''))],
};
