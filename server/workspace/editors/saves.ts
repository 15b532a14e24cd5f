// What reaches the disk when an edit goes to a buffer. With `save = 'edit'` the daemon writes the edit itself, and
// leaves the person's unsaved typing out. With the other values the editor saves the whole buffer, or nothing.
import { holds, statOf } from '../../disk/files.ts';
import { mergeLines } from '../../operations/merge.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { DidWriteParams } from '../../protocol/editors.ts';
import { problems } from '../../syntax/structure.ts';
import { growth, mapSpan, overlaps, replacement, type Change, type ChangeSet } from '../../text/changes.ts';
import { diffLines, lineByLine } from '../../text/diff.ts';
import { splitLines } from '../../text/lines.ts';
import { edited, type Document } from '../document.ts';
import { withTimeout } from '../jobs.ts';
import { FLUSH_MS } from './buffers.ts';
import { PARSED_LENGTH, type Editor, type Overlay } from './overlay.ts';

/**
 * The file with an edit of its buffer, from `before` to `after`, and none of the typing. Or why there is none.
 * `displaced` has the typed lines that the edit may be bringing back.
 */
export function withoutTyping(
  disk: Document | undefined,
  before: Document,
  after: Document,
  displaced?: ReadonlySet<string>,
): Document | string {
  if (
    displaced?.size &&
    diffLines(before.source.text, after.source.text).some((change) => insertsAny(change, displaced))
  )
    return 'It brings back text that the person has not saved.';
  if (disk?.content.version === before.content.version) return after;
  if (!disk) return 'The person has not saved this file yet.';
  const changes = mergeApart(disk, before, after) ?? mergeByBlocks(disk, before, after);
  if (!changes) return 'It touches lines that the person has changed and not saved.';
  return changedOnDisk(disk, changes);
}

/**
 * The file with as much of a revert as has a certain place there, for one that `withoutTyping` keeps off the disk.
 * Typing that lies inside a reverted change is no obstacle, since it goes out with the change.
 */
export function partOfRevert(
  disk: Document,
  before: Document,
  after: Document,
  displaced: ReadonlySet<string>,
): Document | undefined {
  const { text } = before.source;
  const typing = lineByLine(text, diffLines(text, disk.source.text));
  if (movesLines(text, typing)) return undefined;
  const changes = lineByLine(text, diffLines(text, after.source.text)).flatMap((change) => {
    const inside = typing.filter((typed) => overlaps(typed, change));
    const straddles = inside.some(({ from, to }) => from < change.from || to > change.to);
    if (straddles || hasTwoPlaces(typing, change) || insertsAny(change, displaced)) return [];
    const from = typing
      .filter(({ to }) => to <= change.from)
      .reduce((at, typed) => at + growth(typed), change.from);
    const to = inside.reduce((at, typed) => at + growth(typed), from + change.to - change.from);
    const placed = { from, to, insert: change.insert };
    return isWholeLines(disk.source.text, placed) ? [placed] : [];
  });
  const result = changes.length > 0 && changedOnDisk(disk, changes);
  return typeof result === 'object' ? result : undefined;
}

/** The lines of unsaved typing that an edit takes out of a buffer. */
export function displacedBy(disk: Document | undefined, before: Document, after: Document): string[] {
  const linesMissingIn = (other: string): string[] =>
    diffLines(before.source.text, other).flatMap(
      ({ from, to }) => before.source.text.slice(from, to).match(/.+/g) ?? [],
    );
  const typed = new Set(linesMissingIn(disk?.source.text ?? ''));
  return linesMissingIn(after.source.text).filter((line) => typed.has(line));
}

function insertsAny({ insert }: Change, lines: ReadonlySet<string>): boolean {
  return insert.split('\n').some((line) => lines.has(line));
}

function changedOnDisk(disk: Document, changes: ChangeSet): Document | string {
  const result = edited(disk, changes);
  if (result instanceof Refusal) return "The file's encoding cannot hold it.";
  // An edit may close a bracket that the typing opened.
  const breaks = hasErrors(result.document) && !hasErrors(disk);
  return breaks ? "Without the person's unsaved typing, it would break the file's syntax." : result.document;
}

/** An edit beside the typing has only one place on the disk, which takes no parse to find. */
function mergeApart(disk: Document, before: Document, after: Document): ChangeSet | undefined {
  const { text } = disk.source;
  const typing = diffLines(before.source.text, text);
  const typed = { from: typing[0]?.from ?? Infinity, to: typing.at(-1)?.to ?? Infinity };
  const hasMoves = movesLines(before.source.text, typing);
  const changes: Change[] = [];
  for (const change of diffLines(before.source.text, after.source.text)) {
    const span = mapSpan(typing, change);
    if (!span || hasTwoPlaces(typing, change) || (hasMoves && overlaps(change, typed))) return undefined;
    changes.push(replacement(span, change.insert));
  }
  return changes.every((change) => isWholeLines(text, change)) ? changes : undefined;
}

/** To a diff, like blocks that the person has swapped have only swapped names, so what lies between is in doubt. */
function movesLines(text: string, typing: ChangeSet): boolean {
  const added = new Set(typing.flatMap(({ insert }) => splitLines(insert)));
  return typing.some(({ from, to }) =>
    splitLines(text.slice(from, to)).some((line) => line.trim() !== '' && added.has(line)),
  );
}

/** Lines that go where the person has deleted others could stand on either side of those. */
function hasTwoPlaces(typing: ChangeSet, change: Change): boolean {
  return typing.some(({ from, to }) => from === change.to && to === change.from);
}

function isWholeLines(text: string, { from, to, insert }: Change): boolean {
  const startsLine = from === 0 || text[from - 1] === '\n';
  return startsLine && (insert === '' || insert.endsWith('\n') || to === text.length);
}

function mergeByBlocks(disk: Document, before: Document, after: Document): ChangeSet | undefined {
  const merged = mergeLines(before.source, after.source.text, disk.source);
  return 'conflict' in merged ? undefined : diffLines(disk.source.text, merged.text);
}

function hasErrors({ source }: Document): boolean {
  return source.text.length <= PARSED_LENGTH && !source.language.weak && problems(source).length > 0;
}

/** Tells a plugin what its buffers' files hold, so that it takes them for its own saves. */
export async function reportWrites(
  editor: Editor,
  files: readonly { overlay: Overlay; disk: Document }[],
): Promise<void> {
  const documents: DidWriteParams['documents'] = [];
  for (const { overlay, disk } of files) {
    const stats = statOf(overlay.real);
    if (!stats || overlay.closed || !holds(overlay.real, disk.content.bytes)) continue;
    const version = overlay.text === disk.content.text ? overlay.version : undefined;
    documents.push({ uri: overlay.uri, size: stats.size, mtime: Math.floor(stats.mtimeMs), version });
  }
  if (documents.length === 0) return;
  // The edit has landed whatever the editor says. At worst, its next save asks.
  await withTimeout(
    FLUSH_MS,
    editor.plugin!.didWrite({ documents }).catch(() => {}),
  );
}
