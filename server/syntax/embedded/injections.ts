// Finds the places for embedded text in a file, by its language's `injections.scm`.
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
function byQuery({ language, grammars, tree }: Source): Injection[] {
  const query = tree && injectionRulesOf(language, grammars)?.query;
  if (!query) return [];
  const matches = query.matches(tree.rootNode, { maxStartDepth: limits.nesting });
  const byStart = new Map<number, Injection>();
  for (const { captures, setProperties } of matches.sort((a, b) => a.patternIndex - b.patternIndex)) {
    const [content, named] = ['injection.content', 'injection.language'].map(
      (capture) => captures.find(({ name }) => name === capture)?.node,
    );
    byStart.set(content!.startIndex, {
      from: content!.startIndex,
      to: content!.endIndex,
      name: named?.text ?? setProperties?.['injection.language'] ?? '',
      standing: (setProperties?.['injection.standing'] ?? 'code') as Standing,
    });
  }
  return [...byStart.values()];
}
