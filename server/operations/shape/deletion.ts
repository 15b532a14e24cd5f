// What a deletion must take along, or leave in its place, so that the code around it means the same.
import { docStart } from '../../syntax/code/comments.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { keywordsOf } from '../../syntax/keywords.ts';
import { Blocks } from '../../syntax/lexer/blocks.ts';
import {
  attributesStart,
  endsStatement,
  expressionAt,
  followsMember,
  itemOf,
  runOf,
  startsStatement,
  type Item,
} from '../../syntax/shape/places.ts';
import { sameSpan, type CodeNode, type CodeTree } from '../../syntax/shape/tree.ts';
import { insertion, ordered, replacement, type Change } from '../../text/changes.ts';
import { blanksAfter, blanksBefore, opensLine } from '../../text/indent.ts';
import { contains, type Span } from '../../text/lines.ts';
import { DOC_MARK } from '../code/heads.ts';
import { coversLines, remove } from '../indent/placement.ts';
import { lineOf, quoted, type Comparison } from './comparison.ts';
import type { Fault, PlannedEdit } from './rule.ts';

/** What the deletion has to be, and the note that says why. */
interface Wanted {
  readonly changes: readonly Change[];
  readonly note: string;
}

export function checkDeletion(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const { old } = trees;
  const span = old.code(edit.match);
  const fault = (problem: string, advice?: string): Fault => ({
    edit,
    problem: `${lineOf(old, span)}: ${problem}`,
    advice,
    leftToGuard: trees.isGuarded,
  });
  const node = old.exactly(span);
  const holder = node?.holder;
  if (holder && old.facts.markup.has(holder.type)) return undefined;
  const block = blockOf(old, span, node);
  const item = itemOf(old, span);
  const isBody = !block && !item && node !== undefined && isOnlyBody(old, node);
  const wanted = wantedChanges(trees, edit, { span, block, item, isBody });
  if (wanted && !wanted.changes.every((change) => isMade(edit, change))) {
    const repair = { changes: ordered(wanted.changes), notes: [wanted.note] };
    return { ...fault(`deleting ${quoted(old, span)} leaves a hole.`), repair };
  }
  const head = holder && quoted(old, { from: holder.from, to: span.from });
  if (isBody && !wanted)
    return fault(
      `${quoted(old, span)} is all that follows ${head!}, which would then apply to the next statement.`,
      'Delete the whole statement, or replace the match with an empty body.',
    );
  const user = block || item || isBody ? undefined : userOf(old, span);
  if (user)
    return fault(
      `${quoted(old, span)} is ${user.isOperation ? 'an operand' : 'a part'} of ${quoted(old, user)}.`,
      'Put the code around it in the pattern too, or replace the match with a value.',
    );
  return checkNeighbours(trees, edit, span, fault);
}

/** The code that may parse without a value, and then means something else: `for f() {`, `{a: f()}`, `f() { 1 }`. */
function userOf(tree: CodeTree, span: Span): CodeNode | undefined {
  const { facts, reader } = tree;
  const node = tree.around(span);
  if (expressionAt(tree, span)) {
    const holder = sameSpan(node, span) ? node.holder : node;
    // A bare name may be an optional part, as the type of `except Error:` is.
    return holder?.isExpression || !facts.kinds.identifier.has(node.type) ? holder : undefined;
  }
  if (isHeadOfChain(tree, span) || isBehindModifiers(tree, node, span)) return node;
  const isCall = reader.at(span.from)!.kind === 'word' && reader.previousCode(span.to)!.text === ')';
  const isLink = followsMember(tree, reader.nextCode(span.to)?.to ?? span.to);
  return isCall && !isLink && facts.kinds.call.has(node.type) && node.isExpression ? node : undefined;
}

/** Without its `if`, an `else` may join the statement above. */
function isHeadOfChain(tree: CodeTree, span: Span): boolean {
  const next = tree.reader.nextCode(span.to);
  return !!next && isClause(tree, next) && startsStatement(tree, span.from) && tree.around(span).to > next.to;
}

/** Without `f() {}`, the `static` before it would go to the next member. */
function isBehindModifiers({ facts, source }: CodeTree, node: CodeNode, span: Span): boolean {
  const isTail = facts.kinds.function.has(node.type) && node.from < span.from && node.to === span.to;
  return isTail && !source.text.slice(node.from, span.from).includes('(');
}

/** The block of which a span is whole statements. */
function blockOf(tree: CodeTree, span: Span, node: CodeNode | undefined): CodeNode | undefined {
  const run = runOf(tree, span);
  const own = node?.wrappers.find(({ isInBlock }) => isInBlock)?.parent;
  return own ?? (run?.isWhole && run.parent.isBlock && run.first.isNamed ? run.parent : undefined);
}

/** The statement after `if (a)`, `else`, a label or `export`. The `a = 1` of `for (a = 1; ; )` is none. */
function isOnlyBody(tree: CodeTree, node: CodeNode): boolean {
  const { holder, wrappers } = node;
  if (!holder || holder.from === node.from || !wrappers.some(({ isStatement }) => isStatement)) return false;
  const end = semicolonAfter(tree, node.to) ?? node.to;
  return holder.to === node.to || tree.reader.nextCode(end)?.kind === 'word';
}

/** The `;;` that ends a shell's case is none. */
export function semicolonAfter({ source: { text }, reader }: CodeTree, offset: number): number | undefined {
  const at = blanksAfter(text, offset);
  return text[at] === ';' && reader.at(at)!.text === ';' ? at + 1 : undefined;
}

function isMade({ changes }: PlannedEdit, wanted: Change): boolean {
  return changes.some((change) => contains(change, wanted) && change.insert === wanted.insert);
}

function wantedChanges(
  trees: Comparison,
  { match }: PlannedEdit,
  { span, block, item, isBody }: { span: Span; block?: CodeNode; item?: Item; isBody: boolean },
): Wanted | undefined {
  const { old } = trees;
  const { source, facts } = old;
  if (item && (item.before ?? item.after)) return withComma(trees, span, item);
  const whole = { from: match.from, to: Math.max(match.to, semicolonAfter(old, span.to) ?? 0) };
  if (isBody) {
    // On a line of its own, `{}` would hide that the header now does nothing.
    const wrapped = outlineRulesOf(source)?.wrappers.has(old.exactly(span)!.holder!.type);
    if (!facts.emptyBody || wrapped || opensLine(old.source.text, span.from)) return undefined;
    return { changes: [replacement(whole, facts.emptyBody)], note: emptied(facts.emptyBody) };
  }
  if (!block) return undefined;
  if (facts.emptyBlock && isFirstOfEmptied(trees, block, span)) {
    const replaced = isClosedOnItsLine(old, whole.to) ? span : whole;
    return { changes: [replacement(replaced, facts.emptyBlock)], note: emptied(facts.emptyBlock) };
  }
  const from = headStart(old, span);
  if (from < match.from)
    return {
      changes: [withSpace(old, { ...whole, from })],
      note: 'Deleted its doc comment or attributes too.',
    };
  if (whole.to === match.to) return undefined;
  return { changes: [withSpace(old, whole)], note: "Deleted the statement's semicolon too." };
}

/** What would else pass to the next statement. A plain comment may be about that one too, and stays. */
function headStart(tree: CodeTree, { from }: Span): number {
  const start = attributesStart(tree, from);
  const doc =
    opensLine(tree.source.text, start) && tree.reader.previous(start)?.kind === 'comment'
      ? docStart(tree.source, start)
      : start;
  return DOC_MARK.test(tree.source.text.slice(doc, start)) ? doc : start;
}

/** In `then a; fi`, the semicolon must stay. */
function isClosedOnItsLine(tree: CodeTree, offset: number): boolean {
  const next = tree.reader.nextCode(offset);
  return (
    !!next &&
    !opensLine(tree.source.text, next.from) &&
    (next.kind === 'close' || !!new Blocks(tree.reader).role(next))
  );
}

function emptied(filler: string): string {
  return `Left ${filler} where the deleted code was a whole body.`;
}

/** Whether a span is the first of the statements between a block's keywords, all of which are deleted. */
function isFirstOfEmptied(trees: Comparison, block: CodeNode, span: Span): boolean {
  if (!block.parent) return false;
  const children = block.children.filter(({ type }) => type !== ';');
  const first = children.findIndex(({ from }) => from === span.from);
  if (first < 0 || children[first - 1]?.isNamed) return false;
  const rest = children.slice(first).filter((child) => !contains(span, child));
  const end = rest.findIndex((child) => !child.isNamed || !child.isStatement || !trees.isDeleted(child));
  return end < 0 || !rest[end]!.isNamed || isClause(trees.old, rest[end]!);
}

function isClause({ source, reader }: CodeTree, { from }: Span): boolean {
  return keywordsOf(source.language).continues.has(reader.at(from)!.text);
}

/** Removes a span with its lines, or else with the blanks on one side. */
export function withSpace({ source }: CodeTree, span: Span): Change {
  if (coversLines(source, span)) return remove(source, span);
  const to = blanksAfter(source.text, span.to);
  const isLast = /^[\n)\]]?$/.test(source.text[to] ?? '');
  return replacement(
    isLast ? { from: blanksBefore(source.text, span.from), to: span.to } : { from: span.from, to },
  );
}

/** `(a, b)` less `a` is `(b,)`. The deletion right before `b` writes the comma. */
function commaOfSingle(trees: Comparison, span: Span, list: CodeNode): Change[] {
  const { old } = trees;
  if (!old.facts.tuples.has(list.type)) return [];
  const items = list.children.filter(({ isNamed }) => isNamed);
  const last = items.at(-1)!;
  const isLeftAlone = items.every((each) => (each === last) !== trees.isDeleted(each));
  const writes = isLeftAlone && items.at(-2)?.to === span.to && old.reader.nextCode(last.to)?.text !== ',';
  return writes ? [insertion(last.to, ',')] : [];
}

/** An item takes the comma after it. The last takes the comma after the last item that stays. */
function withComma(trees: Comparison, span: Span, { list, after }: Item): Wanted {
  const { old } = trees;
  const { text } = old.source;
  const note = "Deleted the item's comma too.";
  if (after) {
    const adjoins = blanksAfter(text, span.to) === after.from;
    const changes = adjoins
      ? [withSpace(old, { from: span.from, to: after.to })]
      : [remove(old.source, span), withSpace(old, after)];
    return { changes: ordered([...changes, ...commaOfSingle(trees, span, list)]), note };
  }
  const items = list.children.filter(({ isNamed, to }) => isNamed && to <= span.from);
  const staying = items.filter((each) => !trees.isDeleted(each));
  const comma = old.reader.nextCode(staying.at(-1)?.to ?? span.from);
  const own = remove(old.source, span);
  if (staying.length === 0 || comma?.text !== ',') return { changes: [own], note };
  // `(a, b)` less `b` is `(a,)`.
  const from = staying.length === 1 && old.facts.tuples.has(list.type) ? comma.to : comma.from;
  // A closer on the item's own line moves up to the item before: some languages allow no line break there.
  const next = old.reader.next(comma.to)!;
  const end = coversLines(old.source, span) ? blanksAfter(text, comma.to) : next.from;
  const to = next.kind === 'comment' ? comma.to : end;
  return { changes: [replacement({ from, to }), own].filter((change) => change.from < change.to), note };
}

/** The statements on the two sides of the hole must still end and start where they did. */
function checkNeighbours(
  trees: Comparison,
  edit: PlannedEdit,
  span: Span,
  fault: (problem: string, advice?: string) => Fault,
): Fault | undefined {
  const { old, now } = trees;
  const hole = trees.start(span.from);
  const next = now.reader.nextCode(hole);
  const previous = now.code({ from: 0, to: hole }).to;
  const nextWas = next && trees.origin(next.from);
  const previousWas = previous > 0 ? trees.origin(previous - 1) : undefined;
  const joinsNext =
    nextWas !== undefined && startsStatement(old, nextWas) && !startsStatement(now, next!.from);
  const joinsPrevious =
    previousWas !== undefined && endsStatement(old, previousWas + 1) && !endsStatement(now, previous);
  const spot = now.around({ from: Math.max(0, previous - 1), to: next?.to ?? previous });
  if (
    now.hasError &&
    !old.around({ from: previousWas ?? span.from, to: (nextWas ?? span.to) + 1 }).isBroken &&
    spot.isBroken
  )
    return fault(
      `the code would not parse without ${quoted(old, span)}.`,
      'Put more of its statement in the target.',
    );
  // A deleted prefix, as in `if (a) b()`, leaves its statement a new start, which is no fault.
  if (!joinsNext && !joinsPrevious) return undefined;
  const joined = fault(
    `without ${quoted(old, span)}, the code before it and the code after it would read as one statement.`,
    'Put more of its statement in the target.',
  );
  const needsSemicolon = joinsNext && joinsPrevious && next!.kind !== 'word';
  if (!needsSemicolon) return joined;
  const changes = ordered([...edit.changes, insertion(nextWas, ';')]);
  return { ...joined, repair: { changes, notes: ['Added a semicolon, to keep two statements apart.'] } };
}
