// Unified diffs, with or without git's headers. Line numbers and counts may be wrong, or missing.
import { withoutBom } from '../../text/bom.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import {
  changesNothing,
  headerOf,
  hunkOf,
  invalid,
  isBodyLine,
  noPath,
  strayLine,
  truncated,
  type HunkHeader,
} from './body.ts';
import type { Hunk } from '../target.ts';
import { gitPaths, pathsOf, unquote, type Paths } from './paths.ts';

/** One file's part of a diff. */
interface FileDiff extends Paths {
  /** It opens with `diff --git`. */
  fromGit?: boolean;
  executable?: boolean;
  /** Its `---` and `+++` lines have been read. */
  named?: boolean;
  readonly hunks: Hunk[];
}

const UNSUPPORTED =
  /^(?:GIT binary patch|Binary files .* differ|copy from |(?:old|new|new file) mode 1[26]|@@@ )/;
const CLOSING = /^(?:`{3,}|~{3,}|EOF)\s*$/;
/** The line with which `git format-patch` opens its signature. */
const SIGNATURE = '-- ';

export function opensFile(lines: readonly string[], at: number): boolean {
  return lines[at]!.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') === true;
}

/** `raw` has the same lines with their CRs. */
export function parseUnified(
  lines: readonly string[],
  path: string | undefined,
  raw: readonly string[],
): Step[] | Refusal {
  const files = readFiles(lines, path, raw);
  if (files instanceof Refusal) return files;
  const steps = files.map((file) => stepsOf(file, path));
  return steps.find((step) => step instanceof Refusal) ?? (steps as Step[][]).flat();
}

function readFiles(
  lines: readonly string[],
  path: string | undefined,
  raw: readonly string[],
): FileDiff[] | Refusal {
  const files: FileDiff[] = [];
  /** Where the last hunk ended, if that may be early: at a line that lost its leading space. */
  let brokenAt: number | undefined;
  for (let at = 0; at < lines.length;) {
    const line = lines[at]!;
    const file = files.at(-1);
    if (UNSUPPORTED.test(line))
      return invalid('binary files, copies, links and merges cannot be patched.', at, 'Leave that part out.');
    if (line.startsWith('diff --git ')) {
      files.push({ ...gitPaths(line), fromGit: true, hunks: [] });
      brokenAt = undefined;
      at++;
    } else if (opensFile(lines, at)) {
      if (!file || file.named || file.hunks.length > 0) files.push({ hunks: [] });
      takeNames(files.at(-1)!, pathsOf(line, lines[at + 1]!));
      brokenAt = undefined;
      at += 2;
    } else if (opensHunk(line, file)) {
      if (!file) files.push({ before: path, after: path, hunks: [] });
      const read = readHunk(lines, at);
      if (read instanceof Refusal) return read;
      addHunk(files.at(-1)!, read.hunk, raw.slice(at, read.end));
      brokenAt = read.complete ? undefined : read.end;
      at = read.end;
    } else {
      if (brokenAt !== undefined && continuesHunk(lines, at, brokenAt)) return strayLine(lines, brokenAt);
      if (file && endsInFileHeader(lines, at)) return truncated('it ends in a file header');
      if (file?.hunks.length === 0) readGitHeader(line, file);
      at++;
    }
  }
  return files;
}

function takeNames(file: FileDiff, paths: Paths): void {
  const { created, deleted } = paths;
  Object.assign(file, file.isCertain ? {} : paths, created && { created }, deleted && { deleted }, {
    named: true,
  });
}

/**
 * A CR on the `@@` line came with the patch's own line endings. Otherwise the hunk's endings and BOM are meant, if git
 * made it or if it changes nothing else.
 */
function addHunk(file: FileDiff, hunk: Hunk, [header, ...body]: readonly string[]): void {
  const isFaithful = header!.startsWith('@@') && !header!.endsWith('\r');
  const isMeant = file.fromGit || withoutBom(hunk.oldText) === withoutBom(hunk.newText);
  const isSigned = body.at(-1) === SIGNATURE && !hunk.oldText.endsWith('- \n');
  const own = isFaithful && isMeant && hunkOf(isSigned ? body.slice(0, -1) : body);
  file.hunks.push(own ? { ...hunk, spelt: { oldText: own.oldText, newText: own.newText } } : hunk);
}

/** A file's first hunk may lack its `@@` line. */
function opensHunk(line: string, file: FileDiff | undefined): boolean {
  return line.startsWith('@@') || (file?.named === true && file.hunks.length === 0 && /^[ +-]/.test(line));
}

/** Whether a line after a broken hunk is more of it. Further down, `- Renamed x` is a bullet of the prose. */
function continuesHunk(lines: readonly string[], at: number, brokenAt: number): boolean {
  const line = lines[at]!;
  return /^(?:\+|-(?! \p{L}))/u.test(line) || (at === brokenAt + 1 && /^[ -]/.test(line));
}

function endsInFileHeader(lines: readonly string[], at: number): boolean {
  return /^--- \S+$/.test(lines[at]!) && lines.slice(at + 1).every((line) => line.trim() === '');
}

function readGitHeader(line: string, file: FileDiff): void {
  const [, side, name] = /^rename (from|to) (.+)$/.exec(line) ?? [];
  if (name) Object.assign(file, { [side === 'from' ? 'before' : 'after']: unquote(name), isCertain: true });
  const [, isNew, mode] = /^new (file )?mode 100(\d)\d\d$/.exec(line) ?? [];
  if (mode && (!isNew || mode === '7')) file.executable = mode === '7';
  if (line.startsWith('new file mode')) file.created = true;
  if (line.startsWith('deleted file mode')) file.deleted = true;
}

function readHunk(
  lines: readonly string[],
  start: number,
): { hunk: Hunk; end: number; complete: boolean } | Refusal {
  const hasHeader = lines[start]!.startsWith('@@');
  const header: HunkHeader = hasHeader ? headerOf(lines[start]!) : { text: '' };
  const body = scanBody(lines, hasHeader ? start + 1 : start, header);
  const { first, end, countsMet } = body;
  const anchors = header.line === undefined && header.text ? [header.text] : [];
  const hunk = hunkOf(lines.slice(first, end), { line: header.line, anchors, heading: header.text });
  if (!hunk) return refuseEmptyHunk(lines, start, end);
  if (isCutShort(lines, body)) return truncated('its last hunk ends before the lines that its header counts');
  const signed = lines[end] === SIGNATURE;
  return {
    hunk,
    end: signed ? end + 1 : end,
    complete: CLOSING.test(lines[end] ?? '') || (countsMet && (signed || lines[end - 1] === '')),
  };
}

/** The lines of a hunk below its header. */
interface Body {
  readonly first: number;
  readonly end: number;
  /** How many more lines the header counts on each side. NaN, when it has no counts. */
  readonly oldLeft: number;
  readonly newLeft: number;
  /** It has just the lines that the header counts, empty ones at its end aside. */
  readonly countsMet: boolean;
}

function scanBody(lines: readonly string[], first: number, header: HunkHeader): Body {
  let oldLeft = header.oldCount ?? NaN;
  let newLeft = header.newCount ?? NaN;
  let countsMet = false;
  let end = first;
  for (; end < lines.length && isBodyLine(lines[end]!); end++) {
    const line = lines[end]!;
    // With one line left on each side, `--- a` and `+++ b` change the line `-- a` to `++ b`.
    const isLastPair = oldLeft === 1 && newLeft === 1;
    if (!isLastPair && opensNextFile(lines, end, countsMet)) break;
    if (countsMet && line === SIGNATURE) break;
    if (line[0] !== '+' && line[0] !== '\\') oldLeft--;
    if (line[0] !== '-' && line[0] !== '\\') newLeft--;
    countsMet = (oldLeft === 0 && newLeft === 0) || (countsMet && line === '');
  }
  return { first, end, oldLeft, newLeft, countsMet };
}

/** Inside a hunk, `---` and `+++` lines are a file header only if the hunk is full or no more of it follows. */
function opensNextFile(lines: readonly string[], at: number, countsMet: boolean): boolean {
  if (!opensFile(lines, at)) return false;
  const next = lines[at + 2];
  return countsMet || !next || next.startsWith('@@');
}

function refuseEmptyHunk(lines: readonly string[], start: number, end: number): Refusal {
  const changesFollow = lines.slice(end).some((line) => /^[+-]/.test(line));
  return changesFollow && !/^(?:@@|diff |--- )/.test(lines[end]!)
    ? strayLine(lines, end)
    : truncated(`the hunk at its line ${start + 1} has no lines`);
}

/** Counts are often wrong, so they show a cut only when the patch stops short of lines that it promised to add. */
function isCutShort(lines: readonly string[], { first, end, oldLeft, newLeft }: Body): boolean {
  if (end < lines.length) return false;
  const last = lines.slice(first, end).findLast((line) => line !== '')!;
  const endsMidChange = last[0] === '-' || (last[0] === '+' && lines.at(-1) !== '');
  // The scan counted these as context.
  const emptyLines = lines.length - 1 - lines.lastIndexOf(last);
  return endsMidChange && newLeft > Math.max(oldLeft, -emptyLines);
}

function stepsOf(
  { before, after, created, deleted, hunks, executable, unprefixed }: FileDiff,
  given: string | undefined,
): Step[] | Refusal {
  const path = (created ? after : before) || given;
  if (!path) return noPath();
  if (deleted)
    return [{ path, delete: true, removed: hunks.map(({ oldText }) => oldText).join('') || undefined }];
  const modes = executable === undefined ? [] : [{ path: after || path, executable }];
  if (created) {
    if (hunks.some(({ oldText }) => oldText.trim() !== ''))
      return invalid(`The new file ${path} has lines that do not start with "+".`);
    const text = hunks.map(({ spelt, newText }) => spelt?.newText ?? newText).join('');
    return [{ path, create: hunks.at(-1)?.unended ? text.slice(0, -1) : text }, ...modes];
  }
  const moves = after && after !== path ? [{ path, moveTo: after }] : [];
  if (moves.length + modes.length === 0 && hunks.every(changesNothing))
    return invalid(`The patch changes nothing in ${path}: it has no "-" or "+" line.`);
  return [...hunks.map((hunk) => ({ path, hunk, unprefixed })), ...moves, ...modes];
}
