// Key paths as text: `jobs.build.steps[0]`, `exports["./a.js"]`, `Project.@Sdk`, `containers[name=app]`, `jobs[*]`.
import { countWhile } from '../../text/lists.ts';
import { childrenNamed, type DataNode } from './node.ts';

export type Segment =
  /** A `bare` key had no quotes, so it may be one part of a key that holds dots. */
  { readonly key: string; readonly bare: boolean } | { readonly index: number } | Selector;

/** `[*]`, `[name=x]`, or a bare `*` that stands for every key. */
export interface Selector {
  /** As it was written. */
  readonly selector: string;
  readonly test?: FieldTest;
}

/** A path below a value, and what must stand there. */
export interface FieldTest {
  readonly path: readonly Segment[];
  readonly value: string;
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const BRACKETED = new RegExp(String.raw`\[ *(?:(-?\d+)|(${QUOTED})) *\]`, 'y');
const DOTTED = new RegExp(String.raw`(${QUOTED})(?=[.[]|$)|[^.[]*`, 'y');
const FIELD = String.raw`(?:[^=![\]"']|\[-?\d+\]|\[(?:${QUOTED})\]|${QUOTED})*`;
const SELECTOR = new RegExp(String.raw`\[(?: *\* *|(${FIELD})==?(?: *(${QUOTED}) *|([^\]]*)))\]`, 'y');
const MAX_LENGTH = 20_000;

/** The segments of a path, or nothing when it is malformed. The empty path is the whole document. */
export function parsePath(path: string): Segment[] | undefined {
  if (path.length > MAX_LENGTH) return undefined;
  const segments: Segment[] = [];
  for (let at = 0; at < path.length;) {
    if (at > 0 && path[at] !== '.' && path[at] !== '[') return undefined;
    if (path[at] === '.' && segments.length > 0) at++;
    const bracketed = path[at] === '[';
    const selector = bracketed ? selectorAt(path, at) : undefined;
    if (selector) {
      segments.push(selector);
      at += selector.selector.length;
      continue;
    }
    const pattern = bracketed ? BRACKETED : DOTTED;
    pattern.lastIndex = at;
    const hit = pattern.exec(path);
    if (!hit) return undefined;
    at = pattern.lastIndex;
    const quoted = hit[bracketed ? 2 : 1];
    const key = quoted === undefined ? hit[0] : unquote(quoted);
    if (key === undefined) return undefined;
    segments.push(bracketed && !quoted ? { index: Number(hit[1]) } : { key, bare: !quoted });
  }
  return segments;
}

function selectorAt(text: string, at: number): Selector | undefined {
  SELECTOR.lastIndex = at;
  const [selector, name, quoted, plain] = SELECTOR.exec(text) ?? [];
  if (selector === undefined) return undefined;
  if (name === undefined) return { selector };
  // `[.name=x]` is how jq's users write it, and `[.=x]` or `[=x]` tests the item itself.
  const path = parsePath(name.trim().replace(/^\./, ''));
  const value = quoted === undefined ? plain!.trim() : unquote(quoted);
  return path && value !== undefined ? { selector, test: { path, value } } : undefined;
}

function unquote(quoted: string): string | undefined {
  if (quoted[0] === "'") return quoted.slice(1, -1);
  try {
    return JSON.parse(quoted) as string;
  } catch {
    return undefined;
  }
}

/** A path with one more key or index. */
export function extendPath(path: string, step: string | number): string {
  if (typeof step === 'number') return `${path}[${step}]`;
  if (!/^[^\s.[\]"'\p{C}]+$/u.test(step)) return `${path}[${JSON.stringify(step)}]`;
  return path === '' ? step : `${path}.${step}`;
}

/** A path with more segments. */
export function spell(base: string, path: readonly Segment[]): string {
  return path.reduce((text, segment) => {
    if (!('selector' in segment)) return extendPath(text, 'key' in segment ? segment.key : segment.index);
    return segment.selector === '*' ? extendPath(text, '*') : text + segment.selector;
  }, base);
}

/** The path that names a node. */
export function pathOf(node: DataNode): string {
  const above = node.parent ? pathOf(node.parent) : '';
  if (node.key === undefined) return node.parent ? extendPath(above, node.index) : '';
  const rank = rankOf(node);
  return rank === undefined ? extendPath(above, node.key) : extendPath(extendPath(above, node.key), rank);
}

/** An element's index among those of its name, when there are several. */
export function rankOf(node: DataNode): number | undefined {
  const same = node.kind === 'element' && node.parent ? childrenNamed(node.parent, node.key!) : [];
  return same.length > 1 ? countWhile(same, ({ index }) => index < node.index) : undefined;
}
