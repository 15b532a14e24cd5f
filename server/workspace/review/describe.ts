// Unreviewed changes and transactions, as one editor is told of them.
import { pathToFileURL } from 'node:url';
import { clip } from '../../operations/listing.ts';
import type { DidEditParams, UnreviewedFile, UnreviewedHunk } from '../../protocol/editors.ts';
import { diffLines } from '../../text/diff.ts';
import { splitLines } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { shownPath } from '../access.ts';
import type { DocumentChange } from '../documents/change.ts';
import type { Editor, Overlay } from '../editors/overlay.ts';
import type { Buffers } from '../editors/buffers.ts';
import type { Committed, WholeChange, Review, ReviewedFile } from './review.ts';

interface DescribeParts {
  readonly root: string;
  readonly buffers: Buffers;
  readonly review: Review;
}

const SUMMARY_LENGTH = 80;

function bufferOf({ buffers }: DescribeParts, editor: Editor, real: string): Overlay | undefined {
  return buffers.of(real).find((overlay) => overlay.editor === editor);
}

/** An editor knows a file by the name that it opened, which may lead through a link. */
function uriOf(parts: DescribeParts, editor: Editor, real: string): string {
  return bufferOf(parts, editor, real)?.uri ?? pathToFileURL(real).href;
}

export function describeFile(parts: DescribeParts, editor: Editor, real: string): UnreviewedFile {
  const file = parts.review.files.get(real);
  const buffer = bufferOf(parts, editor, real);
  const text = file?.version === null ? '' : file?.lines.text;
  return {
    uri: uriOf(parts, editor, real),
    path: shownPath(parts.root, real),
    version: buffer && buffer.text === text ? buffer.version : undefined,
    hunks: file ? [...(file.whole ? [wholeHunk(parts, file, file.whole)] : []), ...textHunks(file)] : [],
  };
}

function linesOf(text: string): string[] {
  return splitLines(text.toWellFormed()).map((line) => line.replace(/\n$/, ''));
}

function wholeHunk(
  { root }: DescribeParts,
  { lines: { text, count } }: ReviewedFile,
  whole: WholeChange,
): UnreviewedHunk {
  const { id, kind, from, author, label } = whole;
  const summary =
    kind === 'moved' ? `moved from ${shownPath(root, from!)}` : `${kind}, ${counted(count, 'line')}`;
  const old = kind === 'deleted' ? linesOf(text) : [];
  return { id, line: 1, count: kind === 'created' ? count : 0, old, summary, author, label };
}

function textHunks({ lines, version, hunks }: ReviewedFile): UnreviewedHunk[] {
  if (version === null) return [];
  return hunks.map(({ id, from, to, author, label, ...hunk }) => {
    const fresh = linesOf(lines.text.slice(from, to));
    const old = linesOf(hunk.old);
    const sample = [...fresh, ...old].find((each) => each.trim() !== '')?.trim() ?? '';
    const summary = `-${old.length} +${fresh.length} ${clip(sample, SUMMARY_LENGTH)}`.toWellFormed();
    return { id, line: lines.numberAt(from), count: fresh.length, old, summary, author, label };
  });
}

export function describeEdit(
  parts: DescribeParts,
  editor: Editor,
  { transaction: { id, author, label }, byAgent, changes }: Committed,
): DidEditParams {
  const movedAway = new Set(changes.map(({ movedFrom }) => movedFrom));
  const files = changes
    .filter(({ real, after }) => after !== undefined || !movedAway.has(real))
    .map((change) => ({
      uri: uriOf(parts, editor, change.real),
      path: shownPath(parts.root, change.real),
      kind: change.kind,
      line: firstLine(change),
      from: change.movedFrom && uriOf(parts, editor, change.movedFrom),
    }));
  return { transaction: id, author, label, agent: byAgent, files };
}

function firstLine({ before, after, changes }: DocumentChange): number {
  if (!before || !after) return 1;
  const [first] = changes ?? diffLines(before.source.text, after.source.text);
  return after.source.lines.numberAt(first?.from ?? 0);
}
