// Guesses the encoding of bytes that have no BOM and are not UTF-8. A wrong guess misreads
// characters, but harms no byte outside an edit.
import chardet from 'chardet';
import { codecNamed, countStrays, utf16be, utf16le, utf8, type Codec } from './codecs.ts';

const SAMPLE_BYTES = 8000;

const between = (byte: number, low: number, high: number): boolean => byte >= low && byte <= high;

/** How typical a byte pair is of everyday text in each double-byte encoding. */
const doubleByte: Record<string, (lead: number, trail: number) => number> = {
  shift_jis: (lead) => (between(lead, 0x81, 0x83) || between(lead, 0x88, 0x98) ? 1 : 0),
  'euc-kr': (lead, trail) => (trail > 0xa0 && (between(lead, 0xb0, 0xc8) || lead === 0xa1) ? 1 : 0),
  gbk: (lead, trail) =>
    trail > 0xa0 && (between(lead, 0xb0, 0xd7) || lead === 0xa1 || lead === 0xa3) ? 0.98 : 0,
  'euc-jp': (lead, trail) =>
    trail > 0xa0 && (between(lead, 0xb0, 0xcf) || between(lead, 0xa1, 0xa5)) ? 0.96 : 0,
  big5(lead, trail) {
    if (!between(lead, 0xa1, 0xc6)) return 0;
    return trail < 0x80 ? 1 : 0.94;
  },
};

const singleByte = [
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'windows-1253',
  'windows-1254',
  'windows-1255',
  'windows-1256',
  'windows-1257',
  'koi8-r',
  'iso-8859-2',
];

/** UTF-16 with no BOM shows as a NUL in every other byte. */
export function guessUtf16(bytes: Buffer): Codec | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (bytes.length % 2 || bytes.length < 4) return undefined;
  const zeros = [0, 0];
  sample.forEach((byte, at) => byte === 0 && zeros[at % 2]!++);
  const [even, odd] = zeros as [number, number];
  if (Math.max(even, odd) < sample.length / 5 || Math.min(even, odd) > sample.length / 50) return undefined;
  const codec = odd > even ? utf16le : utf16be;
  return /[^\P{Cc}\t\n\r\f]/u.test(codec.decode(sample)) ? undefined : codec;
}

export function guessLegacy(bytes: Buffer): Codec {
  const sample = linesBeyondAscii(bytes);
  const asUtf8 = utf8.decode(sample);
  const valid = asUtf8.match(/[^\0-\x7f\udc80-\udcff]/gu)?.length ?? 0;
  const [best] = Object.keys(doubleByte)
    .map((name) => ({ name, score: doubleByteScore(sample, name) }))
    .sort((a, b) => b.score - a.score);
  // Double-byte text holds UTF-8 sequences by chance; text in a single-byte encoding hardly ever does.
  if (valid > 2 * countStrays(asUtf8)) return utf8;
  if (best!.score >= 0.7) return codecNamed(best!.name)!;
  return valid * 2 >= countStrays(asUtf8) ? utf8 : codecNamed(guessSingleByte(sample))!;
}

/** An encoding in which the bytes hold all these runs of non-ASCII characters. */
export function encodingThatHolds(bytes: Buffer, runs: readonly string[]): Codec | undefined {
  const sample = linesBeyondAscii(bytes);
  return [...singleByte, ...Object.keys(doubleByte)]
    .map((name) => codecNamed(name)!)
    .find((codec) => {
      const holds = (run: string): boolean => {
        const encoded = codec.encode(run);
        return encoded !== undefined && bytes.includes(encoded);
      };
      if (!runs.every(holds) || countStrays(codec.decode(sample)) > 0) return false;
      const text = codec.decode(bytes);
      return runs.every((run) => text.includes(run));
    });
}

function linesBeyondAscii(bytes: Buffer): Buffer {
  const lines: Buffer[] = [];
  for (let at = 0, size = 0; at < bytes.length && size < SAMPLE_BYTES; at++) {
    if (bytes[at]! < 0x80) continue;
    const from = Math.max(bytes.lastIndexOf(10, at) + 1, at - 80);
    at = bytes.indexOf(10, at) < 0 ? bytes.length : bytes.indexOf(10, at);
    lines.push(bytes.subarray(from, Math.min(at + 1, from + SAMPLE_BYTES)));
    size += at - from;
  }
  return Buffer.concat(lines);
}

function doubleByteScore(sample: Buffer, name: string): number {
  let score = 0;
  let pairs = 0;
  for (let at = 0, previous = -9; at < sample.length; at++) {
    if (sample[at]! < 0x80) continue;
    const trail = sample[at + 1] ?? 0;
    // A lone high byte before a letter is an accent or an apostrophe in a Western word.
    const lone = trail < 0x80 && previous !== at - 2 && (sample[at + 2] ?? 0) < 0x80;
    if (!lone && trail >= 0x40) score += doubleByte[name]!(sample[at]!, trail);
    pairs++;
    previous = at++;
  }
  if (score < pairs / 2) return 0;
  return (score - countStrays(codecNamed(name)!.decode(sample))) / pairs;
}

function guessSingleByte(sample: Buffer): string {
  const windows: Record<string, string> = {
    'iso-8859-1': 'windows-1252',
    'iso-8859-2': 'windows-1250',
    'iso-8859-7': 'windows-1253',
    'iso-8859-8': 'windows-1255',
    'iso-8859-9': 'windows-1254',
  };
  const guesses = chardet
    .analyse(sample)
    .map(({ name, confidence }) => ({ name: windows[name.toLowerCase()] ?? name.toLowerCase(), confidence }))
    .filter(({ name }) => singleByte.includes(name));
  const western = guesses.find(({ name }) => name === 'windows-1252')?.confidence ?? 0;
  const [best] = guesses;
  // Western text is by far the commonest, so another must lead it clearly.
  return best && best.confidence > western * 1.3 + 5 ? best.name : 'windows-1252';
}
