// Declarations that share a statement: `const a = 1, b = 2`, `a, b = pair`, Go's `const ( … )`.
import { field, say } from '../../protocol/message.ts';
import type { Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize } from '../../syntax/tokens.ts';
import type { Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import { lastWord } from './lookup.ts';

/** Refuses an edit that would drop the other names of a destructuring: the `b` of `a, b = pair`. */
export function refuseLostNames(
  source: Source,
  { name, boundNames }: Declaration,
  newText: string,
): Refusal | undefined {
  if (!boundNames) return undefined;
  const words = new Set(tokenize(newText, source.language).map(({ text }) => text));
  const lost = boundNames.filter((other) => other !== name && !words.has(lastWord(other)));
  if (lost.length === 0) return undefined;
  return new Refusal(
    'ambiguous',
    `The statement that declares ${name} also declares ${lost.slice(0, 5).join(', ')}.`,
    {
      advice: say`Change it with ${field('oldText')}.`,
    },
  );
}

/** The words that a statement's declarators share: `export const `, `static int `. */
export function sharedHead(source: Source, { statement, from, to }: Declaration): string {
  if (!statement) return groupKeyword(source, from);
  let node = source.tree?.rootNode.descendantForIndex(from, to);
  while (node && node.startIndex === from && node.endIndex === to) node = node.parent;
  let first = node?.firstChild;
  for (let next = first; next && next.type !== ','; next = next.nextSibling) if (!next.isExtra) first = next;
  return source.text.slice(statement.from, first?.startIndex ?? statement.from);
}

/** The keyword of the `keyword ( … )` group that a declaration stands in. */
function groupKeyword({ tree, text }: Source, from: number): string {
  let node = tree?.rootNode.descendantForIndex(from, from + 1);
  while (node && node.startIndex === from) node = node.parent;
  if (node?.lastChild?.type !== ')') return '';
  const group = node.firstChild?.type === '(' ? node.parent! : node;
  const keyword = /^(\w+) *\(/.exec(text.slice(group.startIndex, group.startIndex + 20))?.[1];
  return keyword ? `${keyword} ` : '';
}

/** New text for one declarator of a list. It may come as a whole statement, if that opens like the list's own. */
export function asListMember(source: Source, declaration: Declaration, code: string): string | Refusal {
  const head = tokenize(sharedHead(source, declaration), source.language);
  if (head.length === 0) return code;
  const tokens = tokenize(code, source.language);
  const repeats = (skip: number): boolean =>
    head.slice(skip).every(({ text }, i) => tokens[i]?.text === text);
  const skip = head.findIndex((_, i) => repeats(i));
  const member = skip < 0 ? code : code.slice(tokens[head.length - skip]?.from ?? 0);
  if (!declaration.statement) return member;
  if (!/^[\w$]+\s+[\w$*]/.test(member)) return member.replace(/;$/, '');
  const shared = head.map(({ text }) => text).join(' ');
  return new Refusal(
    'ambiguous',
    `${declaration.name} shares "${shared}" with the other names of its statement.`,
    {
      advice: say`Send only its own part, or change the statement with ${field('oldText')}.`,
    },
  );
}

/** A run of declarators with one of the commas beside it. Nothing when the run is the whole list. */
export function withComma(source: Source, run: Span, statement: Span): Span | undefined {
  const around = (from: number, to: number): { text: string; from: number }[] =>
    tokenize(source.text.slice(from, to), source.language)
      .map((token) => ({ text: token.text, from: from + token.from, kind: token.kind }))
      .filter(({ kind }) => kind !== 'comment');
  const [comma] = around(run.to, Math.min(statement.to, run.to + 2000));
  if (comma?.text === ',') {
    const space = /^\s*/.exec(source.text.slice(comma.from + 1, statement.to))![0];
    return { from: run.from, to: comma.from + 1 + space.length };
  }
  const before = around(statement.from, run.from).at(-1);
  return before?.text === ',' ? { from: before.from, to: run.to } : undefined;
}
