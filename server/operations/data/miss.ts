// Why a key path names nothing, and what it probably meant.
import { field, joined, say, type Message } from '../../protocol/message.ts';
import { childrenNamed, descendants, isCollection, type DataNode } from '../../syntax/data/node.ts';
import { pathOf, spell, type Segment, type Selector } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { conflictsOf } from '../../syntax/conflicts/markers.ts';
import type { Source } from '../../syntax/source.ts';
import { limits } from '../../text/limits.ts';
import { clip } from '../listing.ts';
import { nameSimilarity, nearestNames } from '../names.ts';
import { Refusal, type Candidate } from '../refusal.ts';
import type { Step } from '../target.ts';
import { matchOf, nameOf } from './match.ts';
import { keysToCreate } from './new-keys.ts';
import {
  fieldTexts,
  isBare,
  membersOf,
  resolve,
  resolveSuffix,
  respelt,
  type Resolution,
} from './resolve.ts';

const LISTED_KEYS = 12;
const CANDIDATES = 4;
/** Unclosed, below a blank line, or JSON. A new key would put a second front matter above it. */
const ODD_FRONT_MATTER = /^\s*(?:---|\+\+\+)[ \t]*\n[\w-]+ ?[:=]|^(?:;;;\n\s*|\{\s*)"/;

/** `what` starts the sentence: "The file". */
export function pastLimit(fault: 'too-deep' | 'too-slow' | 'too-large', what: string): Refusal {
  const why = {
    'too-deep': `is nested over ${limits.nesting} levels deep`,
    'too-slow': `cannot be parsed within ${limits.parseMs} ms`,
    'too-large': 'is too large to parse',
  };
  return new Refusal(fault === 'too-slow' ? 'timeout' : 'too-large', `${what} ${why[fault]}.`, {
    advice: say`Edit it by ${field('oldText')}.`,
  });
}

/** Why no key of this file can be addressed, if that is so. */
export function unaddressable(
  source: Source,
  { fault, format, offset, fenced }: DataTree,
): Refusal | undefined {
  const { lines } = source;
  const [conflict] = conflictsOf(source).real;
  if (conflict && conflict.from < (fenced?.to ?? Infinity))
    return new Refusal(
      'syntax-error',
      `The file has a merge conflict at line ${lines.numberAt(conflict.from)}, so its keys cannot be addressed.`,
      { advice: say`Resolve that first, with ${field('conflict', true)}.` },
    );
  if (fenced?.to === 0 && ODD_FRONT_MATTER.test(source.text))
    return new Refusal(
      'syntax-error',
      'What starts the file looks like front matter, but is not YAML or TOML between two fences, from line 1.',
      { advice: say`Edit it by ${field('oldText')}.` },
    );
  if (!fault) return undefined;
  if (typeof fault === 'string') return pastLimit(fault, 'The file');
  const line = Math.min(lines.numberAt(fault.from + offset), Math.max(1, lines.count));
  const shown = clip(lines.line(line), 120, fault.from + offset - lines.start(line));
  return new Refusal(
    'syntax-error',
    `The ${fenced ? 'front matter' : 'file'} is not valid ${format.toUpperCase()}, so its keys cannot be addressed. ${clip(fault.message, 120)}, at line ${line}: ${shown.trim()}`,
    { advice: say`Edit it by ${field('oldText')}.` },
  );
}

/** `resolution` is as far as the path got. */
export function explainMiss(
  tree: DataTree,
  step: Step,
  path: readonly Segment[],
  resolution: Resolution | undefined,
): Refusal {
  const symbol = clip(step.symbol ?? '', 120);
  const section = tree.fenced ? say`For a heading, use ${field('section')}.` : undefined;
  if (!resolution || tree.fenced?.to === 0) {
    const lack = tree.fenced ? 'has no front matter' : 'is empty';
    return new Refusal('not-found', `No key ${symbol}: the file ${lack}.`, {
      advice: section,
    });
  }
  if (resolution.missing.length === 0)
    return new Refusal('not-found', say`${symbol} lies outside ${field('within')}.`);
  const node = resolution.node.target ?? resolution.node;
  const unpicked = explainSelector(tree, node, resolution.missing);
  if (unpicked) return new Refusal('not-found', `No ${symbol}: ${unpicked}.`);
  if (resolution.missing.some((segment) => isBare(segment) && segment.key === '*'))
    return new Refusal('not-found', `No ${symbol}: no key there is named *.`, {
      advice: say`For every key, add ${field('all', true)}. To create the key itself, write ["*"].`,
    });
  const suffixes = resolveSuffix(tree, path).map(({ node: found }) => candidateFor(tree, found));
  const meant = respelt(tree, path).map(({ node: found, missing }) =>
    candidateFor(tree, found, spell(pathOf(found), missing)),
  );
  const candidates = [...meant, ...nearSiblings(tree, node, resolution.missing), ...suffixes].slice(
    0,
    CANDIDATES,
  );
  const creatable = keysToCreate(tree, resolution) ? howToCreate(step, path) : '';
  return new Refusal('not-found', `No ${symbol}: ${contentsOf(node, resolution.missing)}.`, {
    candidates: candidates.length > 0 ? candidates : elsewhere(tree, path),
    advice: joined([adviceFor(node, resolution.missing), creatable, section], ' '),
  });
}

/** What stands where a selector such as `[name=x]` picked nothing. */
function explainSelector(
  tree: DataTree,
  node: DataNode,
  [first, second]: readonly Segment[],
): string | undefined {
  const among = (members: readonly DataNode[], { test }: Selector): string | undefined => {
    if (!test || members.length === 0) return undefined;
    const name = spell('', test.path) || 'the value';
    const held = [...new Set(members.flatMap((member) => fieldTexts(tree, member, test.path).slice(0, 1)))];
    if (held.length === 0) return `nothing in ${nameOf(node)} has ${name}`;
    const near = nearestNames(test.value, held, String);
    const listed = [...new Set([...near, ...held])]
      .slice(0, LISTED_KEYS)
      .map((text) => JSON.stringify(clip(text, 60)));
    const more = held.length > LISTED_KEYS ? ` and ${held.length - LISTED_KEYS} more` : '';
    return `in ${nameOf(node)}, ${name} is ${listed.join(', ')}${more}`;
  };
  if (first && 'selector' in first) return among(membersOf(tree, node, first), first);
  const named = first && 'key' in first ? childrenNamed(node, first.key) : [];
  return second && 'selector' in second ? among(named, second) : undefined;
}

function howToCreate(
  { newText, value, at, rename, existing }: Step,
  [first, ...rest]: readonly Segment[],
): Message {
  if (existing) return say`To create it, leave ${field('existing')} out.`;
  if (at === 'before' || at === 'after' || rename !== undefined) return '';
  if (newText) return say`To create it, send ${field('value')} in place of ${field('newText')}.`;
  if (value === undefined || !first || !('key' in first)) return '';
  return `To create it at the top level, write ${spell(`[${JSON.stringify(first.key)}]`, rest)}.`;
}

function contentsOf(node: DataNode, [first, second]: readonly Segment[]): string {
  if (node.depth < 0) return `the root element is ${node.children[0]!.key}`;
  const name = nameOf(node);
  const range = (count: number): string => (count === 1 ? '[0]' : `[0] to [${count - 1}]`);
  const { length } = node.children;
  if (node.kind === 'array') return length === 0 ? `${name} is empty` : `${name} has only ${range(length)}`;
  if (!isCollection(node) && node.kind !== 'element')
    return `${name} is a plain ${node.kind}, with nothing in it`;
  const same = node.children.filter(({ key }) => 'key' in first! && key === first.key);
  if (same.length > 0 && second && 'index' in second)
    return `${name} has only ${same[0]!.key}${range(same.length)}`;
  const keys = [...new Set(node.children.map(({ key }) => clip(key!, 40)))];
  const more = keys.length > LISTED_KEYS ? ` and ${keys.length - LISTED_KEYS} more` : '';
  return length === 0 ? `${name} is empty` : `${name} has ${keys.slice(0, LISTED_KEYS).join(', ')}${more}`;
}

function adviceFor(node: DataNode, missing: readonly Segment[]): Message {
  if (node.kind !== 'array' && !missing.some((segment) => 'index' in segment)) return '';
  return say`A missing index is never created. To append, name the array and add ${field('at', 'end')}.`;
}

function candidateFor(tree: DataTree, node: DataNode, symbol = pathOf(node)): Candidate {
  const { from, to, label } = matchOf(tree, { node, missing: [] });
  return { from, to, label, amend: { symbol } };
}

/** The nodes that the path reaches if its first missing key is a misspelling. */
function nearSiblings(tree: DataTree, node: DataNode, [first, ...rest]: readonly Segment[]): Candidate[] {
  if (!first || !('key' in first) || node.kind === 'array') return [];
  const others = node.children.filter(({ key }) => key !== first.key);
  return nearestNames(first.key, others, ({ key }) => key!).map((near) => {
    const [resolution] = resolve(tree, [near], rest);
    if (resolution!.missing.length > 0) return candidateFor(tree, near, spell(pathOf(near), rest));
    return { ...candidateFor(tree, resolution!.node), similarity: nameSimilarity(first.key, near.key!) };
  });
}

/** Keys anywhere that are like the path's last one. */
function elsewhere(tree: DataTree, path: readonly Segment[]): Candidate[] {
  const last = path.at(-1);
  if (!last || !('key' in last)) return [];
  const keyed = descendants(tree.roots).filter(({ key }) => key !== undefined);
  const near = nearestNames(last.key, keyed, ({ key }) => key!);
  return near
    .filter(({ key }) => nameSimilarity(last.key, key!) >= 0.7)
    .map((node) => candidateFor(tree, node));
}
