// The balanced units of a text: brackets, keyword blocks, elements, type arguments and interpolated strings.
import { Brackets } from './brackets.ts';
import type { Lexeme, LexemeReader } from './reader.ts';
import { lexerRulesOf, type LexerRules } from './rules.ts';
import type { Lexicon } from '../lexicon.ts';
import { blanksBefore } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';

export type Role = 'opens' | 'closes' | 'divides' | undefined;

const TAG = /<(\/?)([\p{L}_$][^\s/<>{}()=,;…]*|(?=>))/uy;
const IN_TYPE = /^(?:[,.?*&|:'=+<>]|::|=>|->|\.\.\.)$/;
const MAX_TYPE_TOKENS = 200;

export class Blocks {
  readonly brackets: Brackets;
  readonly lexicon: Lexicon;
  private readonly rules: LexerRules;
  private readonly ends = new Map<number, number | undefined>();

  constructor(readonly reader: LexemeReader) {
    this.brackets = new Brackets(reader);
    this.lexicon = reader.language.lexicon;
    this.rules = lexerRulesOf(reader.language);
  }

  /** The next lexeme that counts: no comment, and no mark that joins two lines. */
  next(offset: number): Lexeme | undefined {
    let lexeme = this.reader.nextCode(offset);
    while (lexeme && lexeme.text === this.lexicon.continuation && this.reader.text[lexeme.to] === '\n')
      lexeme = this.reader.nextCode(lexeme.to);
    return lexeme;
  }

  /** The lexemes of a span, without those inside its brackets and blocks. */
  outerLexemes(span: Span, first = this.next(span.from)): Lexeme[] {
    const lexemes: Lexeme[] = [];
    for (let lexeme = first; lexeme && lexeme.from < span.to;) {
      lexemes.push(lexeme);
      lexeme = this.next(this.end(lexeme) ?? span.to);
    }
    return lexemes;
  }

  /** Whether only an indent stands before an offset, on a line that continues no other. */
  opensLine(offset: number): boolean {
    const { text } = this.reader;
    const at = blanksBefore(text, offset) - 1;
    return at < 0 || (text[at] === '\n' && (at === 0 || text[at - 1] !== this.lexicon.continuation));
  }

  /** What a keyword such as `do` or `end` does to a block. */
  role(lexeme: Lexeme): Role {
    const { blockWord } = this.rules;
    if (!blockWord || lexeme.prose || (lexeme.kind !== 'word' && lexeme.kind !== 'mark')) return undefined;
    blockWord.lastIndex = lexeme.from;
    const hit = blockWord.exec(this.reader.text);
    if (hit?.[0] !== lexeme.text) return undefined;
    if (hit[1]) return 'opens';
    return hit[2] ? 'closes' : 'divides';
  }

  /** Whether a lexeme ends the block that it stands in. */
  closes(lexeme: Lexeme): boolean {
    const { kind } = lexeme;
    if (kind === 'close' || kind === 'middle' || kind === 'tail') return true;
    return this.role(lexeme) === 'closes' || this.tag(lexeme)?.closing === true;
  }

  /** Where the unit that a lexeme starts ends, or nothing if it never does. */
  end(lexeme: Lexeme): number | undefined {
    const { kind, from, to } = lexeme;
    if (kind === 'head') return this.brackets.stringEnd(from);
    if (kind === 'open') return this.brackets.end(from) ?? (this.isProse ? to : undefined);
    if (this.ends.has(from)) return this.ends.get(from);
    if (this.role(lexeme) === 'opens') return this.keywordEnd(lexeme);
    if (this.tag(lexeme)) return this.elementEnd(lexeme);
    return this.opensTypes(lexeme) ? (this.typesEnd(lexeme) ?? to) : to;
  }

  opensTypes({ text, from }: Lexeme): boolean {
    return text === '<' && !!this.lexicon.generics && /[\w:]/.test(this.reader.text[from - 1] ?? '');
  }

  /** The tag that a `<` starts. */
  tag(lexeme: Lexeme): { name: string; closing: boolean } | undefined {
    if (lexeme.text !== '<' || !(this.lexicon.markup || this.rules.elements)) return undefined;
    TAG.lastIndex = lexeme.from;
    const hit = TAG.exec(this.reader.text);
    if (!hit || (!hit[1] && this.opensTypes(lexeme) && !this.reader.previous(lexeme.from)?.prose))
      return undefined;
    return { name: hit[2]!, closing: hit[1] === '/' };
  }

  private get isProse(): boolean {
    return !!(this.lexicon.byLines ?? this.lexicon.markup);
  }

  private keywordEnd(first: Lexeme): number | undefined {
    const open: number[] = [];
    for (let lexeme: Lexeme | undefined = first; lexeme;) {
      const role = this.role(lexeme);
      if (role === 'opens') open.push(lexeme.from);
      else if (role === 'closes') this.ends.set(open.pop()!, lexeme.to);
      else if (this.closes(lexeme) && lexeme.text !== this.lexicon.blocks?.loneCloser) break;
      if (open.length === 0) return lexeme.to;
      const end: number | undefined = role ? lexeme.to : this.end(lexeme);
      lexeme = end === undefined ? undefined : this.next(end);
    }
    for (const from of open) this.ends.set(from, undefined);
    return undefined;
  }

  /** An element that nothing closes, such as `<br>`, is its tag alone. */
  private elementEnd(first: Lexeme): number {
    const open: { name: string; from: number }[] = [];
    const counts = new Map<string, number>();
    for (let lexeme: Lexeme | undefined = first; lexeme;) {
      const tag = this.tag(lexeme);
      const end: number | undefined = tag ? this.tagEnd(lexeme) : this.contentEnd(lexeme);
      if (
        end === undefined ||
        (tag?.closing ? !counts.get(tag.name) : !this.lexicon.markup && this.closes(lexeme))
      )
        break;
      if (tag?.closing) {
        for (let top = open.pop(); top; top = open.pop()) {
          counts.set(top.name, counts.get(top.name)! - 1);
          if (top.name !== tag.name) continue;
          this.ends.set(top.from, end);
          break;
        }
      } else if (tag) {
        this.ends.set(lexeme.from, end);
        if (this.reader.text[end - 2] !== '/') {
          open.push({ name: tag.name, from: lexeme.from });
          counts.set(tag.name, (counts.get(tag.name) ?? 0) + 1);
        }
      }
      lexeme = open.length > 0 ? this.next(end) : undefined;
    }
    return this.ends.get(first.from) ?? first.to;
  }

  /** In markup, a bracket in an element's text pairs with nothing. In JSX it holds code. */
  private contentEnd(lexeme: Lexeme): number | undefined {
    return this.lexicon.markup ? lexeme.to : this.end(lexeme);
  }

  private tagEnd(first: Lexeme): number | undefined {
    for (let lexeme = this.next(first.to); lexeme && lexeme.kind !== 'close';) {
      if (lexeme.kind === 'mark' && lexeme.text.startsWith('>')) return lexeme.from + 1;
      if (lexeme.text === '<' && !this.opensTypes(lexeme)) break;
      const end = lexeme.text === '<' ? this.typesEnd(lexeme) : this.end(lexeme);
      lexeme = end === undefined ? undefined : this.next(end);
    }
    return undefined;
  }

  private typesEnd(first: Lexeme): number | undefined {
    let lexeme = this.next(first.to);
    for (let depth = 1, left = MAX_TYPE_TOKENS; lexeme && left > 0; left--) {
      const { kind, text } = lexeme;
      if (kind === 'close' || (kind === 'mark' && !IN_TYPE.test(text))) break;
      if (text === '<') depth++;
      if (text === '>') depth--;
      if (depth === 0) return lexeme.to;
      const end = kind === 'open' ? this.brackets.end(lexeme.from) : lexeme.to;
      lexeme = end === undefined ? undefined : this.next(end);
    }
    return undefined;
  }
}
