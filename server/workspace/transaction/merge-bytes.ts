// A merge that is located in the text and spliced into the bytes, so that endings and encodings come back exactly.
import { carryChanges, type Conflict } from '../../operations/merge.ts';
import type { Content } from '../../text/content.ts';
import { diffLists } from '../../text/diff.ts';
import { splitLines } from '../../text/lines.ts';
import type { Document } from '../document.ts';

/** The bytes of `theirs`, with the changes from `base` to `ours`. */
export function mergedBytes(base: Document, ours: Content, theirs: Document): Buffer | Conflict {
  const { codec, bom } = theirs.content.conventions;
  const isComparable = ({ binary, conventions }: Content): boolean => !binary && conventions.codec === codec;
  if (theirs.link || ![base.content, ours, theirs.content].every(isComparable))
    return { conflict: { from: 0, to: 0 } };
  const baseLines = byteLines(base.content);
  const ourLines = byteLines(ours);
  const theirLines = byteLines(theirs.content);
  const changes = carryChanges(base.source, ours.text, theirs.source, diffLists(baseLines, ourLines));
  if ('conflict' in changes) return changes;
  const { lines, text } = theirs.source;
  const indexAt = (offset: number): number =>
    offset < text.length ? lines.numberAt(offset) - 1 : theirLines.length;
  const marked = ours.conventions.bom === base.content.conventions.bom ? theirs.content : ours;
  const pieces = [marked.bytes.toString('latin1', 0, marked === ours ? ours.conventions.bom : bom)];
  let kept = 0;
  for (const change of changes) {
    const { aFrom, aTo, bFrom, bTo } = change.difference;
    const from = indexAt(change.from);
    const to = indexAt(change.to);
    // Equal text may differ in its line endings.
    if (theirLines.slice(from, to).join('') !== baseLines.slice(aFrom, aTo).join(''))
      return { conflict: change };
    pieces.push(theirLines.slice(kept, from).join(''), ourLines.slice(bFrom, bTo).join(''));
    kept = to;
  }
  return Buffer.from(pieces.join('') + theirLines.slice(kept).join(''), 'latin1');
}

/** The bytes of each line of the text, as Latin-1. */
function byteLines({ bytes, raw, text, conventions: { codec, bom } }: Content): string[] {
  const all = bytes.toString('latin1');
  let read = 0;
  let at = bom;
  return splitLines(text).map((line, i, lines) => {
    const hasCrLf = line.endsWith('\n') && raw.startsWith('\r\n', read + line.length - 1);
    const end = read + line.length + Number(hasCrLf);
    const from = at;
    at = i === lines.length - 1 ? bytes.length : codec.skip(bytes, at, raw.slice(read, end));
    read = end;
    return all.slice(from, at);
  });
}
