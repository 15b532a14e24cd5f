// Declarations that are read from tokens, for a language whose grammar fails on most real files, as SQL's does.
// Each is a statement with a known opening. Only those that go on with braces hold others.
import { applyChanges, ordered } from '../../text/changes.ts';
import { withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { kindAt, Piece, STRIDE } from '../lexer/pieces.ts';
import type { Source } from '../source.ts';
import { readSource } from '../tokens.ts';
import type { Declaration } from './assemble.ts';
import { conditionalBalance, matchEnd } from './head.ts';
import { masksOf } from './masks.ts';
import { outlineRulesOf, type OutlineRules } from './rules.ts';

const NAME = /"_*"|\[[^\]\n]+\]|[^\s(]+/y;
/** One of several names, which may have spaces in its brackets: `$(call a, b)`. */
const WORD = /(?:\((?:[^()]|\([^()]*\))*\)|\\.|[^\s\\])+/g;
const OPENING_WIDTH = 200;

/** A match of an `opening`. */
interface Head extends Span {
  readonly kind: string;
  readonly global: boolean;
  readonly names: readonly Span[];
  readonly qualifier?: Span;
}

type Extent = Pick<Declaration, 'from' | 'to' | 'body' | 'doubt'>;

export function declaringStatements(source: Source, rules: OutlineRules): Declaration[] {
  const { text } = source;
  const plain = codeOf(source);
  const code = applyChanges(plain, masksOf(plain, rules));
  const closers = closersOf(code);
  const declarations: Declaration[] = [];
  const open: Declaration[] = [];
  let readUntil = 0;
  for (const head of headsOf(rules, code)) {
    while (open.length > 0 && open.at(-1)!.to <= head.from) open.pop();
    const parent = open.at(-1);
    if (head.from < readUntil || (head.global && parent)) continue;
    const closer = closers.get(head.to);
    const list = rules.commaLists.has(head.kind) ? listAt(code, head.to) : undefined;
    const extent =
      closer === undefined
        ? statementAt(source, { plain, code }, head, list?.body)
        : { from: head.from, to: closer + 1, body: { from: head.to + 1, to: closer, closed: true } };
    const own = declarationsOf(text, head, extent, parent);
    declarations.push(...own, ...membersOf(text, rules, code, own[0]!, list?.items ?? []));
    if (closer === undefined) readUntil = extent.to;
    else open.push(own[0]!);
  }
  return declarations;
}

function declarationsOf(text: string, head: Head, extent: Extent, parent?: Declaration): Declaration[] {
  const named = head.names.map((span) => nameOf(text, span));
  const qualifier = head.qualifier && nameOf(text, head.qualifier).name;
  const boundNames = named.length > 1 ? named.map(({ name }) => name) : undefined;
  return named.map((name) => ({ ...name, ...extent, kind: head.kind, parent, qualifier, boundNames }));
}

/** A statement with no block. `code` is `plain` with the masks, and `list` is what its parentheses hold. */
function statementAt(
  source: Source,
  { plain, code }: { plain: string; code: string },
  head: Head,
  list?: Span,
): Extent {
  const rules = outlineRulesOf(source)!;
  const rest = restAt(rules, head.kind, code, list ? list.to + 1 : head.to);
  if (!rest) return { from: head.from, to: head.to, doubt: 'its end was not found' };
  const span = withConditionalEnds(
    source,
    withoutBlanks(plain, { from: head.from, to: rest.index + rest[0].length }),
  );
  const unclosed =
    rest.groups?.body === undefined
      ? undefined
      : { from: Math.min(head.to, span.to), to: span.to, closed: false };
  const body = list ? { ...list, closed: true } : unclosed;
  return { ...span, body, doubt: doubtOf(source, { from: head.to, to: span.to }) };
}

function restAt(
  { rests }: OutlineRules,
  kind: string,
  code: string,
  from: number,
): RegExpExecArray | undefined {
  for (const { regex, kinds } of rests) {
    regex.lastIndex = from;
    const rest = !kinds || kinds.includes(kind) ? regex.exec(code) : null;
    if (rest) return rest;
  }
  return undefined;
}

/** An `endif` right below a statement belongs to it, if it holds the `if`. */
function withConditionalEnds(source: Source, { from, to }: Span): Span {
  const { text, lines } = source;
  let end = to;
  for (let line = lines.numberAt(to) + 1; line <= lines.count; line++) {
    if (conditionalBalance(source, lines.line(line)) >= 0) break;
    if (conditionalBalance(source, text.slice(from, end)) <= 0) break;
    end = lines.end(line);
  }
  return { from, to: end };
}

function headsOf({ openings }: OutlineRules, code: string): Head[] {
  const spanOf = ([from, to]: [number, number]): Span => ({ from, to });
  const wordsOf = ([from, to]: [number, number]): Span[] =>
    [...code.slice(from, to).matchAll(WORD)].map(({ index, 0: word }) =>
      spanOf([from + index, from + index + word.length]),
    );
  const heads = openings.flatMap(({ regex, kind }) =>
    [...code.matchAll(regex)].map(({ index, 0: written, groups, indices }): Head => {
      const { name, names, qualifier } = indices!.groups!;
      return {
        from: index + written.search(/\S/),
        to: index + written.length,
        kind: groups!.kind?.toLowerCase() ?? kind.replace('global.', ''),
        global: kind.startsWith('global.'),
        names: names ? wordsOf(names) : [spanOf(name!)],
        qualifier: qualifier && spanOf(qualifier),
      };
    }),
  );
  return ordered(heads.filter(({ names }) => names.length > 0));
}

/** For each `{` that has a mate, where that is. */
function closersOf(code: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { index, 0: brace } of code.matchAll(/[{}]/g)) {
    if (brace === '{') open.push(index);
    else if (open.length > 0) closers.set(open.pop()!, index);
  }
  return closers;
}

function membersOf(
  text: string,
  rules: OutlineRules,
  code: string,
  parent: Declaration,
  items: readonly Span[],
): Declaration[] {
  return items.flatMap((item) => {
    const nameEnd = matchEnd(NAME, code, item.from);
    if (nameEnd === undefined || matchEnd(rules.epilogue, code, item.from)) return [];
    return { ...item, ...nameOf(text, { from: item.from, to: nameEnd }), kind: 'field', parent };
  });
}

/** The text with spaces for each comment, and `"___"` for each string, in the same length. */
function codeOf(source: Source): string {
  const { text } = source;
  const { pieces } = readSource(source);
  const parts: string[] = [];
  let at = 0;
  for (let i = 0; i < pieces.length; i += STRIDE) {
    const from = pieces[i]!;
    const written = text.slice(from, pieces[i + 1]);
    const hidden =
      kindAt(pieces, i) === Piece.comment
        ? written.replace(/[^\n]/g, ' ')
        : '"'.padEnd(written.length - 1, '_') + '"';
    parts.push(text.slice(at, from), hidden.slice(0, written.length));
    at = from + written.length;
  }
  return parts.join('') + text.slice(at);
}

/** The parentheses that open at an offset, and the items between their commas. Nothing if they do not close. */
function listAt(code: string, offset: number): { body: Span; items: Span[] } | undefined {
  const from = matchEnd(/\s*\(/y, code, offset);
  if (from === undefined) return undefined;
  // Angle brackets hold a type's commas: `MAP<TEXT, INT>`.
  const marks = /[()[\],;]|(?<=\w)<(?:[\w\s,]|<[\w\s,<>]*>)*>/g;
  const items: Span[] = [];
  let depth = 0;
  let start = from;
  marks.lastIndex = from;
  for (let hit = marks.exec(code); hit && hit[0] !== ';'; hit = marks.exec(code)) {
    const [mark] = hit;
    if (depth === 0 && (mark === ',' || mark === ')')) {
      items.push(withoutBlanks(code, { from: start, to: hit.index }));
      if (mark === ')')
        return { body: { from, to: hit.index }, items: items.filter((item) => item.from < item.to) };
      start = hit.index + 1;
    } else depth += Number('(['.includes(mark)) - Number(')]'.includes(mark));
  }
  return undefined;
}

function doubtOf(source: Source, rest: Span): string | undefined {
  const { openings } = outlineRulesOf(source)!;
  const written = source.text.slice(rest.from, rest.to);
  if (conditionalBalance(source, written) !== 0) return 'it holds only part of a conditional section';
  // A quote that the lexer misread may hide a statement's end, so the text itself is searched for the next opening.
  const paragraphs = written.split('\n\n').slice(1);
  const runsOn = paragraphs.some(
    (lines) =>
      /^\S/.test(lines) && openings.some(({ regex }) => lines.slice(0, OPENING_WIDTH).search(regex) === 0),
  );
  return runsOn ? 'it seems to run into the next declaration' : undefined;
}

/** A name on one line, without the quotes of `"order"` or the brackets of `[order]`. */
function nameOf(text: string, { from, to }: Span): { name: string; nameAt: number } {
  const written = text.slice(from, to);
  const isQuoted = /^(?:(["'`]).*\1|\[[^\]]*\])$/.test(written);
  const name = isQuoted ? written.slice(1, -1) : written.replace(/\s+/g, ' ').trim();
  return { name, nameAt: from + Number(isQuoted) };
}
