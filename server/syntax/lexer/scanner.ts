// Finds a text's strings, comments and prose, leaping over the code between. It accepts any text, and never recurses.
import { AT_REST, kindAt, NESTED, Piece, STRIDE } from './pieces.ts';
import { MATES, type CompiledLiteral, type LexerRules } from './rules.ts';

interface Literal {
  readonly rule: CompiledLiteral;
  readonly inside: RegExp;
  nesting: number;
}

/** An interpolation: code inside a string, or between a JSX element's braces. */
interface Hole {
  readonly in: 'hole';
  readonly closer: string;
  readonly literal?: Literal;
  depth: number;
}

type Frame = Hole | { in: 'tag' | 'children'; depth: number };

const IN_TAG = /"[^"]*"?|'[^']*'?|\/\/.*|\/\*[^]*?(?:\*\/|$)|\/>|[{<>]/g;
const IN_CHILDREN = /<\/[^<>]*>|[{<]/g;

export class Scanner {
  private readonly frames: Frame[] = [];
  /** Heredocs that start at the end of the present line. */
  private readonly waiting: Literal[] = [];
  private served = 0;
  private lineEnd = -1;
  private openStrings = 0;
  /** The last search of code, kept because a heredoc may come before what it found. */
  private found: { finder: RegExp; index: number } | undefined;

  /** `pieces` holds those before `at`, and grows. */
  constructor(
    private readonly text: string,
    private readonly rules: LexerRules,
    private readonly pieces: number[],
    private at = 0,
  ) {}

  /** Moves past the next literal, or the next mark that may start or end one. False at the end of the text. */
  step(): boolean {
    if (this.at >= this.text.length) return this.finish();
    const frame = this.frames.at(-1);
    if (!frame || frame.in === 'hole') this.code(frame);
    else if (frame.in === 'tag') this.tag(frame);
    else this.children();
    return true;
  }

  /** A string whose hole is never closed ends with the text. */
  private finish(): false {
    if (this.openStrings > 0) this.pieces.push(this.text.length, this.text.length, Piece.tail | NESTED);
    return false;
  }

  private code(hole: Hole | undefined): void {
    const start = this.search(hole ? this.rules.inHole : this.rules.inCode);
    if (this.waiting.length > 0 && this.heredoc(start)) return;
    if (start >= this.text.length) this.at = start;
    else if (!this.open(start)) this.mark(start, hole);
  }

  private search(finder: RegExp): number {
    if (this.found?.finder === finder && this.found.index >= this.at) return this.found.index;
    finder.lastIndex = this.at;
    const index = finder.exec(this.text)?.index ?? this.text.length;
    if (this.waiting.length > 0) this.found = { finder, index };
    return index;
  }

  /** Reads a waiting heredoc, if its line ends before `limit`. Its piece starts with that newline. */
  private heredoc(limit: number): boolean {
    if (this.lineEnd < this.at) this.lineEnd = (this.text.indexOf('\n', this.at) + 1 || Infinity) - 1;
    if (this.lineEnd >= limit) return false;
    const literal = this.waiting[this.served++]!;
    if (this.served === this.waiting.length) this.waiting.length = this.served = 0;
    this.body(literal, this.lineEnd, this.lineEnd, false);
    return true;
  }

  private open(start: number): boolean {
    const { text } = this;
    for (const rule of this.rules.literals) {
      rule.opener.lastIndex = start;
      const opening = rule.opener.exec(text);
      if (!opening || (rule.operand && !this.expectsOperand(start))) continue;
      const end = start + opening[0].length;
      if (rule.close === undefined) {
        this.add(start, end, Piece[rule.kind]);
        return true;
      }
      const literal = { rule, inside: rule.inside(opening), nesting: 0 };
      if (!rule.below) return this.body(literal, start, end, false);
      this.waiting.push(literal);
      this.at = end;
      return true;
    }
    return false;
  }

  /** Reads a literal to its end or its next hole. False when its quote proves to be an apostrophe. */
  private body(literal: Literal, from: number, at: number, resumed: boolean): boolean {
    const { text } = this;
    const { rule, inside } = literal;
    let to = text.length;
    let closed = false;
    inside.lastIndex = at;
    for (let hit = inside.exec(text); hit; hit = inside.exec(text)) {
      if (hit[1] !== undefined) continue;
      if (hit[3] !== undefined) {
        this.frames.push({ in: 'hole', closer: MATES[hit[3].at(-1)!]!, literal, depth: 0 });
        this.add(from, inside.lastIndex, resumed ? Piece.middle : Piece.head);
        if (!resumed) this.openStrings++;
        return true;
      }
      if (hit[4] !== undefined) literal.nesting++;
      else if (hit[2] === undefined || literal.nesting-- === 0) {
        closed = hit[2] !== undefined;
        to = closed ? inside.lastIndex : hit.index;
        break;
      }
    }
    const apostrophe = !closed && rule.line && !resumed && from > 0;
    if (apostrophe && /^\p{L}'/u.test(text.slice(from - 1, from + 1))) return false;
    this.add(from, to, resumed ? Piece.tail : Piece[rule.kind]);
    if (resumed) this.openStrings--;
    return true;
  }

  private mark(at: number, hole: Hole | undefined): void {
    const character = this.text[at]!;
    this.at = at + 1;
    if (character === '<') {
      const { elements, elementStart } = this.rules;
      elementStart.lastIndex = at;
      if (elements && elementStart.test(this.text) && this.expectsOperand(at))
        this.frames.push({ in: 'tag', depth: 0 });
    } else if (!hole) return;
    else if ('([{'.includes(character)) hole.depth++;
    else if (hole.depth > 0) hole.depth -= ')]}'.includes(character) ? 1 : 0;
    else if (character === hole.closer || character === hole.literal?.rule.format) {
      this.frames.pop();
      if (hole.literal) this.body(hole.literal, at, at + 1, true);
    }
  }

  private tag(frame: Exclude<Frame, Hole>): void {
    IN_TAG.lastIndex = this.at;
    const hit = IN_TAG.exec(this.text);
    this.at = hit ? IN_TAG.lastIndex : this.text.length;
    if (!hit) return;
    const [found] = hit;
    if (found === '{') this.frames.push({ in: 'hole', closer: '}', depth: 0 });
    else if (found === '/>') this.frames.pop();
    else if (found === '<') frame.depth++;
    else if (found !== '>') this.add(hit.index, this.at, found[0] === '/' ? Piece.comment : Piece.string);
    else if (frame.depth > 0) frame.depth--;
    else frame.in = 'children';
  }

  private children(): void {
    IN_CHILDREN.lastIndex = this.at;
    const hit = IN_CHILDREN.exec(this.text);
    this.add(this.at, hit?.index ?? this.text.length, Piece.prose);
    if (!hit) return;
    this.at = IN_CHILDREN.lastIndex;
    if (hit[0] === '{') this.frames.push({ in: 'hole', closer: '}', depth: 0 });
    else if (hit[0] === '<') this.frames.push({ in: 'tag', depth: 0 });
    else this.frames.pop();
  }

  private expectsOperand(offset: number): boolean {
    const { text, pieces } = this;
    let at = offset;
    for (let i = pieces.length - STRIDE; ; i -= STRIDE) {
      const floor = i < 0 ? 0 : pieces[i + 1]!;
      while (at > floor && text.charCodeAt(at - 1) <= 32) at--;
      if (i < 0 || at > floor || kindAt(pieces, i) !== Piece.comment) break;
      at = pieces[i]!;
    }
    this.rules.operandAfter.lastIndex = at;
    return this.rules.operandAfter.test(text);
  }

  private add(from: number, to: number, kind: number): void {
    const resting = this.frames.length === 0 && this.waiting.length === 0;
    if (to > from)
      this.pieces.push(from, to, kind | (resting ? AT_REST : 0) | (this.openStrings ? NESTED : 0));
    this.at = to;
  }
}
