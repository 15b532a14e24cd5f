// Reads tokens from any place in a text, forwards or backwards, and into interpolations.
import type { Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import type { Language } from '../language.ts';
import { kindAt, Piece, pieceAfter, STRIDE, type Pieces } from './pieces.ts';
import { lexerRulesOf, type LexerRules } from './rules.ts';

/** A token, except that a string with interpolations comes as its `head`, `middle`s and `tail` around their code. */
export interface Lexeme extends Span {
  readonly kind: 'word' | 'string' | 'comment' | 'open' | 'close' | 'mark' | 'head' | 'middle' | 'tail';
  readonly text: string;
  /** It stands in text for people, such as an element's. */
  readonly prose: boolean;
}

const KINDS = ['comment', 'string', undefined, 'head', 'middle', 'tail'] as const;
const BREAK = /[\s()[\]{},]/;

function isSpace(code: number): boolean {
  return code < 128 ? code === 32 || (code >= 9 && code <= 13) : /\s/.test(String.fromCharCode(code));
}

export class LexemeReader {
  private readonly rules: LexerRules;
  private index = 0;
  /** The lexemes of the run of code that was last entered from the middle. */
  private run: Lexeme[] = [];

  constructor(
    readonly text: string,
    readonly language: Language,
    readonly pieces: Pieces,
  ) {
    this.rules = lexerRulesOf(language);
  }

  /** The next lexeme from an offset that lies inside none. */
  next(offset: number): Lexeme | undefined {
    const { text, pieces } = this;
    let index = this.seek(offset);
    let from = offset;
    for (; from < text.length; from++) {
      if (from >= (pieces[index + 1] ?? Infinity)) index += STRIDE;
      const kind = from >= (pieces[index] ?? Infinity) && KINDS[kindAt(pieces, index)];
      if (kind) return this.lexeme(kind, pieces[index]!, pieces[index + 1]!, false);
      if (!isSpace(text.charCodeAt(from))) return this.code(from, index);
    }
    return undefined;
  }

  /** The next lexeme that is no comment. */
  nextCode(offset: number): Lexeme | undefined {
    let lexeme = this.next(offset);
    while (lexeme?.kind === 'comment') lexeme = this.next(lexeme.to);
    return lexeme;
  }

  /** The lexeme that holds the character at an offset, or else the next one. */
  at(offset: number): Lexeme | undefined {
    const { text, pieces } = this;
    if (offset >= text.length) return undefined;
    const index = this.seek(offset);
    const inside = offset >= (pieces[index] ?? Infinity);
    if ((inside && kindAt(pieces, index) !== Piece.prose) || BREAK.test(text[offset]!))
      return this.next(offset);
    if (!(offset >= (this.run[0]?.from ?? Infinity) && offset < this.run.at(-1)!.to)) {
      const floor = (inside ? pieces[index] : pieces[index - 2]) ?? 0;
      this.run = this.runAround(offset, floor, (inside ? pieces[index + 1] : pieces[index]) ?? text.length);
    }
    return this.run[countWhile(this.run, ({ to }) => to <= offset)];
  }

  /** The last lexeme that starts before an offset. */
  previous(offset: number): Lexeme | undefined {
    for (let at = offset - 1; at >= 0; at--) {
      const index = this.seek(at);
      const literal = at >= (this.pieces[index] ?? Infinity) && kindAt(this.pieces, index) !== Piece.prose;
      if (literal || !isSpace(this.text.charCodeAt(at))) return this.at(at);
    }
    return undefined;
  }

  previousCode(offset: number): Lexeme | undefined {
    let lexeme = this.previous(offset);
    while (lexeme?.kind === 'comment') lexeme = this.previous(lexeme.from);
    return lexeme;
  }

  private runAround(offset: number, floor: number, ceiling: number): Lexeme[] {
    const { text } = this;
    let at = offset;
    while (at > floor && !BREAK.test(text[at - 1]!)) at--;
    const run: Lexeme[] = [];
    do {
      run.push(this.next(at)!);
      at = run.at(-1)!.to;
    } while (at <= offset || (at < ceiling && !BREAK.test(text[at]!)));
    return run;
  }

  private seek(offset: number): number {
    const { pieces, index } = this;
    const holds = offset >= (index > 0 ? pieces[index - 2]! : 0) && offset < (pieces[index + 1] ?? Infinity);
    return holds ? index : (this.index = pieceAfter(pieces, offset));
  }

  private code(from: number, index: number): Lexeme {
    const { text, pieces } = this;
    const { word, operator } = this.rules;
    const prose = from >= (pieces[index] ?? Infinity);
    const limit = pieces[prose ? index + 1 : index] ?? text.length;
    const character = text[from]!;
    if (character === '(' || character === '[' || character === '{')
      return this.lexeme(prose ? 'mark' : 'open', from, from + 1, prose);
    if (character === ')' || character === ']' || character === '}')
      return this.lexeme(prose ? 'mark' : 'close', from, from + 1, prose);
    word.lastIndex = operator.lastIndex = from;
    if (word.test(text)) return this.lexeme('word', from, Math.min(word.lastIndex, limit), prose);
    operator.test(text);
    return this.lexeme('mark', from, Math.min(Math.max(operator.lastIndex, from + 1), limit), prose);
  }

  private lexeme(kind: Lexeme['kind'], from: number, to: number, prose: boolean): Lexeme {
    return { kind, from, to, text: this.text.slice(from, to), prose };
  }
}
