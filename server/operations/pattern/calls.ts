// Tells a call from a member's call and from a declaration. The tree is asked only when the tokens leave doubt.
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import { memberMarks } from '../../syntax/keywords.ts';
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Lexeme } from '../../syntax/lexer/reader.ts';
import { lexerRulesOf } from '../../syntax/lexer/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { lastLine, type Span } from '../../text/lines.ts';

/** Marks that may end a type or a modifier, and so come before a declared name. */
const ENDS_TYPE = /^(?:[*&>\])~?]|&&|>>|::)$/;
const BOUNDARY = /^[{};,:]$/;
/** The marks, beside the lexicon's words, that show a `{` to hold a type's members or else statements. */
const TYPE_MARK = /[:<&|]\s*$/;
const CODE_MARK = /\)|=>|->/;
const HEADER_WIDTH = 300;

type Verdict = 'call' | 'declaration' | 'unsure';

/** A name with brackets after it, and the tokens on each side of the two. */
interface CallSite {
  readonly name: Span;
  readonly list: Span;
  readonly before: Lexeme | undefined;
  readonly after: Lexeme | undefined;
}

export function isMember({ reader, lexicon }: Blocks, name: Span): boolean {
  const before = reader.previousCode(name.from);
  if (!before || !memberMarks(lexicon).includes(before.text)) return false;
  // In prose, a full stop and a space end a sentence.
  return !lexicon.byLines || before.to === name.from;
}

/** `list` is the brackets after the name. */
export function isDeclaration(source: Source, blocks: Blocks, name: Span, list: Span): boolean {
  const { declaredAfter } = lexerRulesOf(source.language);
  declaredAfter.lastIndex = name.from;
  if (declaredAfter.test(source.text)) return true;
  const before = blocks.reader.previousCode(name.from);
  const after = blocks.next(list.to);
  const site = { name, list, before, after };
  let verdict = blocks.lexicon.calls!.bare ? byTokens(blocks, site) : asVariant(blocks, site);
  if (verdict === 'unsure') verdict = byTree(source, list);
  if (verdict === 'unsure') return after?.text === '{' || before?.kind === 'word';
  return verdict === 'declaration';
}

/** Where every function has a keyword, only an enum's variant looks like a call: `enum A { B(u8) }`. */
function asVariant(blocks: Blocks, { list, before }: CallSite): Verdict {
  if (!/^[{,\]]$/.test(before?.text ?? '')) return 'call';
  const { typeHeader } = lexerRulesOf(blocks.reader.language);
  return typeHeader.test(headerOf(blocks, list) ?? '') ? 'unsure' : 'call';
}

/** For a language that declares some functions with no keyword. */
function byTokens(blocks: Blocks, site: CallSite): Verdict {
  const verdict = byTokenBefore(blocks, site);
  if (verdict !== 'may-start-statement') return verdict;
  const following = site.after?.text;
  return following === '{' || following === ':' ? byBody(blocks, site) : byHeader(blocks, site.list);
}

function byTokenBefore(blocks: Blocks, { name, before }: CallSite): Verdict | 'may-start-statement' {
  if (!before) return 'may-start-statement';
  const { kind, text, from } = before;
  if (kind === 'word') return byWordBefore(blocks, name, before);
  if (ENDS_TYPE.test(text)) {
    // `T&& f()` and a generator's `*f()` declare, and `a && f()` calls.
    const isAnd = text === '&&' && blocks.reader.text[from - 1] === ' ';
    const mayDeclare = blocks.lexicon.calls!.bare === 'typed' ? !isAnd : text === '*';
    return mayDeclare ? 'unsure' : 'may-start-statement';
  }
  const inExpression = (kind === 'mark' || kind === 'open' || kind === 'head') && !BOUNDARY.test(text);
  return inExpression ? 'call' : 'may-start-statement';
}

/** `return f()` calls, and `int f()` declares, except in a directive such as `#if f()`. */
function byWordBefore(
  { reader, lexicon }: Blocks,
  name: Span,
  word: Lexeme,
): Verdict | 'may-start-statement' {
  const { bare, after, alsoTypes } = lexicon.calls!;
  const isIn = (list = ''): boolean => list.split(' ').includes(word.text);
  const sameLine = !reader.text.slice(word.to, name.from).includes('\n');
  if (isIn(after) && (sameLine || !isIn(alsoTypes))) return 'call';
  if (sameLine) return /^[ \t]*#/.test(lineBefore(reader.text, name.from)) ? 'call' : 'declaration';
  return bare === 'typed' ? 'unsure' : 'may-start-statement';
}

/** A `{` or `:` follows: a method's body or return type, or else the rest of `a ? f() : b`. */
function byBody({ reader: { text }, lexicon }: Blocks, { name, list, before, after }: CallSite): Verdict {
  if (lexicon.calls!.bare !== 'methods') return 'unsure';
  if (before?.text === '?') return 'call';
  const startsMember =
    !before ||
    /^[{};,]$/.test(before.text) ||
    (before.kind !== 'mark' && text.slice(before.to, name.from).includes('\n'));
  return startsMember && !text.slice(list.to, after!.from).includes('\n') ? 'declaration' : 'unsure';
}

/** With no body, `f();` is a signature only between the braces of a type. */
function byHeader(blocks: Blocks, list: Span): Verdict {
  const header = headerOf(blocks, list);
  if (header === undefined) return 'call';
  const { typeHeader, codeHeader } = lexerRulesOf(blocks.reader.language);
  const holdsCode = CODE_MARK.test(header) || codeHeader.test(header);
  return holdsCode && !TYPE_MARK.test(header) && !typeHeader.test(header) ? 'call' : 'unsure';
}

/** The line that opens the braces around a place, if braces are the nearest thing around it. */
function headerOf({ reader, brackets }: Blocks, list: Span): string | undefined {
  const opener = brackets.opener(list.from);
  if (opener === undefined || reader.text[opener] !== '{') return undefined;
  return lineBefore(reader.text, reader.previousCode(opener)?.to ?? 0);
}

function lineBefore(text: string, offset: number): string {
  const near = text.slice(Math.max(0, offset - HEADER_WIDTH), offset);
  return lastLine(near);
}

function byTree(source: Source, list: Span): Verdict {
  const holder = source.tree?.rootNode.descendantForIndex(list.from, list.from + 1)?.parent;
  const rules = holder && outlineRulesOf(source);
  if (!rules || holder.isError || holder.parent?.isError) return 'unsure';
  const declares =
    rules.parameterLists.has(holder.type) || rules.declaresWithArguments.has(holder.parent?.type ?? '');
  return declares ? 'declaration' : 'call';
}
