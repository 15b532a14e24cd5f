// Compiles a row of `grammars/lexicons.json` into the regular expressions that the lexer runs.
import { escapeRegex } from '../../text/escape-regex.ts';
import type { Language } from '../language.ts';
import type { Lexicon, LiteralRule } from '../lexicon.ts';

export interface CompiledLiteral extends LiteralRule {
  readonly opener: RegExp;
  /** Finds, inside the literal, the next of: 1 an escape, 2 its close, 3 a hole, 4 a nested open, or a newline. */
  inside(opening: readonly string[]): RegExp;
}

export interface LexerRules {
  readonly literals: readonly CompiledLiteral[];
  /** Finds where a literal or an element may start. */
  readonly inCode: RegExp;
  /** As `inCode`, and also what may end a hole. */
  readonly inHole: RegExp;
  readonly operandAfter: RegExp;
  /** The language has JSX. */
  readonly elements: boolean;
  /** Matches at a `<` that may open a JSX element. */
  readonly elementStart: RegExp;
  readonly word: RegExp;
  readonly operator: RegExp;
  /** Matches at a word that does one of these to a block: 1 opens, 2 closes, 3 divides. */
  readonly blockWord: RegExp | undefined;
  readonly declaredAfter: RegExp;
  readonly typeHeader: RegExp;
  readonly codeHeader: RegExp;
}

export const MATES: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };

const NEVER = '(?!)';
const WORD = String.raw`[\p{L}\p{N}\p{M}_$]+`;
const FRACTION = String.raw`\d[\d_]*(?:\.\d[\d_]*)?[eE][+-]\d\w*|\d\w*(?:'\w+)*\.\d\w*|\d\w*(?:'\d\w*)+`;
/** Spaced or before a name, `>>` shifts. Otherwise it closes two lists of type arguments. */
const SHIFT = String.raw`(?<=[ \t])>>>?|>>>?(?=\w)`;

const compiled = new WeakMap<Language, LexerRules>();

export function lexerRulesOf(language: Language): LexerRules {
  let rules = compiled.get(language);
  if (!rules) {
    rules = compile(language);
    compiled.set(language, rules);
  }
  return rules;
}

function compile({ jsx, lexicon }: Language): LexerRules {
  const { blocks, calls } = lexicon;
  const literals = [...(lexicon.literals ?? []), ...plainRules(lexicon)];
  const elements = jsx ?? false;
  const starts = [...literals.map(({ open }) => open), elements ? '<' : NEVER].join('|');
  const operators = lexicon.operators?.split(' ').sort((a, b) => b.length - a.length) ?? [];
  const shift = operators.includes('<<') ? SHIFT : NEVER;
  return {
    literals: literals.map(compileRule),
    inCode: new RegExp(starts, 'gm'),
    inHole: new RegExp(String.raw`${starts}|[()[\]{}:]`, 'gm'),
    operandAfter: new RegExp(`(?<=${lexicon.operandAfter ?? NEVER})`, 'y'),
    elements,
    elementStart: new RegExp(`<(?!${lexicon.typeParameters ?? NEVER})[A-Za-z_$>…]`, 'y'),
    blockWord: blocks && new RegExp(`(${blocks.open})|(${blocks.close})|(${blocks.divide})`, 'my'),
    declaredAfter: new RegExp(`(?<=${calls?.declaredAfter ?? NEVER})`, 'my'),
    typeHeader: new RegExp(calls?.typeHeader ?? NEVER),
    codeHeader: new RegExp(calls?.codeHeader ?? NEVER),
    word: new RegExp(`${FRACTION}|${lexicon.word ?? WORD}`, 'uy'),
    operator: new RegExp([...operators.map(escapeRegex), shift, '[^]'].join('|'), 'uy'),
  };
}

function plainRules(lexicon: Lexicon): LiteralRule[] {
  return [
    ...lexicon.blockComments.map(([open, close]): LiteralRule => ({
      kind: 'comment',
      open: escapeRegex(open),
      close: escapeRegex(close),
      nest: lexicon.nestedComments ? escapeRegex(open) : undefined,
    })),
    ...lexicon.lineComments.map(escapeRegex).map((open): LiteralRule => {
      const guard = lexicon.commentAfter ? `(?<=(?:${lexicon.commentAfter})${open})` : '';
      return { kind: 'comment', open: `${open}${guard}[^\\n]*` };
    }),
    ...lexicon.strings.map(({ open, close, escape, multiline }): LiteralRule => ({
      kind: 'string',
      open: escapeRegex(open),
      close: escapeRegex(close),
      skip: escape && `${escapeRegex(escape)}[^]`,
      line: !multiline,
    })),
  ];
}

const GROUP = /\{\{(mate |width )?(\d)\}\}/g;
const MAX_REMEMBERED = 64;

function compileRule(rule: LiteralRule): CompiledLiteral {
  const parts = [rule.skip, rule.close, rule.hole, rule.nest].map((part) => `(${part ?? NEVER})`);
  const template = parts.join('|') + (rule.line ? '|\\n' : '');
  const known = new Map<string, RegExp>();
  const inside = (opening: readonly string[]): RegExp => {
    const key = opening.length > 2 ? opening.slice(1).join('\n') : (opening[1] ?? '');
    let regex = known.get(key);
    if (regex) return regex;
    const filled = template.replace(GROUP, (_, form: string | undefined, group: string) => {
      const text = opening[Number(group)] ?? '';
      if (form === 'width ') return String(text.length);
      return escapeRegex(form ? (MATES[text] ?? text) : text);
    });
    if (known.size >= MAX_REMEMBERED) known.clear();
    regex = new RegExp(filled, 'gm');
    known.set(key, regex);
    return regex;
  };
  return { ...rule, opener: new RegExp(rule.open, 'my'), inside };
}
