// Cuts a patch into steps, whichever of the three formats it is in and whatever is wrapped around it.
// A patch that is malformed or cut short gives no steps at all.
import { withoutBom } from '../../text/bom.ts';
import { indentOf } from '../../text/indent.ts';
import { toLf } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import { parseBlocks, SEARCH } from './blocks.ts';
import { changesNothing, headerOf, invalid, isBodyLine, noPath, truncated } from './body.ts';
import { anchoredHunks, BEGIN, FILE, parseEnvelopes } from './envelope.ts';
import { opensFile, parseUnified } from './unified.ts';

type Parser = (
  lines: readonly string[],
  path: string | undefined,
  raw: readonly string[],
) => Step[] | Refusal;

const FENCE = /^(`{3,}|~{3,})/;
const HEREDOC = /<<-? ?['"]?([A-Za-z_]\w*)['"]?\s*$/;

/** `path` stands for the file of hunks that name none. */
export function parsePatch(patch: string, path?: string): Step[] | Refusal {
  const lines = dedented(toLf(withoutBom(patch)).split('\n'));
  const start = lines.findIndex((_, at) => parserAt(lines, at));
  const parser = start < 0 ? parseBare : parserAt(lines, start)!;
  const steps = parser(lines, path, withoutBom(patch).split('\n'));
  if (steps instanceof Refusal) return steps;
  // The other formats have an end marker of their own.
  const closer =
    parser === parseUnified || parser === parseBare ? closerOf(lines, Math.max(start, 1)) : undefined;
  if (closer && !lines.slice(Math.max(start, 1)).some((line) => line.startsWith(closer))) {
    return truncated(`its closing ${closer} is missing`);
  }
  return steps.length > 0 ? steps.map(hunkWithoutBom) : noHunk();
}

/** A diff of a file's first line shows its BOM, which the document keeps apart from the text. */
function hunkWithoutBom(step: Step): Step {
  const { hunk } = step;
  const addsBom = hunk?.spelt && (hunk.line ?? 1) <= 1 && hunk.newText.startsWith('\ufeff');
  if (!hunk || !(addsBom || hunk.oldText.startsWith('\ufeff'))) return step;
  const oldText = withoutBom(hunk.oldText);
  const newText = hunk.newText.replace(/^\ufeff/m, '');
  return { ...step, hunk: { ...hunk, oldText, newText, unmarked: undefined } };
}

function noHunk(): Refusal {
  return invalid(
    'The patch has no hunk.',
    undefined,
    'Send "*** Begin Patch" sections, a unified diff or SEARCH/REPLACE blocks.',
  );
}

function parserAt(lines: readonly string[], at: number): Parser | undefined {
  const line = lines[at]!;
  if (BEGIN.test(line.slice(0, 300)) || FILE.test(line)) return parseEnvelopes;
  if (SEARCH.test(line)) return parseBlocks;
  if (line.startsWith('diff --git ') || opensFile(lines, at)) return parseUnified;
  if (!line.startsWith('@@')) return undefined;
  return headerOf(line).line === undefined ? parseBare : parseUnified;
}

/** A patch may be indented as a whole, as in a list item or a script. */
function dedented(lines: string[]): string[] {
  const filled = lines.filter((line) => line.trim() !== '');
  const indent = indentOf(filled[0] ?? '');
  const whole = indent !== '' && filled.every((line) => line.startsWith(indent));
  return whole ? lines.map((line) => line.slice(indent.length)) : lines;
}

/** What closes the fence or heredoc that is open at a line. */
function closerOf(lines: readonly string[], at: number): string | undefined {
  let closer: string | undefined;
  for (const line of lines.slice(0, at)) {
    if (closer && line.startsWith(closer)) closer = undefined;
    else if (!isBodyLine(line)) closer ??= FENCE.exec(line)?.[1] ?? HEREDOC.exec(line.slice(-100))?.[1];
  }
  return closer;
}

/** Hunks with no file header. The first may lack its `@@` too. */
function parseBare(lines: readonly string[], path: string | undefined): Step[] | Refusal {
  const marked = lines.findIndex((line) => line.startsWith('@@'));
  const opening = lines.slice(0, marked < 0 ? 1 : marked).findLastIndex((line) => !isBodyLine(line));
  const closer = closerOf(lines, opening + 1);
  const from =
    opening >= 0 &&
    !closer &&
    marked >= 0 &&
    lines.slice(opening + 1, marked).every((line) => !/^[-+]\S/.test(line))
      ? marked
      : opening + 1;
  if (marked < 0 && ((opening >= 0 && !closer) || !lines.some((line) => /^[-+]/.test(line)))) return noHunk();
  const end = lines.findIndex(
    (line, at) => at >= from && (line.startsWith(closer ?? '*** End Patch') || isProseAfter(lines, at)),
  );
  if (end >= 0 && lines.slice(end).some((line) => /^(?:@@|\+)/.test(line)))
    return invalid('hunks go on after this line, which is none of theirs.', end);
  const hunks = anchoredHunks(lines, from, end < 0 ? lines.length : end);
  if (hunks instanceof Refusal) return hunks;
  if (hunks.every(changesNothing)) return noHunk();
  return path ? hunks.map((hunk) => ({ path, hunk })) : noPath();
}

/** Whether a line is a sentence after an empty line, and so no part of the patch. */
function isProseAfter(lines: readonly string[], at: number): boolean {
  return lines[at - 1] === '' && /^\p{Lu}.* .*[.:!]$/u.test(lines[at]!);
}
