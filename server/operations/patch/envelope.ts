// The apply_patch format: `*** Begin Patch`, a section for each file, `*** End Patch`.
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import { changesNothing, headerOf, hunkOf, invalid, isBodyLine, strayLine, truncated } from './body.ts';
import type { Hunk } from '../target.ts';

export const BEGIN = /^(?:[^-+]*['"\s])?\*\*\* ?Begin Patch(?: \*\*\*)?\s*$/i;
export const FILE = /^\s*\*\*\* (Add|Update|Delete) File:(.*)$/i;
const END = /^\s*\*\*\* ?End Patch(?: \*\*\*)?['"\s]*$/i;
const MOVE = /^\s*\*\*\* Move to:(.*)$/i;
const END_OF_FILE = /^\*\*\* End of File\s*$/i;
const SECTION_PARSERS = { add: added, delete: deleted, update: updated };

/** `path` stands for the file of hunks that come before any section. */
export function parseEnvelopes(lines: readonly string[], path: string | undefined): Step[] | Refusal {
  const steps: Step[][] = [];
  const lastEnd = lines.findLastIndex((line) => END.test(line));
  for (let at = 0; at < lines.length; at++) {
    const begins = BEGIN.test(lines[at]!);
    if (!begins && !FILE.test(lines[at]!)) {
      if (steps.length > 0 && /^(?:@@|\+)/.test(lines[at]!)) return strayLine(lines, at);
      continue;
    }
    // With a space before it, the marker may be a line of context, unless no other follows.
    let end = at;
    while (end < lines.length && !(END.test(lines[end]!) && (lines[end]![0] === '*' || end === lastEnd)))
      end++;
    if (end === lines.length && begins) return truncated('it has no "*** End Patch"');
    const last = end < lines.length ? end : endOfBare(lines, at);
    const found = sectionsOf(lines, begins ? at + 1 : at, last, path);
    if (found instanceof Refusal) return found;
    steps.push(found);
    at = last;
  }
  return steps.flat();
}

function endOfBare(lines: readonly string[], from: number): number {
  const closing = lines.findIndex((line, i) => i > from && /^(?:`{3,}|~{3,}|EOF)\s*$/.test(line));
  return closing < 0 ? lines.length : closing;
}

function sectionsOf(
  lines: readonly string[],
  from: number,
  to: number,
  path: string | undefined,
): Step[] | Refusal {
  const steps: Step[][] = [];
  for (let at = from; at < to;) {
    if (lines[at]!.trim() === '') {
      at++;
      continue;
    }
    const [, verb, name] = FILE.exec(lines[at]!) ?? [];
    const action = (verb?.toLowerCase() ?? 'update') as keyof typeof SECTION_PARSERS;
    const named = name?.trim() ?? (/^\s*\*\*\*/.test(lines[at]!) ? undefined : path);
    if (!named)
      return invalid(
        'this names no file.',
        at,
        'Start each file with "*** Add File: ", "*** Update File: " or "*** Delete File: " and its path.',
      );
    const start = verb ? at + 1 : at;
    const opensNext = (i: number): boolean =>
      FILE.test(lines[i]!) &&
      (action !== 'update' || lines[i]![0] === '*' || lines[i + 1]?.startsWith('@@') === true);
    let end = start;
    while (end < to && !opensNext(end)) end++;
    const found = SECTION_PARSERS[action](lines, start, end, named);
    if (found instanceof Refusal) return found;
    steps.push(found);
    at = end;
  }
  return steps.flat();
}

function added(lines: readonly string[], from: number, to: number, path: string): Step[] | Refusal {
  const body: string[] = [];
  for (let at = from; at < to; at++) {
    const line = lines[at]!;
    if (/^(?:\+|\\ |$)/.test(line)) body.push(line);
    else if (!END_OF_FILE.test(line) && !(at === from && line.startsWith('@@'))) {
      return invalid('a line of an added file must start with "+".', at);
    }
  }
  const hunk = hunkOf(body);
  return [{ path, create: hunk?.unended ? hunk.newText.slice(0, -1) : (hunk?.newText ?? '') }];
}

function deleted(lines: readonly string[], from: number, to: number, path: string): Step[] | Refusal {
  for (let at = from; at < to; at++) if (!/^(?:-|\s*$)/.test(lines[at]!)) return strayLine(lines, at);
  return [{ path, delete: true }];
}

function updated(lines: readonly string[], from: number, to: number, path: string): Step[] | Refusal {
  const moveTo = from < to ? MOVE.exec(lines[from]!)?.[1]?.trim() : undefined;
  if (moveTo === '') return invalid('"Move to" names no file.', from);
  const hunks = anchoredHunks(lines, moveTo ? from + 1 : from, to);
  if (hunks instanceof Refusal) return hunks;
  if (!moveTo && hunks.every(changesNothing))
    return invalid(`The patch changes nothing in ${path}: it has no "-" or "+" line.`);
  return [...hunks.map((hunk) => ({ path, hunk })), ...(moveTo ? [{ path, moveTo }] : [])];
}

/** Hunks whose `@@` lines, alone or stacked, name the code that they stand in. */
export function anchoredHunks(lines: readonly string[], from: number, to: number): Hunk[] | Refusal {
  const hunks: Hunk[] = [];
  let anchors: string[] = [];
  let body: string[] = [];
  let line: number | undefined;
  const close = (atEnd?: boolean): void => {
    const hunk = hunkOf(body, { anchors, line, atEnd });
    body = [];
    // With no lines yet, the next `@@` stacks on this one.
    if (!hunk) return;
    hunks.push(hunk);
    anchors = [];
    line = undefined;
  };
  for (let at = from; at < to; at++) {
    const text = lines[at]!;
    if (text.startsWith('@@')) {
      close();
      const header = headerOf(text);
      line = header.line;
      if (header.text && line === undefined) anchors.push(header.text);
    } else if (END_OF_FILE.test(text)) close(true);
    else if (at === from && text.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ')) at++;
    else if (isBodyLine(text)) body.push(text);
    else return strayLine(lines, at);
  }
  close();
  return anchors.length > 0 || line !== undefined ? truncated('its last "@@" has no lines') : hunks;
}
