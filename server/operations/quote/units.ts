// Code as the tokens tier compares it: the tokens that count, each with the trivia before it.
import type { Dialect } from '../../syntax/dialect.ts';
import type { Language } from '../../syntax/language.ts';
import { tokenize, type Token } from '../../syntax/tokens.ts';
import { opensLine, withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { fold } from './typography.ts';

/** What stands between two units. */
interface Trivia {
  /** Its commas and semicolons. */
  marks: string;
  /** Where those end, or else where it starts. */
  marksEnd: number;
  comments: Token[];
  breaks: number;
  spaced: boolean;
}

export interface Unit extends Span, Readonly<Trivia> {
  readonly kind: Token['kind'];
  /** Equal for tokens that mean the same. Empty for the unit that stands for the end of the text. */
  readonly key: string;
  /** The bracket that the trivia before it lies in. */
  readonly bracket: Bracket | undefined;
  /** It is on a preprocessor line, or in a fenced block of prose. */
  readonly verbatim: boolean;
}

export interface Bracket {
  readonly key: string;
  /** The unit before it: a callee, or a keyword such as `if`. */
  readonly head: Unit | undefined;
  readonly outer: Bracket | undefined;
  /** A comma or a line break parts it from `head`. */
  readonly detached: boolean;
  /** How many commas it holds at its own level. */
  commas: number;
}

const FENCE = /^(?:```|~~~)/;

function keyOf({ kind, text }: Token, { quotes }: Dialect): string {
  const string = quotes && kind === 'string' && /^(\w*)("""|'''|["'])([^]*)\2$/.exec(text);
  if (!string || (quotes === 'same when plain' && /[\\#'"]/.test(string[3]!))) return fold(text);
  const [, prefix, quote, body] = string as unknown as [string, string, string, string];
  const plain = /r/i.test(prefix)
    ? body
    : body.replace(/\\([^])/g, (all, mark) => (/["']/.test(mark) ? mark : all));
  return fold(`${prefix}${'"'.repeat(quote.length)}${plain}"`);
}

/** The tokens of a quote, which may start inside a block comment. */
function quotedTokens(text: string, language: Language): Token[] {
  for (const [open, close] of language.lexicon.blockComments) {
    const end = text.indexOf(close);
    const ownLine = /^(?:\s|$)/.test(text.slice(end + close.length, end + close.length + 1));
    if (end < 0 || !ownLine || text.slice(0, end).includes(open) || !/^\W/.test(text)) continue;
    // A closer made of brackets, such as `]]`, is as likely to be code: `a[b[1]]`.
    if (/^[)\]}]+$/.test(close)) continue;
    const { from } = withoutBlanks(text);
    const to = end + close.length;
    const rest = tokenize(text.slice(to), language).map((token) => ({
      ...token,
      from: token.from + to,
      to: token.to + to,
    }));
    return [{ kind: 'comment', from, to, text: text.slice(from, to) }, ...rest];
  }
  return tokenize(text, language);
}

interface UnitContext {
  /** The tokens to read, when they are not all of the text. */
  readonly tokens?: readonly Token[];
  /** Where the trivia before the first of them starts. */
  readonly from?: number;
  /** The bracket that they start in. */
  readonly bracket?: Bracket;
}

/** The last unit stands for the end. */
export function unitsOf(
  text: string,
  language: Language,
  dialect: Dialect,
  context: UnitContext = {},
): Unit[] {
  const { tokens = quotedTokens(text, language), from: start = 0 } = context;
  const { continuation } = language.lexicon;
  const last = context.tokens ? (tokens.at(-1)?.to ?? start) : text.length;
  const end: Token = { kind: 'mark', text: '', from: last, to: last };
  const units: Unit[] = [];
  let { bracket } = context;
  let at = start;
  let trivia = triviaAfter(at);
  let continued = false;
  for (let i = 0; i <= tokens.length; i++) {
    const token = tokens[i] ?? end;
    const { kind, from, to } = token;
    if (at < from) trivia.spaced = true;
    if (!continued) trivia.breaks += lineBreaksIn(text, at, from);
    at = to;
    continued = token.text === continuation;
    if (countsAsComment(text, token, { previous: units.at(-1), bracket }, dialect))
      trivia.comments.push(token);
    else if (isSeparator(token, dialect)) {
      trivia.marks += token.text;
      trivia.marksEnd = to;
      if (bracket && token.text === ',') bracket.commas++;
    } else if (!continued || text[to] !== '\n') {
      const { marks, marksEnd, comments, breaks, spaced } = trivia;
      const previous = units.at(-1);
      const key = keyOf(token, dialect);
      const verbatim =
        previous && breaks === 0 ? previous.verbatim : startsVerbatimLine(text, token, dialect, previous);
      const unit = { kind, from, to, key, marks, marksEnd, comments, breaks, spaced, bracket, verbatim };
      units.push(unit);
      bracket = bracketAfter(token, unit, previous);
      trivia = triviaAfter(to);
    }
  }
  return units;
}

/** A comment, or a docstring. */
function countsAsComment(
  text: string,
  token: Token,
  { previous, bracket }: { previous: Unit | undefined; bracket: Bracket | undefined },
  dialect: Dialect,
): boolean {
  if (token.kind !== 'string' || dialect.docstringAfter === undefined || bracket)
    return token.kind === 'comment';
  if (previous && previous.key !== dialect.docstringAfter) return false;
  const endsLine = /^[ \t]*(?:\n|$)/.test(text.slice(token.to, token.to + 80));
  return endsLine && opensLine(text, token.from) && /^[ru]?("""|''')[^]*\1$/i.test(token.text);
}

function triviaAfter(marksEnd: number): Trivia {
  return { marks: '', marksEnd, comments: [], breaks: 0, spaced: false };
}

function lineBreaksIn(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = from; at < to; at++) if (text[at] === '\n') count++;
  return count;
}

/** A comma or semicolon counts as trivia, except in prose and in commands, where it is a token like any other. */
function isSeparator({ text }: Token, { breaks }: Dialect): boolean {
  return (text === ',' || text === ';') && breaks !== 'wrap' && breaks !== 'kept';
}

function startsVerbatimLine(
  text: string,
  first: Token,
  dialect: Dialect,
  previous: Unit | undefined,
): boolean {
  if (dialect.directives) return first.text.startsWith('#');
  const inFence = previous?.verbatim ?? false;
  const isFence = dialect.breaks === 'wrap' && FENCE.test(text.slice(first.from, first.from + 3));
  return isFence ? !inFence : inFence;
}

function bracketAfter(token: Token, unit: Unit, head: Unit | undefined): Bracket | undefined {
  const { marks, breaks, bracket } = unit;
  if (token.kind === 'close') return bracket?.outer;
  if (token.kind !== 'open') return bracket;
  return { key: token.text, head, detached: marks !== '' || breaks > 0, outer: bracket, commas: 0 };
}

export function commentsOf(units: readonly Unit[]): Token[] {
  return units.flatMap(({ comments }) => comments);
}

/** What some comments say, their spacing aside. */
export function wordingOf(comments: readonly { text: string }[]): string {
  return comments.map(({ text }) => fold(text).replace(/\s+/g, '')).join('\n');
}
