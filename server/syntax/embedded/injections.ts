// Finds the places for embedded text in a file, by its language's `injections.scm`.
import type { Query, Tree } from 'web-tree-sitter';
import { ordered } from '../../text/changes.ts';
import { limits } from '../../text/limits.ts';
import type { Source } from '../source.ts';
import {
  frontMatterInjection,
  injectionRulesOf,
  injectionsByRegex,
  type Injection,
  type Standing,
} from '../injection-rules.ts';
import { findInWindows, type Window } from '../windows.ts';
import { inSlices } from '../yielding.ts';

/** In characters: a longer text is searched a window at a time, with other requests let in between. */
const LONG_TEXT = 300_000;
const WINDOW = 40_000;

interface Found {
  readonly pattern: number;
  readonly injection: Injection;
}

/** In order, and apart. */
export function injectionsOf(source: Source): Injection[] {
  const rules = injectionRulesOf(source.language, source.grammars);
  const matter = frontMatterInjection(source, source.text);
  const apart: Injection[] = matter ? [matter] : [];
  for (const injection of ordered([...injectionsByRegex(source.text, rules), ...byQuery(source)]))
    if (injection.from >= (apart.at(-1)?.to ?? 0)) apart.push(injection);
  return apart;
}

/** Of several patterns that match one node, the last in the file holds. */
function byQuery(source: Source): Injection[] {
  const { language, grammars, tree, text } = source;
  const query = tree && injectionRulesOf(language, grammars)?.query;
  if (!query) return [];
  const steps = (): Generator<void, Found[]> =>
    findInWindows(source, WINDOW, (window) => find(query, tree, window));
  const sliced =
    text.length > LONG_TEXT ? inSlices(query, text, () => source.whileHolding(tree, steps())) : undefined;
  const found = (sliced ?? find(query, tree)).toSorted((a, b) => a.pattern - b.pattern);
  return [...new Map(found.map(({ injection }) => [injection.from, injection])).values()];
}

function find(query: Query, tree: Tree, window?: Window): Found[] {
  const matches = query.matches(tree.rootNode, { maxStartDepth: limits.nesting, ...window });
  return matches.map(({ captures, setProperties, patternIndex }) => {
    const [content, named] = ['injection.content', 'injection.language'].map(
      (capture) => captures.find(({ name }) => name === capture)?.node,
    );
    const injection = {
      from: content!.startIndex,
      to: content!.endIndex,
      name: named?.text ?? setProperties?.['injection.language'] ?? '',
      standing: (setProperties?.['injection.standing'] ?? 'code') as Standing,
    };
    return { pattern: patternIndex, injection };
  });
}
