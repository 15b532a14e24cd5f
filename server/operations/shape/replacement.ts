// New text must take exactly the place of the expression or the statements that it replaces.
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { keywordsOf } from '../../syntax/keywords.ts';
import {
  endsStatement,
  expressionAt,
  isList,
  itemOf,
  runOf,
  startsStatement,
} from '../../syntax/shape/places.ts';
import { sameSpan, type CodeNode, type CodeTree } from '../../syntax/shape/tree.ts';
import type { Span } from '../../text/lines.ts';
import type { Piece, Plan } from '../target.ts';
import { stateOfCapture } from './capture.ts';
import { lineOf, quoted, type Comparison } from './comparison.ts';
import {
  isFused,
  isGrouped,
  isMisplaced,
  placeOf,
  withItsParentheses,
  withParentheses,
  withSemicolon,
  type Rewrite,
} from './parentheses.ts';
import type { Fault, PlannedEdit } from './rule.ts';

type Finding = Pick<Fault, 'problem' | 'advice' | 'repair'>;

/** The expression or statements that a match is, or else is a part of, and the same in the result. */
interface Subject {
  readonly was: Span;
  readonly is: Span;
  readonly piece: Piece;
  /** It is more than the match. */
  readonly widened: boolean;
}

export function checkReplacement(trees: Comparison, edit: PlannedEdit): Fault | undefined {
  const [change, other] = edit.changes;
  if (other || change!.from === change!.to) return undefined;
  const whole: Piece = { role: 'replacement', from: 0, to: change!.insert.length, origin: edit.match };
  const start = trees.end(change!.to) - change!.insert.length;
  const finding = new ReplacementCheck(trees, {
    change: change!,
    pieces: edit.pieces ?? [whole],
    start,
  }).run();
  if (!finding) return undefined;
  const problem = `${lineOf(trees.old, edit.match)}: ${finding.problem as string}`;
  const near = trees.now.around({ from: start, to: start + change!.insert.length });
  const isBroken = (near.closest(({ isInBlock }) => isInBlock) ?? near).isBroken;
  return { ...finding, edit, problem, leftToGuard: trees.isGuarded || isBroken };
}

class ReplacementCheck {
  private readonly old: CodeTree;
  private readonly now: CodeTree;

  constructor(
    private readonly trees: Comparison,
    private readonly rewrite: Rewrite,
  ) {
    this.old = trees.old;
    this.now = trees.now;
  }

  run(): Finding | undefined {
    const { pieces } = this.rewrite;
    const fused = pieces.filter(
      (piece) =>
        isFused(this.now, placeOf(this.rewrite, piece).from) &&
        expressionAt(this.old, this.old.code(piece.origin)),
    );
    if (fused.length > 0) {
      return {
        problem: 'the first mark of a value would join the mark before it.',
        repair: withParentheses(this.trees, this.rewrite, fused),
      };
    }
    const miscalled = pieces.find((piece) => piece.grouped && !isGrouped(this.now, this.codeOf(piece)));
    if (miscalled)
      return { problem: 'parentheses do not keep the new text whole.', repair: this.leadingSemicolon() };
    const finding = this.checkCaptures(pieces.filter(({ role, grouped }) => role === 'capture' && !grouped));
    if (finding) return finding;
    // The match's own replacement is the last piece. Those before it replace matches inside its captures.
    const subjects = pieces.flatMap((piece) =>
      piece.role === 'replacement' ? (this.subjectOf(piece, piece === pieces.at(-1)) ?? []) : [],
    );
    const loose = subjects.filter((subject) => this.isLoose(subject));
    if (loose.length > 0) return this.looseValues(loose);
    for (const subject of subjects) {
      const fault = this.checkOperands(subject) ?? this.checkStatement(subject);
      if (fault) return fault;
    }
    return undefined;
  }

  /** A statement that opens with a bracket would call or index the end of the one above. */
  private leadingSemicolon(): Plan | undefined {
    const { change } = this.rewrite;
    const applies = change.insert.startsWith('(') && startsStatement(this.old, change.from);
    return applies ? withSemicolon(this.rewrite, 0) : undefined;
  }

  private codeOf(piece: Piece): Span {
    return this.now.code(placeOf(this.rewrite, piece));
  }

  private checkCaptures(captures: readonly Piece[]): Finding | undefined {
    const states = captures.map((piece) => {
      const was = this.old.code(piece.origin);
      const is = this.codeOf(piece);
      return was.from < was.to && is.from < is.to ? stateOfCapture(this.trees, was, is) : 'whole';
    });
    const split = captures.filter((_, i) => states[i] === 'split');
    const [first = captures[states.indexOf('scattered')]] = split;
    if (!first) return undefined;
    return {
      problem: `the capture ${quoted(this.old, first.origin)} would not stay whole where the new text puts it.`,
      advice: 'Put brackets around its …, or leave this match out.',
      repair: split.length > 0 ? withParentheses(this.trees, this.rewrite, split) : undefined,
    };
  }

  private subjectOf(piece: Piece, isOutermost: boolean): Subject | undefined {
    const { old, now, trees } = this;
    const origin = old.code(piece.origin);
    const place = placeOf(this.rewrite, piece);
    const code = piece.grouped ? withItsParentheses(now, now.code(place)) : now.code(place);
    const was = this.unitAround(origin, code);
    if (!was || (code.from === code.to && sameSpan(was, origin))) return this.emptied(piece, origin, place);
    if (sameSpan(was, origin)) return { was, is: code, piece, widened: false };
    if (!isOutermost || trees.touching(was).length > 1) return undefined;
    const from = was.from < origin.from ? trees.start(was.from) : place.from;
    const to = was.to > origin.to ? trees.end(was.to) : place.to;
    return { was, is: now.code({ from, to }), piece, widened: true };
  }

  /** A match that became a comment or nothing matters only where something must stand. */
  private emptied(piece: Piece, was: Span, { from }: Span): Subject | undefined {
    const wrappers = this.old.exactly(was)?.wrappers;
    if (!wrappers || wrappers.some(({ isInBlock }) => isInBlock)) return undefined;
    const holder = wrappers.at(-1)!.parent;
    const isNeeded = holder?.isOperation === true || wrappers.some(({ isStatement }) => isStatement);
    return isNeeded ? { was, is: { from, to: from }, piece, widened: false } : undefined;
  }

  /** The smallest expression, statement or run of statements that holds a span. */
  private unitAround(origin: Span, code: Span): Span | undefined {
    const { old } = this;
    const around = old.around(origin);
    const holder = sameSpan(around, origin) ? around.holder : around;
    if (holder && old.facts.markup.has(holder.type)) return undefined;
    if (expressionAt(old, origin) && !this.isRenamedCallee(origin, code)) return origin;
    const run = around.isBlock ? runOf(old, origin) : undefined;
    if (run?.first.isNamed && run.last.isNamed) return { from: run.first.from, to: run.last.to };
    const unit = around.closest((node) => node.isStatement || (node.isExpression && !sameSpan(node, origin)));
    return unit && { from: unit.from, to: unit.to };
  }

  /** `load` to `await load`, in `load(x)`, is meant for the call. `load` to `a || b` is not. */
  private isRenamedCallee(origin: Span, code: Span): boolean {
    const { old, now } = this;
    if (old.source.text[origin.to] !== '(' || old.reader.previousCode(origin.to)?.kind !== 'word')
      return false;
    const around = now.around(code);
    return !(around.isOperation && around.childAt(around.from)?.isNamed);
  }

  /** Whether the neighbours of a new value take a part of it. */
  private isLoose({ was, is, piece, widened }: Subject): boolean {
    const { old, now } = this;
    const value = expressionAt(old, was);
    if (!value || is.from === is.to || (piece.grouped && !widened)) return false;
    const node = now.exactly(is);
    if (sameSpan(value, was) && value.wrappers.some(({ isStatement }) => isStatement)) return false;
    if (node) return (isMisplaced(now, node) && !isMisplaced(old, value)) || this.leavesItsLine(was, is);
    const run = runOf(now, is);
    if (!run) return true;
    if (expressionAt(now, is)) return false;
    if (run.isWhole && !run.parent.isBlock) return run.parent.isOperation && !itemOf(old, was);
    if (widened && this.continuesChain(value, run.parent)) return false;
    return !this.addsSiblings(value, is);
  }

  /** A comment's line break after `return` ends the statement. */
  private leavesItsLine(was: Span, is: Span): boolean {
    return startsStatement(this.now, is.from) && !startsStatement(this.old, was.from);
  }

  /** `a && b`, as a part of `x && a && b`, may become `c && d`. */
  private continuesChain(was: CodeNode, is: CodeNode): boolean {
    const { operator } = is;
    return operator !== undefined && operator === was.operator && this.old.facts.associative.has(operator);
  }

  /** The last value of a statement or an item may bring more after it: `f(); g()`, or `1, retries=3`. */
  private addsSiblings(value: CodeNode, is: Span): boolean {
    const { old, now } = this;
    const run = runOf(now, is)!;
    const { parent, first, last } = run;
    if (last.to !== is.to || last.from <= is.from) return false;
    const own = value.parent?.closest((node) => node.isStatement || itemOf(old, node) !== undefined);
    if (own?.to !== value.to || first.from !== this.trees.start(own.from)) return false;
    return parent.isBlock
      ? own.wrappers.some(({ isInBlock }) => isInBlock)
      : isList(now, run) && !last.isExpression;
  }

  private looseValues(loose: readonly Subject[]): Finding {
    const { was, is, widened } = loose[0]!;
    const pieces = loose.filter((subject) => !subject.widened).map(({ piece }) => piece);
    return {
      problem: `${quoted(this.now, is)} would not take the place of ${quoted(this.old, was)} as one value.`,
      advice: 'Put the code around it in the target too.',
      repair: widened
        ? this.widenedParentheses(loose[0]!)
        : withParentheses(this.trees, this.rewrite, pieces),
    };
  }

  /** The change grows to the whole expression, as it must for `.isEmpty()` to `.size() == 0` after a `!`. */
  private widenedParentheses({ was }: Subject): Plan {
    const { change } = this.rewrite;
    const { text } = this.old.source;
    const lead = text.slice(Math.min(was.from, change.from), change.from);
    const insert = lead + change.insert + text.slice(change.to, Math.max(was.to, change.to));
    const grown = { from: change.from - lead.length, to: Math.max(was.to, change.to), insert };
    const piece: Piece = { role: 'replacement', from: 0, to: insert.length, origin: was };
    return withParentheses(
      this.trees,
      { change: grown, pieces: [piece], start: this.rewrite.start - lead.length },
      [piece],
    );
  }

  /** The operands beside a replaced operator stay whole: `a * b + c` cannot have its `+` made `**`. */
  private checkOperands({ was, piece, widened }: Subject): Finding | undefined {
    const { old, now, trees } = this;
    const unit = widened ? old.exactly(was) : undefined;
    if (!unit?.isExpression) return undefined;
    const { origin } = piece;
    const split = unit.children.find(
      (child) =>
        child.isOperation &&
        (child.to <= origin.from || child.from >= origin.to) &&
        !now.exactly(trees.span(child)),
    );
    if (!split || this.continuesChain(split, now.around(trees.span(split)))) return undefined;
    return {
      problem: `${quoted(old, split)}, which is outside the match, would no longer be one operand.`,
      advice: 'Put it in the target too.',
    };
  }

  private checkStatement(subject: Subject): Finding | undefined {
    const { old, now } = this;
    const { was, is } = subject;
    const wrappers = old.exactly(was)?.wrappers ?? [];
    const isBody =
      wrappers.some(({ isStatement }) => isStatement) && !wrappers.some(({ isInBlock }) => isInBlock);
    const holder = wrappers.at(-1)?.parent;
    const isOnHeaderLine = old.source.language.indentMatters && this.leavesHeaderLine(wrappers, is);
    if (holder && ((isBody && !this.isOneBody(subject, holder)) || isOnHeaderLine)) {
      return {
        problem: `${quoted(old, was)} is all that ${quoted(old, { from: holder.from, to: was.from })} applies to, and the new text is not one statement.`,
        advice: 'Put the new statements in a block, or put the header in the target too.',
        repair: this.lostSemicolon(subject),
      };
    }
    if (is.from === is.to) return undefined;
    if (startsStatement(old, was.from) && !startsStatement(now, is.from) && !this.continuesOnPurpose(is)) {
      const startsValue =
        now.reader.at(is.from)!.kind !== 'word' && now.reader.previousCode(is.from)?.text !== ';';
      const at = is.from - this.rewrite.start;
      return {
        problem: 'the new text would continue the statement before it.',
        repair: startsValue && at >= 0 ? withSemicolon(this.rewrite, at) : this.lostSemicolon(subject),
      };
    }
    if (!endsStatement(old, was.to) || this.endsItsStatement(is)) return undefined;
    return {
      problem: 'the statement after the new text would continue it.',
      repair: this.lostSemicolon(subject),
    };
  }

  private isOneBody({ was, is }: Subject, holder: CodeNode): boolean {
    const { old, now } = this;
    if (is.from === is.to) return false;
    const node = now.exactly(is);
    if (node) return !node.isBlock || now.source.text[is.from] === '{';
    if (!outlineRulesOf(old.source)?.wrappers.has(holder.type)) return false;
    // An `export` or a decorator may get company, so long as it stays with the same declaration.
    const head = /^[^=({:]*/.exec(old.source.text.slice(was.from, was.to))![0];
    return now.source.text.startsWith(head, is.from) || runOf(now, is)?.parent.type === holder.type;
  }

  /** After `if a: b()`, a second line is outside the `if`. */
  private leavesHeaderLine(wrappers: readonly CodeNode[], is: Span): boolean {
    const isWholeBlock = wrappers.some(({ isBlock, parent }) => isBlock && parent);
    return isWholeBlock && is.from < is.to && !this.now.exactly(is) && !this.opensLine(is.from);
  }

  private opensLine(offset: number): boolean {
    const { lines, text } = this.now.source;
    return text.slice(lines.start(lines.numberAt(offset)), offset).trim() === '';
  }

  /** New text that opens with `else`, `.`, `}` or the like is written to join what is above. */
  private continuesOnPurpose({ from }: Span): boolean {
    const { reader, source } = this.now;
    const { kind, text } = reader.at(from)!;
    const { continues, closes, labels } = keywordsOf(source.language);
    if (kind === 'mark') return !/^(?:[-+*/<!~&]|\+\+|--)$/.test(text);
    return kind === 'close' || continues.has(text) || closes.has(text) || labels.has(text);
  }

  private endsItsStatement(is: Span): boolean {
    const { now } = this;
    const next = now.reader.nextCode(is.to);
    if (next?.text === ';' && now.around(next).parent?.children.length === 1) {
      // `if (a);` parses, and is never what was meant.
      if (!now.around(next).parent!.isInBlock) return false;
    }
    if (now.hasError && now.around(is).closest(({ isInBlock }) => isInBlock)?.hasError) return false;
    const last = now.reader.previousCode(is.to)!;
    const opens =
      last.kind === 'open' || last.text === ':' || keywordsOf(now.source.language).opens.has(last.text);
    // An attribute or a decorator is written to join what is below.
    return opens || endsStatement(now, is.to) || /^[@#[]/.test(this.lastLineOf(is));
  }

  private lastLineOf({ from, to }: Span): string {
    return this.now.source.text.slice(from, to).split('\n').at(-1)!.trimStart();
  }

  /** The match ended in a semicolon, and the new text does not. */
  private lostSemicolon({ piece }: Subject): Plan | undefined {
    const { old, now } = this;
    const end = this.codeOf(piece).to;
    const had = old.reader.previousCode(piece.origin.to)?.text === ';';
    const last = now.reader.previousCode(end);
    const isEnded = now.reader.nextCode(end)?.text === ';' || last?.kind === 'open';
    return had && !isEnded && end > this.rewrite.start
      ? withSemicolon(this.rewrite, end - this.rewrite.start)
      : undefined;
  }
}
