// Unified diffs, with or without git's headers. Line numbers and counts may be wrong, or missing.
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
  type Header,
} from './body.ts';
import type { Hunk } from '../target.ts';
import { gitPaths, pathsOf, unquote } from './paths.ts';

/** One file's part of a diff. */
interface Section {
  before?: string;
  after?: string;
  created?: boolean;
  deleted?: boolean;
  /** Its `---` and `+++` lines have been read. */
  named?: boolean;
  readonly hunks: Hunk[];
}

const UNSUPPORTED =
  /^(?:GIT binary patch|Binary files .* differ|copy from |old mode |new file mode 1[26]|@@@ )/;
const CLOSING = /^(?:`{3,}|~{3,}|EOF)\s*$/;

export function opensFile(lines: readonly string[], at: number): boolean {
  return lines[at]!.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') === true;
}

export function parseUnified(lines: readonly string[], path: string | undefined): Step[] | Refusal {
  const sections: Section[] = [];
  /** The last hunk may have ended early, at a line that lost its first character. */
  let brokenAt: number | undefined;
  for (let at = 0; at < lines.length;) {
    const line = lines[at]!;
    const section = sections.at(-1);
    if (UNSUPPORTED.test(line))
      return invalid(
        'binary files, copies, links, modes and merges cannot be patched.',
        at,
        'Leave that part out.',
      );
    if (line.startsWith('diff --git ')) {
      sections.push({ ...gitPaths(line), hunks: [] });
      [at, brokenAt] = [at + 1, undefined];
    } else if (opensFile(lines, at)) {
      if (!section || section.named || section.hunks.length > 0) sections.push({ hunks: [] });
      Object.assign(sections.at(-1)!, pathsOf(line, lines[at + 1]!), { named: true });
      [at, brokenAt] = [at + 2, undefined];
    } else if (
      line.startsWith('@@') ||
      (section?.named && section.hunks.length === 0 && /^[ +-]/.test(line))
    ) {
      if (!section) sections.push({ before: path, after: path, hunks: [] });
      const read = readHunk(lines, at);
      if (read instanceof Refusal) return read;
      sections.at(-1)!.hunks.push(read.hunk);
      [at, brokenAt] = [read.end, read.complete ? undefined : read.end];
    } else if (brokenAt !== undefined && /^(?:\+|-(?! \p{L}))/u.test(line)) return strayLine(lines, brokenAt);
    else if (brokenAt !== undefined && at === brokenAt + 1 && /^[ -]/.test(line))
      return strayLine(lines, brokenAt);
    else if (
      section &&
      /^--- \S+$/.test(line) &&
      !lines
        .slice(at + 1)
        .join('')
        .trim()
    )
      return truncated('it ends in a file header');
    else {
      if (section?.hunks.length === 0) readGitHeader(line, section);
      at++;
    }
  }
  const steps = sections.map((section) => stepsOf(section, path));
  return steps.find((step) => step instanceof Refusal) ?? (steps as Step[][]).flat();
}

function readGitHeader(line: string, section: Section): void {
  const [, side, name] = /^rename (from|to) (.+)$/.exec(line) ?? [];
  if (name) section[side === 'from' ? 'before' : 'after'] = unquote(name);
  if (line.startsWith('new file mode')) section.created = true;
  if (line.startsWith('deleted file mode')) section.deleted = true;
}

function readHunk(
  lines: readonly string[],
  start: number,
): { hunk: Hunk; end: number; complete: boolean } | Refusal {
  const header: Header = lines[start]!.startsWith('@@') ? headerOf(lines[start]!) : { text: '' };
  const first = lines[start]!.startsWith('@@') ? start + 1 : start;
  let [oldLeft, newLeft] = [header.oldCount ?? NaN, header.newCount ?? NaN];
  let [end, counted] = [first, false];
  for (; end < lines.length && isBodyLine(lines[end]!); end++) {
    const line = lines[end]!;
    const isContent = oldLeft === 1 && newLeft === 1;
    if (
      opensFile(lines, end) &&
      !isContent &&
      (lines[end + 2]?.startsWith('@@') || !lines[end + 2] || counted)
    )
      break;
    if (counted && line === '-- ') break;
    if (line[0] !== '+' && line[0] !== '\\') oldLeft--;
    if (line[0] !== '-' && line[0] !== '\\') newLeft--;
    counted = (oldLeft === 0 && newLeft === 0) || (counted && line === '');
  }
  const anchors = header.line === undefined && header.text ? [header.text] : [];
  const hunk = hunkOf(lines.slice(first, end), { line: header.line, anchors, heading: header.text });
  if (!hunk && lines.slice(end).some((line) => /^[+-]/.test(line)) && !/^(?:@@|diff |--- )/.test(lines[end]!))
    return strayLine(lines, end);
  if (!hunk) return truncated(`the hunk at its line ${start + 1} has no lines`);
  // Counts are often wrong, so they show a cut only when the patch stops short of lines that it promised to add.
  const last = lines.slice(first, end).findLast((line) => line !== '')!;
  const stopsShort = last[0] === '-' || (last[0] === '+' && lines.at(-1) !== '');
  const padding = lines.length - 1 - lines.lastIndexOf(last);
  if (end === lines.length && newLeft > Math.max(oldLeft, -padding) && stopsShort) {
    return truncated('its last hunk ends before the lines that its header counts');
  }
  const closed = CLOSING.test(lines[end] ?? '');
  return {
    hunk,
    end: lines[end] === '-- ' ? end + 1 : end,
    complete: closed || (counted && (lines[end - 1] === '' || lines[end] === '-- ')),
  };
}

function stepsOf(
  { before, after, created, deleted, hunks }: Section,
  given: string | undefined,
): Step[] | Refusal {
  const path = (created ? after : before) || given;
  if (!path) return noPath();
  if (deleted)
    return [{ path, delete: true, removed: hunks.map(({ oldText }) => oldText).join('') || undefined }];
  if (created) {
    if (hunks.some(({ oldText }) => oldText.trim() !== ''))
      return invalid(`The new file ${path} has lines that do not start with "+".`);
    const text = hunks.map(({ newText }) => newText).join('');
    return [{ path, create: hunks.at(-1)?.unended ? text.slice(0, -1) : text }];
  }
  const moves = after && after !== path ? [{ path, moveTo: after }] : [];
  if (moves.length === 0 && hunks.every(changesNothing))
    return invalid(`The patch changes nothing in ${path}: it has no "-" or "+" line.`);
  return [...hunks.map((hunk) => ({ path, hunk })), ...moves];
}
