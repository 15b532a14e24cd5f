// The stretches of a file that share the most short runs of characters with a quote, found in one pass.
import type { Source } from '../../syntax/source.ts';
import { inSlices } from '../../syntax/yielding.ts';
import type { Span } from '../../text/lines.ts';

const LOOKED_AT = 10;
/** One wrong character may spoil every trigram in a quote shorter than this. */
const SHORT = 8;
const TABLE = 1 << 16;
/** So many characters take a millisecond or two. */
const STEP = 100_000;

/** The hashes of a text's n-grams, two or three non-blank characters each, as they are read. */
class NGrams {
  private a = 0;
  private b = 0;

  constructor(private readonly size: 2 | 3) {}

  /** The hash of the one that ends with this character. */
  next(code: number): number {
    const c = code === 39 ? 34 : code;
    const hash = Math.imul(this.a * 961 + this.b * 31 * 977 + c, 0x9e3779b1) >>> 16;
    this.a = this.size === 3 ? this.b : 0;
    this.b = c;
    return hash;
  }
}

interface Peak extends Span {
  /** How many n-grams were read before its last. */
  readonly end: number;
  readonly shared: number;
}

/** A window as long as the quote that slides over a text, and the places where it shares the most n-grams with it. */
class SlidingWindow {
  private readonly nGrams: NGrams;
  /** How many more of each hash the quote has than the window. */
  private readonly wanted = new Int32Array(TABLE);
  /** In n-grams. */
  private readonly length: number;
  /** Rings, of the hashes of the last n-grams and of where their last characters stand. Their size is a power of two. */
  private readonly hashes: Uint16Array;
  private readonly offsets: Uint32Array;
  private readonly peaks: Peak[] = [];
  private count = 0;
  private shared = 0;
  /** A window that shares no more than this is not among the best. */
  private floor = 0;

  constructor(quote: string) {
    const size = quote.replace(/\s/g, '').length < SHORT ? 2 : 3;
    const own = new NGrams(size);
    let read = 0;
    for (let at = 0; at < quote.length; at++) {
      if (quote.charCodeAt(at) <= 32) continue;
      const hash = own.next(quote.charCodeAt(at));
      if (++read >= size) this.wanted[hash]!++;
    }
    this.nGrams = new NGrams(size);
    this.length = Math.max(1, read - size + 1);
    this.hashes = new Uint16Array(2 ** Math.ceil(Math.log2(this.length + 2)));
    this.offsets = new Uint32Array(this.hashes.length);
  }

  get likeliest(): Span[] {
    const best = this.peaks.toSorted((a, b) => b.shared - a.shared).slice(0, LOOKED_AT);
    return best.filter(({ shared }) => shared >= best[0]!.shared / 2);
  }

  slide(text: string, { from, to }: Span): void {
    const { nGrams, wanted, length, hashes, offsets } = this;
    const mask = hashes.length - 1;
    let { count, shared } = this;
    for (let at = from; at < to; at++) {
      const code = text.charCodeAt(at);
      if (code <= 32) continue;
      const end = count++;
      const hash = nGrams.next(code);
      hashes[end & mask] = hash;
      offsets[end & mask] = at;
      if (wanted[hash]!-- > 0) shared++;
      if (end >= length && ++wanted[hashes[(end - length) & mask]!]! > 0) shared--;
      if (shared > this.floor)
        this.note({ from: offsets[Math.max(0, end - length - 1) & mask]!, to: at + 1, end, shared });
    }
    this.count = count;
    this.shared = shared;
  }

  private note(peak: Peak): void {
    const { peaks } = this;
    const last = peaks.at(-1);
    if (last && peak.end - last.end < this.length * 0.75) {
      if (peak.shared > last.shared) peaks[peaks.length - 1] = peak;
      return;
    }
    if (peaks.length > 4 * LOOKED_AT) {
      peaks.sort((a, b) => b.shared - a.shared).length = LOOKED_AT;
      this.floor = peaks.at(-1)!.shared;
      peaks.sort((a, b) => a.end - b.end);
    }
    peaks.push(peak);
  }
}

/** The stretches as long as the quote that share the most n-grams with it. */
export function likeliestWindows(source: Source, quote: string, scope: Span): Span[] {
  return inSlices(source, `like ${scope.from} ${scope.to} ${quote}`, function* () {
    const window = new SlidingWindow(quote);
    for (let from = scope.from; from < scope.to; from += STEP) {
      window.slide(source.text, { from, to: Math.min(scope.to, from + STEP) });
      yield;
    }
    return window.likeliest;
  });
}
