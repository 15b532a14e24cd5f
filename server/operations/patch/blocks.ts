// SEARCH/REPLACE blocks, each under its file's name or that of the block before.
import { field, say } from '../../protocol/message.ts';
import { similarityOf } from '../quote/likeness.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import { invalid, noPath, truncated } from './body.ts';

export const SEARCH = /^\s*(?:<{5,9}|-{5,9}) ?SEARCH>?\s*$/;
const REPLACE = /^\s*(?:>{5,9}|\+{5,9}) ?REPLACE\s*$/;
const DIVIDER = /^={5,9}\s*$/;
/** The backslash with which some hosts teach models to write a marker that is content. */
const ESCAPED_MARKER = /^\\(?=(?:<{7}|>{7}|\|{7})(?: |$)|(?:={7}|-{7})\s*$)/;
const FENCE = /^\s*(?:`{3,}|~{3,})[\w+#-]*\s*$/;

export function parseBlocks(lines: readonly string[], given: string | undefined): Step[] | Refusal {
  const steps: Step[] = [];
  let path = given;
  let previousEnd = -1;
  for (let at = 0; at < lines.length; at++) {
    if (REPLACE.test(lines[at]!)) return invalid('this ends a block that has no "<<<<<<< SEARCH".', at);
    if (at === lines.length - 1 && /^<+(?: [A-Z]*)?$/.test(lines[at]!))
      return truncated('its last block is only begun');
    if (!SEARCH.test(lines[at]!)) continue;
    path = nameAbove(lines.slice(previousEnd + 1, at)) ?? path;
    if (!path) return noPath();
    let end = at + 1;
    while (end < lines.length && !REPLACE.test(lines[end]!) && !SEARCH.test(lines[end]!)) end++;
    if (!REPLACE.test(lines[end] ?? ''))
      return truncated(`the block at its line ${at + 1} has no ">>>>>>> REPLACE"`);
    const body = lines.slice(at + 1, end);
    const divider = dividerOf(body, at);
    if (divider instanceof Refusal) return divider;
    const oldText = textOf(body.slice(0, divider));
    const newText = textOf(body.slice(divider + 1));
    steps.push(
      oldText.trim() === '' ? { path, create: newText } : { path, hunk: { oldText, newText, block: true } },
    );
    at = previousEnd = end;
  }
  return steps;
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${line.replace(ESCAPED_MARKER, '')}\n`).join('');
}

function nameAbove(lines: readonly string[]): string | undefined {
  const line = lines.findLast((line) => line.trim() !== '' && !FENCE.test(line));
  const name = line
    ?.slice(0, 500)
    .trim()
    .replace(/^(?:#+ |\/\/ |`{3,}\w*[ :])?\**(?:(?:file|path|filename): *)?/i, '')
    .replace(/^[`*]+|[`*:]+$/g, '');
  const looksLikePath =
    /^[^\s<>|"]*(?:\.\w+|\/[\w-]+)$|^(?:[A-Z]\w*file|README|LICENSE)$|^[\w.-]+\/[\w ./-]+\.\w+$/;
  return name && looksLikePath.test(name) ? name : undefined;
}

/** The divider's index. One inside a whole merge conflict is content, and so is a heading's underline on both sides. */
function dividerOf(body: readonly string[], at: number): number | Refusal {
  let found: number[] = [];
  let conflict: number | undefined;
  body.forEach((line, i) => {
    if (/^<{7}(?: |$)/.test(line)) conflict = found.length;
    else if (DIVIDER.test(line)) found.push(i);
    else if (/^>{7}(?: |$)/.test(line) && conflict !== undefined) {
      if (found.length === conflict + 1) found.pop();
      conflict = undefined;
    }
  });
  const usual = found.filter((i) => body[i]!.trimEnd().length === 7);
  if (usual.length > 0) found = usual;
  if (found.length === 0) return invalid('this block has no "=======" between the old text and the new.', at);
  const half = found.length >> 1;
  const heading = (i: number): string => body[found[i]! - 1] ?? '';
  const mirrored = found
    .slice(0, half)
    .every((_, i) => similarityOf(heading(i), heading(half + 1 + i)) >= 0.5);
  if (found.length % 2 === 1 && mirrored) return found[half]!;
  return invalid(
    'this block has several "=======" lines, and any could divide it.',
    at,
    say`Send it as ${field('oldText')} and ${field('newText')}.`,
  );
}
