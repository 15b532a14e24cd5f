// A pattern, compiled: the tokens that count, and what the pattern's own layout says about each.
import { field, say } from '../../protocol/message.ts';
import { memberMarks } from '../../syntax/keywords.ts';
import type { Language } from '../../syntax/language.ts';
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Extents } from './extents.ts';
import { matesOf, readFragment, type Fragment, type FragmentItem } from './fragment.ts';

export interface Part extends FragmentItem {
  /** The innermost thing that the pattern has opened before it. */
  readonly inside: 'bracket' | 'keyword' | 'angle' | undefined;
  /** Its line's indent, when it opens a line of the pattern outside brackets. */
  readonly indent: number | undefined;
  /** The first part of the previous line at the same indent, in the same block. */
  readonly peer: number | undefined;
  /** The first part of the line that this one is nested under. */
  readonly parent: number | undefined;
  readonly opensLine: boolean;
  /** The part that opens the bracket or the keyword block which this one closes or divides. */
  readonly opener: number | undefined;
  /** The comments that the pattern has right before it. */
  readonly comments: readonly string[];
}

export type CaptureTest = (captures: readonly Span[], blocks: Blocks, extents: Extents) => boolean;

export interface Pattern {
  readonly fragment: Fragment;
  readonly parts: readonly Part[];
  /** The indexes of the parts that are wildcards. */
  readonly wildcards: readonly number[];
  readonly closingComments: readonly string[];
  /** When the pattern is only a call: the index of its `(`. */
  readonly call: number | undefined;
  /** From `where`: the indexes of the wildcards whose item may be missing with its comma, and the other conditions. */
  readonly optional?: ReadonlySet<number>;
  readonly accepts?: CaptureTest;
}

/** A search asks for the same pattern in file after file. */
const latest = new WeakMap<Language, { text: string; pattern: Pattern | Refusal }>();

export function compilePattern(text: string, language: Language): Pattern | Refusal {
  let known = latest.get(language);
  if (known?.text !== text) {
    known = { text, pattern: compile(text, language) };
    latest.set(language, known);
  }
  return known.pattern;
}

function compile(text: string, language: Language): Pattern | Refusal {
  const fragment = readFragment(text, language);
  const { parts, closingComments } = partsOf(fragment);
  const wildcards = parts.flatMap(({ wild }, i) => (wild ? [i] : []));
  if (wildcards.length === parts.length) {
    return new Refusal(
      'invalid-pattern',
      'The pattern has no code to match: white space, comments and … fit anywhere.',
      {
        advice: say`Add the tokens around the place, or use ${field('oldText')} for a comment.`,
      },
    );
  }
  if (wildcards.length > limits.nesting)
    return new Refusal('invalid-pattern', `The pattern has over ${limits.nesting} wildcards.`);
  if (wildcards.some((index, i) => (parts[index]!.number ?? i + 1) !== i + 1)) {
    return new Refusal('invalid-pattern', 'The wildcards of a pattern are numbered by their order, from 1.', {
      advice: 'Write a plain … in the pattern, and a space between it and any number.',
    });
  }
  return { fragment, parts, wildcards, closingComments, call: callIn(parts, language) };
}

/** A bracket, keyword block or `<` that the pattern has opened, by the index of its part. */
interface Opened {
  readonly kind: Part['inside'];
  readonly at: number;
}

function partsOf({ text, items, blocks }: Fragment): { parts: Part[]; closingComments: string[] } {
  const parts: Part[] = [];
  const open: Opened[] = [];
  const lineOpeners: number[] = [];
  let comments: string[] = [];
  for (const [i, item] of items.entries()) {
    if (item.kind === 'comment') comments.push(item.text.trim());
    if (isIgnored(blocks, item)) continue;

    const opensLine = blocks.opensLine(item.from);
    const inside = open.at(-1)?.kind;
    const indent = opensLine && !inside ? item.from - text.lastIndexOf('\n', item.from) - 1 : undefined;
    const peer = indent === undefined ? undefined : dedentTo(indent, lineOpeners, parts);
    const opener = openerOf(blocks, item, open);
    const at = parts.length;
    parts.push({ ...item, inside, indent, peer, parent: lineOpeners.at(-1), opensLine, opener, comments });
    if (indent !== undefined) lineOpeners.push(at);
    comments = [];

    const kind = openedBy(blocks, item, items[i - 1]);
    if (kind) open.push({ kind, at });
    else closeWith(blocks, item, open);
  }
  return { parts, closingComments: comments };
}

/** Comments, line continuations and trailing commas need not match. */
function isIgnored(blocks: Blocks, item: FragmentItem): boolean {
  if (blocks.next(item.from)?.from !== item.from && item.kind !== 'word') return true;
  return item.text === ',' && blocks.next(item.to)?.kind === 'close';
}

/** Pops the lines that are at least as deep as `indent`, and gives the one that is just as deep. */
function dedentTo(indent: number, lineOpeners: number[], parts: readonly Part[]): number | undefined {
  let peer: number | undefined;
  while (lineOpeners.length > 0 && parts[lineOpeners.at(-1)!]!.indent! >= indent) {
    const last = lineOpeners.pop()!;
    if (parts[last]!.indent === indent) peer = last;
  }
  return peer;
}

function openerOf(blocks: Blocks, item: FragmentItem, open: readonly Opened[]): number | undefined {
  const role = blocks.role(item);
  const ends =
    open.at(-1)?.kind === 'keyword' ? role === 'closes' || role === 'divides' : item.kind === 'close';
  return ends ? open.findLast(({ kind }) => kind !== 'angle')?.at : undefined;
}

function openedBy(blocks: Blocks, item: FragmentItem, previous: FragmentItem | undefined): Part['inside'] {
  if (item.kind === 'open' || item.kind === 'head') return 'bracket';
  if (blocks.role(item) === 'opens') return 'keyword';
  const afterWildcard = item.text === '<' && previous?.wild && !item.space;
  return blocks.opensTypes(item) || blocks.tag(item) || afterWildcard ? 'angle' : undefined;
}

/** Pops what an item closes. A `<` that is still open then was a comparison, and goes too. */
function closeWith(blocks: Blocks, item: FragmentItem, open: Opened[]): void {
  const inside = open.at(-1)?.kind;
  if (item.text === '>' && inside === 'angle') open.pop();
  else if (
    blocks.role(item) === 'closes' ||
    item.kind === 'tail' ||
    (item.kind === 'close' && inside !== 'keyword')
  ) {
    while (open.pop()?.kind === 'angle');
  }
}

function callIn(parts: readonly Part[], { lexicon }: Language): number | undefined {
  const paren = parts.findIndex(({ text }) => text === '(');
  const last = parts.length - (parts.at(-1)!.text === ';' ? 2 : 1);
  if (!lexicon.calls || paren < 1 || matesOf(parts).get(paren) !== last) return undefined;
  const members = memberMarks(lexicon);
  const path = parts.slice(0, paren).reverse();
  const named = path.every(({ kind, text }, i) => (i % 2 === 0 ? kind === 'word' : members.includes(text)));
  return named && (paren > 1 || !lexicon.calls.keywords.split(' ').includes(path[0]!.text))
    ? paren
    : undefined;
}

/** Whether a pattern has an operator outside its brackets, and ends in an operand: `a + b`, `!a` or `… is None`. */
export function spellsOperation({ parts, call }: Pattern, { lexicon }: Language): boolean {
  const last = parts.at(-1)!;
  const opened = parts.filter(({ kind }) => kind === 'open').length;
  const isClosed = opened === parts.filter(({ kind }) => kind === 'close').length;
  if (
    call !== undefined ||
    last.kind === 'mark' ||
    !isClosed ||
    (parts[0]!.kind === 'mark' && !parts[0]!.wild && parts[1]?.space)
  )
    return false;
  const members = lexicon.calls?.members.split(' ') ?? [];
  return parts.some(
    ({ kind, text, wild, inside, space }, i) =>
      !inside &&
      !wild &&
      (kind === 'mark' ? !members.includes(text) : kind === 'word' && i > 0 && space !== ''),
  );
}
