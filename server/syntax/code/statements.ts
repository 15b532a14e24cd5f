// Declarations that are read from tokens, for a language whose grammar fails on most real files, as SQL's does.
// Each is a statement with a known opening. Only those that go on with braces hold others.
import { applyChanges, ordered } from '../../text/changes.ts';
import { withoutBlanks } from '../../text/indent.ts';
import type { Span } from '../../text/lines.ts';
import { kindAt, Piece, STRIDE } from '../lexer/pieces.ts';
import type { Source } from '../source.ts';
import { readSource } from '../tokens.ts';
import type { Declaration } from './assemble.ts';
import { matchEnd } from './head.ts';
import { masksOf } from './masks.ts';
import type { OutlineRules } from './rules.ts';

const NAME = /"_*"|\[[^\]\n]+\]|[^\s(]+/y;
const OPENING_WIDTH = 200;

/** A match of an `opening`. */
interface Head extends Span {
  readonly kind: string;
  readonly global: boolean;
  readonly name: Span;
  readonly qualifier?: Span;
}

export function declaringStatements(source: Source, rules: OutlineRules): Declaration[] {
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
    const { kind, name, qualifier } = head;
    const named = {
      ...nameOf(source.text, name),
      kind,
      parent,
      qualifier: qualifier && nameOf(source.text, qualifier).name,
    };
    const closer = closers.get(head.to);
    if (closer !== undefined) {
      const body = { from: head.to + 1, to: closer, closed: true };
      open.push({ ...named, from: head.from, to: closer + 1, body });
      declarations.push(open.at(-1)!);
      continue;
    }
    const list = rules.commaLists.has(kind) ? listAt(code, head.to) : undefined;
    const end = endOf(rules, kind, code, list ? list.body.to + 1 : head.to);
    const span = withoutBlanks(plain, { from: head.from, to: end ?? head.to });
    const doubt = end === undefined ? 'its end was not found' : doubtOf(rules, source.text, span);
    const declaration = { ...named, ...span, body: list && { ...list.body, closed: true }, doubt };
    declarations.push(declaration, ...membersOf(source.text, rules, code, declaration, list?.items ?? []));
    readUntil = span.to;
  }
  return declarations;
}

function headsOf({ openings }: OutlineRules, code: string): Head[] {
  const spanOf = ([from, to]: [number, number]): Span => ({ from, to });
  const heads = openings.flatMap(({ regex, kind }) =>
    [...code.matchAll(regex)].map(({ index, 0: written, groups, indices }): Head => {
      const { name, qualifier } = indices!.groups!;
      return {
        from: index + written.search(/\S/),
        to: index + written.length,
        kind: groups!.kind?.toLowerCase() ?? kind.replace('global.', ''),
        global: kind.startsWith('global.'),
        name: spanOf(name!),
        qualifier: qualifier && spanOf(qualifier),
      };
    }),
  );
  return ordered(heads);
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

function endOf({ rests }: OutlineRules, kind: string, code: string, from: number): number | undefined {
  for (const { regex, kinds } of rests) {
    const end = !kinds || kinds.includes(kind) ? matchEnd(regex, code, from) : undefined;
    if (end !== undefined) return end;
  }
  return undefined;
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

/** A quote that the lexer misread may hide a statement's end, so the text itself is searched for the next opening. */
function doubtOf({ openings }: OutlineRules, text: string, { from, to }: Span): string | undefined {
  const paragraphs = text.slice(from, to).split('\n\n').slice(1);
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
