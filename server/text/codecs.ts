// Bytes to text and back. Decoding loses nothing: a byte that is no character of the encoding
// becomes the lone surrogate U+DC00 + byte, and is encoded as that byte again.
import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

export interface Codec {
  readonly name: string;
  decode(bytes: Buffer): string;
  /** Nothing, when the encoding lacks one of the characters. */
  encode(text: string): Buffer | undefined;
  /** Where `text`, which was decoded from `bytes` at offset `at`, ends in them. */
  skip(bytes: Buffer, at: number, text: string): number;
}

const STRAY = /([\udc80-\udcff])/u;
const stray = (byte: number): string => String.fromCharCode(0xdc00 + byte);

export function countStrays(text: string): number {
  return text.isWellFormed() ? 0 : (text.split(STRAY).length - 1) / 2;
}

function encodeAroundStrays(text: string, encode: (text: string) => Buffer | undefined): Buffer | undefined {
  if (text.isWellFormed()) return encode(text);
  const pieces = text.split(STRAY).map((piece, i) => {
    if (i % 2) return Buffer.of(piece.charCodeAt(0) - 0xdc00);
    return piece.isWellFormed() ? encode(piece) : undefined;
  });
  return pieces.every((piece) => piece !== undefined) ? Buffer.concat(pieces) : undefined;
}

export const utf8: Codec = {
  name: 'utf-8',
  decode(bytes) {
    if (isUtf8(bytes)) return bytes.toString();
    const pieces: string[] = [];
    let from = 0;
    for (let at = 0; at < bytes.length; at++) {
      const lead = bytes[at]!;
      if (lead < 0x80) continue;
      const size = 2 + Number(lead >= 0xe0) + Number(lead >= 0xf0);
      if (((bytes[at + 1] ?? 0) & 0xc0) === 0x80 && isUtf8(bytes.subarray(at, at + size))) at += size - 1;
      else {
        pieces.push(bytes.toString('utf8', from, at), stray(lead));
        from = at + 1;
      }
    }
    return pieces.join('') + bytes.toString('utf8', from);
  },
  encode: (text) => encodeAroundStrays(text, (piece) => Buffer.from(piece)),
  skip: (_bytes, at, text) => at + Buffer.byteLength(text) - 2 * countStrays(text),
};

/** An odd byte at the end is no part of the text, and so of no edit. */
function utf16(name: string, order: (bytes: Buffer) => Buffer): Codec {
  return {
    name,
    decode: (bytes) => order(bytes.subarray(0, bytes.length & ~1)).toString('utf16le'),
    encode: (text) => order(Buffer.from(text, 'utf16le')),
    skip: (_bytes, at, text) => at + 2 * text.length,
  };
}

export const utf16le = utf16('utf-16le', (bytes) => bytes);
export const utf16be = utf16('utf-16be', (bytes) => Buffer.from(bytes).swap16());

/**
 * An encoding that extends ASCII. It is read a character at a time, because some characters have two
 * spellings, so only the bytes themselves say how long a text is.
 */
function legacy(name: string): Codec {
  const known = new Map<number, string>();
  const characterAt = (bytes: Buffer, at: number): [text: string, size: number] => {
    for (let size = 1; size <= 4 && at + size <= bytes.length; size++) {
      const key = bytes.readUIntBE(at, size);
      const text = known.get(key) ?? iconv.decode(bytes.subarray(at, at + size), name);
      if (size <= 2) known.set(key, text);
      if (text && !text.includes('\ufffd')) return [text, size];
    }
    return [stray(bytes[at]!), 1];
  };
  return {
    name,
    decode(bytes) {
      const pieces: string[] = [];
      for (let at = 0; at < bytes.length;) {
        const from = at;
        while (at < bytes.length && bytes[at]! < 0x80) at++;
        if (at > from) pieces.push(bytes.toString('latin1', from, at));
        if (at === bytes.length) break;
        const [text, size] = characterAt(bytes, at);
        pieces.push(text);
        at += size;
      }
      return pieces.join('');
    },
    encode: (text) =>
      encodeAroundStrays(text, (piece) => {
        const bytes = iconv.encode(piece, name);
        return !piece.includes('\ufffd') && iconv.decode(bytes, name) === piece ? bytes : undefined;
      }),
    skip(bytes, from, text) {
      let at = from;
      for (let left = text.length; left > 0 && at < bytes.length;) {
        const [character, size] = bytes[at]! < 0x80 ? [' ', 1] : characterAt(bytes, at);
        left -= character.length;
        at += size;
      }
      return at;
    },
  };
}

const codecs = new Map<string, Codec>([
  ['utf8', utf8],
  ['utf8bom', utf8],
  ['utf16', utf16le],
  ['utf16le', utf16le],
  ['utf16be', utf16be],
]);

export function codecNamed(name: string): Codec | undefined {
  const key = name.toLowerCase().replace(/[^a-z0-9]/g, '');
  if (!codecs.has(key)) {
    const extendsAscii =
      !/^(utf|ucs|cesu|unicode|base64|hex)/.test(key) &&
      iconv.encodingExists(name) &&
      iconv.encode('a\n', name).toString() === 'a\n';
    if (extendsAscii) codecs.set(key, legacy(name.toLowerCase()));
  }
  return codecs.get(key);
}
