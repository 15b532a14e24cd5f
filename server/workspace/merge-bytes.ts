// A merge that is located in the text and spliced into the bytes, so that endings and encodings come back exactly.
import { carryChanges, type Conflict } from '../operations/merge.ts';
import type { Grammars } from '../syntax/grammars.ts';
import { yielding } from '../syntax/yielding.ts';
import { codecNamed } from '../text/codecs.ts';
import { Content } from '../text/content.ts';
import { diffLists } from '../text/diff.ts';
import { splitLines } from '../text/lines.ts';
import { decodedLike, withContent, type Document } from './document.ts';

/** A merge of this many bytes takes about as long as another client may be kept waiting. */
const ELSEWHERE_BYTES = 256 * 1024;

/** Three versions of a file, as plain data that can be sent to another thread. */
export interface MergeInput {
  readonly path: string;
  readonly base: Buffer;
  readonly ours: Buffer;
  readonly theirs: Buffer;
  readonly encoding: { readonly name: string; readonly guessed: boolean; readonly bom: number };
}

export type Merged = Buffer | Conflict;

/** Runs `mergeVersions` off this thread, which only the program around the workspace can arrange. */
export type MergeElsewhere = (input: MergeInput) => Promise<Merged>;

/** The bytes of `theirs`, with the changes from `base` to `ours`. */
export function merge(
  base: Buffer,
  ours: Buffer,
  theirs: Document,
  elsewhere: MergeElsewhere | undefined,
): Promise<Merged> {
  const { bytes, conventions } = theirs.content;
  const isLarge = Math.max(base.length, ours.length, bytes.length) > ELSEWHERE_BYTES;
  if (!elsewhere || !isLarge || theirs.link) return mergeInto(base, ours, theirs);
  const encoding = { name: conventions.codec.name, guessed: conventions.guessed, bom: conventions.bom };
  return elsewhere({ path: theirs.source.path, base, ours, theirs: bytes, encoding });
}

export async function mergeVersions(grammars: Grammars, input: MergeInput): Promise<Merged> {
  const { name, guessed, bom } = input.encoding;
  const content = decodedLike({ codec: codecNamed(name), guessed, bom }, input.theirs);
  return mergeInto(input.base, input.ours, {
    content,
    source: await grammars.open(input.path, content.text),
  });
}

function mergeInto(base: Buffer, ours: Buffer, theirs: Document): Promise<Merged> {
  const { conventions } = theirs.content;
  const ourContent = decodedLike(conventions, ours);
  const baseDocument = withContent(theirs, decodedLike(conventions, base));
  return yielding(() => mergedBytes(baseDocument, ourContent, theirs));
}

function mergedBytes(base: Document, ours: Content, theirs: Document): Merged {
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
