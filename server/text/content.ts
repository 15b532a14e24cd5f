// A file's bytes with the text they spell. Edits are located in the text and spliced into the
// bytes; the text is never encoded as a whole. This folder imports nothing of ours and does no I/O.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { applyChanges, type Change, type ChangeSet } from './changes.ts';
import { utf16be, utf16le, utf8, type Codec } from './codecs.ts';
import { guessLegacy, guessUtf16 } from './guess-encoding.ts';
import { concatInSteps, makeRoom, stepsOf, toLfInSteps } from './large.ts';
import { toLf } from './lines.ts';
import { LARGE_BYTES, runFor } from './turns.ts';

export type Ending = '\n' | '\r\n' | '\r';

const marks: readonly [Codec, Buffer][] = [
  [utf8, Buffer.of(0xef, 0xbb, 0xbf)],
  [utf16le, Buffer.of(0xff, 0xfe)],
  [utf16be, Buffer.of(0xfe, 0xff)],
];

/** As git decides it: a NUL this near the start marks a binary. */
export const BINARY_PROBE = 8000;

/** Ten letters and digits that depend on the bytes alone. The first is a letter, so no shell or parser takes it for a number. */
export function versionOf(bytes: Uint8Array): string {
  return spelt(createHash('sha256').update(bytes).digest());
}

export function* versionInSteps(bytes: Uint8Array): Generator<void, string> {
  const hash = createHash('sha256');
  for (const step of stepsOf(bytes)) yield void hash.update(step);
  return spelt(hash.digest());
}

function spelt(digest: Buffer): string {
  return (
    String.fromCharCode(97 + (digest[8]! % 26)) +
    digest.readBigUInt64BE().toString(36).padStart(9, '0').slice(-9)
  );
}

/** Text with `\n` for every line ending. A lone CR ends lines only in a text with no LF. */
export function withLf(raw: string): string {
  return raw.includes('\n') ? toLf(raw) : raw.replaceAll('\r', '\n');
}

function* withLfInSteps(raw: string): Generator<void, string> {
  if (raw.length < LARGE_BYTES) return withLf(raw);
  yield;
  return raw.includes('\r') ? yield* toLfInSteps(raw, raw.includes('\n') ? '\r\n' : '\r') : raw;
}

/** A BOM outranks `given`, which outranks the guess. `earlier` is the guess that served this file before. */
export interface DecodingHints {
  readonly given?: Codec;
  readonly earlier?: Codec;
  readonly ending?: Ending;
}

interface Conventions {
  readonly codec: Codec;
  /** How many bytes the BOM takes. */
  readonly bom: number;
  /** The codec is only a guess. */
  readonly guessed: boolean;
  /** The ending for a text that has no line ending yet. */
  readonly ending: Ending;
}

export class Content {
  private hash: string | undefined;
  private strays: boolean | undefined;

  private constructor(
    readonly bytes: Buffer,
    /** The text with its own line endings. */
    readonly raw: string,
    readonly conventions: Conventions,
    /** With `\n` endings and no BOM. Empty for a binary. */
    readonly text = withLf(raw),
    readonly binary = false,
  ) {}

  static decode(bytes: Buffer, hints?: DecodingHints): Content {
    return runFor(Infinity, Content.decodeInSteps(bytes, hints)).value!;
  }

  static *decodeInSteps(bytes: Buffer, hints: DecodingHints = {}): Generator<void, Content> {
    const { given, earlier, ending = '\n' } = hints;
    const marked = marks.find(([, mark]) => mark.equals(bytes.subarray(0, mark.length)));
    const nul = bytes.subarray(0, BINARY_PROBE).includes(0);
    const sure =
      marked?.[0] ??
      given ??
      (nul ? guessUtf16(bytes) : undefined) ??
      (nul || isUtf8(bytes) ? utf8 : undefined);
    const codec = sure ?? earlier ?? guessLegacy(bytes);
    const conventions = { codec, bom: marked?.[1].length ?? 0, guessed: !sure, ending };
    const binary = nul && codec.decode(bytes.subarray(conventions.bom, BINARY_PROBE)).includes('\0');
    if (!binary) yield* makeRoom(bytes.length);
    const raw = binary ? '' : codec.decode(bytes.subarray(conventions.bom));
    return new Content(bytes, raw, conventions, yield* withLfInSteps(raw), binary);
  }

  /** The content of a new file: `raw` exactly. Gives the character that the codec lacks, if any. */
  static encode(raw: string, codec: Codec, bom: boolean): Content | { unencodable: string } {
    const bytes = codec.encode(bom ? `\ufeff${raw}` : raw);
    return bytes ? Content.decode(bytes, { given: codec }) : unencodable(codec, raw);
  }

  get version(): string {
    return (this.hash ??= versionOf(this.bytes));
  }

  /** Works out `version` ahead of its use. */
  *hashBytes(): Generator<void, void> {
    this.hash ??= yield* versionInSteps(this.bytes);
  }

  /** Whether some bytes are no character of the encoding. */
  get hasStrays(): boolean {
    return (this.strays ??= !this.raw.isWellFormed());
  }

  /** The same bytes under another guess. */
  guessedAs(codec: Codec): Content {
    return new Content(this.bytes, codec.decode(this.bytes), { ...this.conventions, codec });
  }

  /** Splices changes of `text` into the bytes. Gives the character that the encoding lacks, if any. */
  edit(changes: ChangeSet, likelyText?: string): Content | { unencodable: string } {
    return runFor(Infinity, this.editInSteps(changes, likelyText)).value!;
  }

  *editInSteps(changes: ChangeSet, likelyText?: string): Generator<void, Content | { unencodable: string }> {
    if (changes.length === 0) return this;
    const { codec, bom } = this.conventions;
    const rawChanges = this.withEndings(changes);
    const pieces: Buffer[] = [];
    let kept = 0;
    let at = bom;
    let read = 0;
    for (const { from, to, insert } of rawChanges) {
      const encoded = codec.encode(insert);
      if (!encoded) return unencodable(codec, insert);
      at = codec.skip(this.bytes, at, this.raw.slice(read, from));
      pieces.push(this.bytes.subarray(kept, at), encoded);
      kept = at = codec.skip(this.bytes, at, this.raw.slice(from, to));
      read = to;
    }
    pieces.push(this.bytes.subarray(kept));
    if (likelyText === undefined) yield* makeRoom(this.raw.length);
    const raw = applyChanges(this.raw, rawChanges, likelyText);
    const bytes = this.bytes.length < LARGE_BYTES ? Buffer.concat(pieces) : yield* concatInSteps(pieces);
    // A stray byte may join what now follows it into a character, so such text is read afresh.
    if (this.hasStrays || rawChanges.some(({ insert }) => !insert.isWellFormed()))
      return new Content(bytes, codec.decode(bytes.subarray(bom)), this.conventions);
    const content = new Content(bytes, raw, this.conventions, yield* withLfInSteps(raw));
    content.strays = false;
    return content;
  }

  /** The same changes against `raw`. A new line takes the ending of the line it replaces or follows. */
  private withEndings(changes: ChangeSet): ChangeSet {
    const { raw, text } = this;
    if (raw.length === text.length) {
      // With no CRLF, offsets agree, and the two texts differ only if lone CRs end the lines.
      const ownEnding = raw === text ? '\n' : '\r';
      const ending = text.includes('\n') ? ownEnding : this.conventions.ending;
      return ending === '\n'
        ? changes
        : changes.map((change) => ({ ...change, insert: change.insert.replaceAll('\n', ending) }));
    }
    let shift = 0;
    let next = raw.indexOf('\r\n');
    const toRaw = (offset: number): number => {
      for (; next >= 0 && next < offset + shift; next = raw.indexOf('\r\n', next + 2)) shift++;
      return offset + shift;
    };
    const endingAt = (newline: number): string => (raw[newline - 1] === '\r' ? '\r\n' : '\n');
    return changes.map(({ from: start, to: end, insert }): Change => {
      const from = toRaw(start);
      const to = toRaw(end);
      if (!insert.includes('\n')) return { from, to, insert };
      const replaced = raw.slice(from, to).match(/\r?\n/g) ?? [];
      const follows = from === to && raw[from - 1] === '\n' && insert.endsWith('\n');
      const own = follows ? from - 1 : raw.indexOf('\n', raw[to - 1] === '\n' && to > from ? to - 1 : to);
      const last = endingAt(own < 0 ? raw.lastIndexOf('\n') : own);
      let line = 0;
      return { from, to, insert: insert.replace(/\n/g, () => replaced[line++] ?? last) };
    });
  }
}

function unencodable(codec: Codec, text: string): { unencodable: string } {
  return { unencodable: [...text].find((character) => !codec.encode(character)) ?? text.slice(0, 1) };
}
