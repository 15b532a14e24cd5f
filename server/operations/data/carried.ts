// A value that `from` takes from one key to another. It travels as text, without its key.
import { formatSyntax } from '../../syntax/data/formats.ts';
import { isCollection } from '../../syntax/data/node.ts';
import { parsePath, type Segment } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { blanksAfter } from '../../text/indent.ts';
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';
import type { Step } from '../target.ts';
import { formatRules } from './formats.ts';
import type { KeyMatch } from './match.ts';
import type { NewValue } from './values.ts';

/** The text that `from` takes: a whole element, or a value with its YAML tag or dashes and its line comment. */
export function carriedSpan({ text, format, offset }: DataTree, match: KeyMatch): Span {
  const { node } = match.resolution;
  if (node.kind === 'element') return match.extent!;
  const marker = formatRules[format].carriesComment ? formatSyntax[format].comments.line : undefined;
  const commented = marker && node.from < node.to && text.startsWith(marker, blanksAfter(text, node.to));
  const dashed = node.style === 'block' && isCollection(node) && node.parent?.kind === 'array';
  const from = dashed ? lineStart(text, node.start) : node.tag?.from;
  return {
    from: from === undefined ? match.from : from + offset,
    to: commented ? lineEnd(text, node.to) + offset : match.to,
  };
}

function originOf({ from }: Step): Segment[] | undefined {
  return from?.symbol === undefined ? undefined : parsePath(from.symbol);
}

/** The key that a carried value had. */
export function originKey(step: Step): string | undefined {
  const last = originOf(step)?.at(-1);
  return last && 'key' in last ? last.key : undefined;
}

export function carriedValue(tree: DataTree, step: Step): NewValue | undefined {
  const text = step.newText!;
  const rules = formatRules[tree.format];
  if (!rules.readCarried) return rules.readValue(tree, text);
  return rules.readCarried(tree, { text, origin: originOf(step), moves: step.move === true });
}
