// A language's `invalid.scm`: code that its grammar accepts and its compiler rejects, such as `f(a=1, b)`.
import type { Node, Query } from 'web-tree-sitter';
import type { Span } from '../../text/lines.ts';
import type { Problem } from '../items.ts';
import type { Language } from '../language.ts';
import type { Source } from '../source.ts';
import { spanOf } from './captures.ts';

/** A pattern that pairs siblings has as many partial matches as a list has pairs. */
const MAX_PARTIAL_MATCHES = 256;

const queries = new WeakMap<Language, Query | undefined>();

function queryOf({ grammars, language }: Source): Query | undefined {
  if (!queries.has(language)) {
    const text = grammars.queryText(language.id, 'invalid');
    queries.set(language, text ? grammars.compile(language, text) : undefined);
  }
  return queries.get(language);
}

export function hasInvalidRules(source: Source): boolean {
  return queryOf(source) !== undefined;
}

/** The invalid code in and around some lines, in order. */
export function invalidCode(source: Source, { from, to }: Span): Problem[] {
  const query = queryOf(source);
  const { tree } = source;
  if (!query || !tree) return [];
  const matches = query.matches(tree.rootNode, {
    startPosition: source.pointAt(Math.max(0, from - 1)),
    endPosition: source.pointAt(Math.min(source.text.length, to + 1)),
    matchLimit: MAX_PARTIAL_MATCHES,
  });
  const found = new Map<number, Problem>();
  const firsts = new Map<string, number>();
  for (const { captures, setProperties } of matches) {
    const captured = (wanted: string): Node | undefined => captures.find(({ name }) => name === wanted)?.node;
    const node = captured('invalid');
    const list = captured('once-in');
    if (node && list) {
      const key = `${list.id} ${node.text}`;
      firsts.set(key, firsts.get(key) ?? node.startIndex);
      if (firsts.get(key) === node.startIndex) continue;
    }
    if (
      node &&
      hasParent(captured('child'), setProperties?.['only-in']) &&
      !follows(node, setProperties?.['unless-after']) &&
      !isWithin(node, setProperties?.['unless-within'])
    )
      found.set(node.startIndex, { ...spanOf(node), message: setProperties!.message! });
  }
  return [...found.values()].sort((a, b) => a.from - b.from);
}

/** A pattern that starts at the root would say the same, but tree-sitter then visits every top-level node. */
function hasParent(child: Node | undefined, types: string | null | undefined): boolean {
  return !types || types.split(' ').includes(child?.parent?.type ?? '');
}

function isWithin(node: Node, types: string | null | undefined): boolean {
  const names = types?.split(' ');
  for (let at = names && node.parent; at; at = at.parent) if (names!.includes(at.type)) return true;
  return false;
}

/** Whether an earlier sibling is, or starts with, a node of one of some types. A query cannot say that none is. */
function follows(node: Node, types: string | null | undefined): boolean {
  const names = types?.split(' ');
  for (let at = names && node.previousNamedSibling; at; at = at.previousNamedSibling)
    if (names!.includes(at.type) || names!.includes(at.firstChild?.type ?? '')) return true;
  return false;
}
