// A change, spelt so that a tool which only looks for the same characters puts it in the right place.
import { relative, sep } from 'node:path';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import type { FileChange } from './files.ts';

/** The whole lines that change, and as many around them as make the quote unique. */
export function exactReplacement({ before, after }: FileChange): { oldText: string; newText: string } {
  const [old, fresh] = [before, after].map((text) => text.split(/(?<=\n)/)) as [string[], string[]];
  const most = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < most && old[head] === fresh[head]) head++;
  let tail = 0;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  for (let margin = 0; ; margin = margin * 2 + 1) {
    const middle = (lines: string[]): string =>
      lines.slice(Math.max(0, head - margin), lines.length - Math.max(0, tail - margin)).join('');
    const oldText = middle(old);
    const isUnique = oldText !== '' && before.indexOf(oldText) === before.lastIndexOf(oldText);
    if (isUnique || oldText === before) return { oldText, newText: middle(fresh) };
  }
}

/** An apply_patch text, with paths from `cwd`. Nothing if no file changes, or no patch can say the change. */
export function exactPatch(changes: readonly FileChange[], cwd: string): string | undefined {
  // To Codex, a BOM is a part of the first line, and to OpenCode it is not.
  if (
    changes.some(({ hasBom, to, before, after }) => hasBom && to && linesOf(before)[0] !== linesOf(after)[0])
  )
    return undefined;
  // With `a` moved to `b` and a new `a`, the order of the sections would matter, and the changes have none.
  const paths = changes.flatMap(({ from, to }) => [...new Set([from, to])].filter(Boolean));
  if (new Set(paths).size < paths.length) return undefined;
  const name = (path: string): string => relative(cwd, path).replaceAll(sep, '/');
  const sections = changes.flatMap((change) => {
    const { from, to, after } = change;
    if (!to) return [`*** Delete File: ${name(from!)}`];
    if (!from) return [`*** Add File: ${name(to)}`, ...linesOf(after).map((line) => `+${line}`)];
    const move = to === from ? [] : [`*** Move to: ${name(to)}`];
    return [`*** Update File: ${name(from)}`, ...move, ...hunksOf(change)];
  });
  return sections.length > 0 ? ['*** Begin Patch', ...sections, '*** End Patch\n'].join('\n') : undefined;
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

/** apply_patch takes the first place that fits after the hunk before, so the context grows until that is the right one. */
function hunksOf(change: FileChange): string[] {
  const [before, after] = [change.before, change.after].map((text) =>
    change.hasBom ? text.replace(/^.*\n/, '') : text,
  ) as [string, string];
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  // A host whose exact search fails, as for the CR of each line, passes over white space at either end.
  const lines = linesOf(before).map((line) => line.trim());
  for (let context = 3; ; context *= 4) {
    const { hunks } = structuredPatch('', '', ended(before), ended(after), '', '', { context });
    // A file that only moves still needs a hunk.
    if (hunks.length === 0)
      return [
        '@@',
        ...linesOf(before)
          .slice(0, 1)
          .map((line) => ` ${line}`),
      ];
    if (context >= lines.length || hunks.every((hunk, i) => fitsFirstThere(lines, hunk, hunks[i - 1])))
      return hunks.flatMap((hunk) => ['@@', ...hunk.lines]);
  }
}

function fitsFirstThere(lines: string[], hunk: StructuredPatchHunk, previous?: StructuredPatchHunk): boolean {
  const start = hunk.oldStart - 1;
  const quoted = lines.slice(start, start + hunk.oldLines);
  for (let at = previous ? previous.oldStart - 1 + previous.oldLines : 0; at < start; at++)
    if (quoted.every((line, i) => lines[at + i] === line)) return false;
  return true;
}
