// New statements must start and end where the old ones did, and a body with no braces must stay one statement.
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { keywordsOf } from '../../syntax/keywords.ts';
import { endsStatement, runOf, startsStatement } from '../../syntax/shape/places.ts';
import type { CodeNode } from '../../syntax/shape/tree.ts';
import { opensLine } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import type { Plan } from '../target.ts';
import { quoted, type Comparison } from './comparison.ts';
import { placeOf, withSemicolon, type Rewrite } from './parentheses.ts';
import type { Finding } from './rule.ts';
import { losesBraces, type Subject } from './subject.ts';

export function checkStatement(trees: Comparison, rewrite: Rewrite, subject: Subject): Finding | undefined {
  const { old, now } = trees;
  const { was, is } = subject;
  const wrappers = old.exactly(was)?.wrappers ?? [];
  const isBody = isBareBody(trees, subject, wrappers);
  const holder = wrappers.at(-1)?.parent;
  const isOnHeaderLine = old.source.language.indentMatters && leavesHeaderLine(trees, wrappers, is);
  if (holder && ((isBody && !isOneBody(trees, subject, holder)) || isOnHeaderLine)) {
    return {
      problem: `${quoted(old, was)} is all that ${quoted(old, { from: holder.from, to: was.from })} applies to, and the new text is not one statement.`,
      advice: 'Put the new statements in a block, or put the header in the target too.',
      repair: lostSemicolon(trees, rewrite, subject),
    };
  }
  if (is.from === is.to) return undefined;
  if (startsStatement(old, was.from) && !startsStatement(now, is.from) && !continuesOnPurpose(trees, is)) {
    const startsValue =
      now.reader.at(is.from)!.kind !== 'word' && now.reader.previousCode(is.from)?.text !== ';';
    const at = is.from - rewrite.start;
    return {
      problem: 'the new text would continue the statement before it.',
      repair: startsValue && at >= 0 ? withSemicolon(rewrite, at) : lostSemicolon(trees, rewrite, subject),
    };
  }
  if (!endsStatement(old, was.to) || endsItsStatement(trees, is)) return undefined;
  return {
    problem: 'the statement after the new text would continue it.',
    repair: lostSemicolon(trees, rewrite, subject),
  };
}

/** Whether the old code was all that a header applies to, with no braces to hold the new. */
function isBareBody(trees: Comparison, { was, is }: Subject, wrappers: readonly CodeNode[]): boolean {
  const isOne = wrappers.some(({ isStatement }) => isStatement) || losesBraces(trees, was, is);
  return isOne && !wrappers.some(({ isInBlock }) => isInBlock);
}

function isOneBody(trees: Comparison, { was, is }: Subject, holder: CodeNode): boolean {
  const { old, now } = trees;
  if (is.from === is.to) return false;
  const node = now.exactly(is);
  if (node) return !node.isBlock || now.source.text[is.from] === '{';
  if (!outlineRulesOf(old.source)?.wrappers.has(holder.type)) return false;
  // An `export` or a decorator may get company, so long as it stays with the same declaration.
  const head = /^[^=({:]*/.exec(old.source.text.slice(was.from, was.to))![0];
  return now.source.text.startsWith(head, is.from) || runOf(now, is)?.parent.type === holder.type;
}

/** After `if a: b()`, a second line is outside the `if`. */
function leavesHeaderLine(trees: Comparison, wrappers: readonly CodeNode[], is: Span): boolean {
  const isWholeBlock = wrappers.some(({ isBlock, parent }) => isBlock && parent);
  return (
    isWholeBlock && is.from < is.to && !trees.now.exactly(is) && !opensLine(trees.now.source.text, is.from)
  );
}

/** New text that opens with `else`, `.`, `}` or the like is written to join what is above. */
function continuesOnPurpose(trees: Comparison, { from }: Span): boolean {
  const { reader, source } = trees.now;
  const { kind, text } = reader.at(from)!;
  const { continues, closes, labels } = keywordsOf(source.language);
  if (kind === 'mark') return !/^(?:[-+*/<!~&]|\+\+|--)$/.test(text);
  return kind === 'close' || continues.has(text) || closes.has(text) || labels.has(text);
}

function endsItsStatement(trees: Comparison, is: Span): boolean {
  const { now } = trees;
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
  return opens || endsStatement(now, is.to) || /^[@#[]/.test(lastLineOf(trees, is));
}

function lastLineOf(trees: Comparison, { from, to }: Span): string {
  return trees.now.source.text.slice(from, to).split('\n').at(-1)!.trimStart();
}

/** The match ended in a semicolon, and the new text does not. */
function lostSemicolon(trees: Comparison, rewrite: Rewrite, { piece }: Subject): Plan | undefined {
  const { old, now } = trees;
  const end = now.code(placeOf(rewrite, piece)).to;
  const had = old.reader.previousCode(piece.origin.to)?.text === ';';
  const last = now.reader.previousCode(end);
  const isEnded = now.reader.nextCode(end)?.text === ';' || last?.kind === 'open';
  return had && !isEnded && end > rewrite.start ? withSemicolon(rewrite, end - rewrite.start) : undefined;
}
