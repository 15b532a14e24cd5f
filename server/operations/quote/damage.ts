// Readings of a quote that was pasted with its line numbers, or escaped once too often.
import { isProse } from '../../syntax/prose.ts';
import type { Source } from '../../syntax/source.ts';
import { isBlank } from '../../text/indent.ts';
import type { Reading } from './quote.ts';

/** The quote as written, then with each kind of damage that it shows undone. The least undone comes first. */
export function readingsOf(source: Source, written: Reading): Reading[] {
  const escaped = [
    written,
    ...withoutHalfEnding(written),
    ...withTypesetMarks(source, written),
    ...unescapings(source, written),
    ...escapedTwice(source, written),
  ];
  return [...escaped, ...escaped.flatMap((reading) => withoutLineNumbers(source, reading))];
}

/** A line cut from a CRLF file at its `\n` still has the `\r`. */
function withoutHalfEnding(written: Reading): Reading[] {
  if (!written.oldText.endsWith('\r')) return [];
  const cut = (text: string): string => text.replace(/\r$/, '');
  return [
    {
      ...written,
      oldText: cut(written.oldText),
      mend: (newText) => cut(written.mend(newText)),
      damage: ['half a line ending'],
    },
  ];
}

/** Marks that a keyboard spells with several characters. `--flag` and a table's rule are not among them. */
const TYPED = [
  { typed: /(?<=[\p{L}\p{N}] )---?(?= [\p{L}\p{N}])|(?<=[\p{L}\p{N}])---?(?=[\p{L}\p{N}])/gu, mark: '—' },
  { typed: /(?<=\p{L})\.{3}(?!\.)/gu, mark: '…' },
];

function withTypesetMarks(source: Source, written: Reading): Reading[] {
  if (!isProse(source)) return [];
  const shown = TYPED.filter(({ typed, mark }) => written.oldText.match(typed) && source.text.includes(mark));
  if (shown.length === 0) return [];
  const typeset = (text: string): string =>
    shown.reduce((set, { typed, mark }) => set.replace(typed, mark), text);
  return [
    {
      ...written,
      oldText: typeset(written.oldText),
      mend: (newText) => typeset(written.mend(newText)),
      damage: ['typed dashes or dots'],
    },
  ];
}

const NUMBERED = [
  /^ *(\d+)(?:\t|$)/,
  /^ *(\d+)(?:[→⇥]|$)/,
  /^ *(\d+) ?[|│](?: |$)/,
  /^ *(\d+):(?: |$)/,
  /^ *(\d+) ?[|│:]/,
];

/** A listing counts up by one, but the quote may have dropped a few blank lines. */
const WIDEST_STEP = 4;

function withoutLineNumbers({ text }: Source, reading: Reading): Reading[] {
  const lines = reading.oldText.split('\n').filter((line) => !isBlank(line));
  const styles = NUMBERED.filter((prefix) => lines.every((line) => prefix.test(line)));
  // The space after `12|` may be the listing's or the line's.
  const style = styles.find((prefix) => text.includes(`\n${lines[0]?.replace(prefix, '')}`)) ?? styles[0];
  if (!style || lines.length === 0) return [];
  const numbers = lines.map((line) => Number(style.exec(line)![1]));
  const steps = numbers.slice(1).map((number, i) => number - numbers[i]!);
  if (steps.some((step) => step < 1 || step > WIDEST_STEP)) return [];

  const strip = (text: string): string => {
    const all = text.split('\n');
    // A line of `newText` may open with a number of its own, but hardly with one from the listing's range.
    const listed = (line: string): boolean => {
      const number = Number(style.exec(line)?.[1]);
      return number >= numbers[0]! - all.length && number <= numbers.at(-1)! + all.length;
    };
    const filled = all.filter((line) => !isBlank(line));
    const quoted = new Set(lines);
    const pasted =
      listed(filled[0] ?? '') ||
      filled.some((line) => quoted.has(line)) ||
      filled.filter(listed).length * 2 > filled.length;
    return pasted ? all.map((line) => (listed(line) ? line.replace(style, '') : line)).join('\n') : text;
  };
  const oldText = strip(reading.oldText);
  if (isBlank(oldText)) return [];
  return [
    {
      oldText,
      mend: (newText) => strip(reading.mend(newText)),
      damage: [...reading.damage, 'line numbers'],
      // The match must start a line, or `12: "a"`, stripped to `"a"`, would be found in `13: "a"`.
      edges: reading.edges ?? 'start',
    },
  ];
}

interface Escaping {
  /** The characters that have a backslash too many before them. */
  readonly marks: string;
  /** Where `\n` and `\t` stand for a line break and a tab. */
  readonly breaks: 'nowhere' | 'outside strings' | 'everywhere';
}

const QUOTES = '"\'`$';
const BREAKS: Readonly<Record<string, string>> = { '\\n': '\n', '\\r\\n': '\n', '\\t': '\t' };
const ESCAPE = /\\r\\n|\\[^]/g;
/** An escape, triple quotes, or a one-line string. An apostrophe inside a word opens none. */
const ESCAPE_OR_STRING =
  /\\r\\n|\\[^]|"""|'''|"(?:\\.|[^"\\\n]){0,2000}"|(?<![\p{L}\d]{2})'(?:\\.|[^'\\\n]){0,2000}'(?![\p{L}\d])/gu;

function unescape(text: string, { marks, breaks }: Escaping): string {
  const plain = (escape: string): string => (marks.includes(escape[1]!) ? escape.slice(1) : escape);
  if (breaks === 'everywhere') return text.replace(ESCAPE, (escape) => BREAKS[escape] ?? plain(escape));
  if (breaks === 'nowhere') return text.replace(ESCAPE, plain);
  // Quotes come first, to show where the strings are. Doubled backslashes come last, so `\\n` is no break.
  const quoted = text.replace(ESCAPE, (escape) => (escape === '\\\\' ? escape : plain(escape)));
  return quoted.replace(ESCAPE_OR_STRING, (found) => BREAKS[found] ?? found).replace(/\\\\/g, plain);
}

const LONG_QUOTE_LINES = 20;

/** Whether a long quote's backslashes are all the file's, which spares a search for each way of unescaping it. */
function hasOwnBackslashes({ text }: Source, oldText: string): boolean {
  const lines = oldText.split('\n');
  const escaped = lines.filter((line) => line.includes('\\'));
  return (
    lines.length > LONG_QUOTE_LINES &&
    escaped.length < 100 &&
    escaped.every((line) => text.includes(line.trim()))
  );
}

function unescapings(source: Source, written: Reading): Reading[] {
  const { oldText } = written;
  if (!oldText.includes('\\') || hasOwnBackslashes(source, oldText)) return [];
  const escapes = new Set(oldText.match(ESCAPE));
  const quotes = [...QUOTES].filter((mark) => escapes.has(`\\${mark}`)).join('');
  const markSets = ['', '\\', ...quotes, quotes, ...[...quotes].map((mark) => `${mark}\\`), `${quotes}\\`];
  const readings = new Map([[oldText, written]]);
  for (const breaks of ['nowhere', 'outside strings', 'everywhere'] as const) {
    for (const marks of markSets) {
      const undone = unescape(oldText, { marks, breaks });
      if (readings.has(undone)) continue;
      readings.set(undone, {
        ...written,
        oldText: undone,
        mend: (newText) => unescape(newText, escapingOf(source, oldText, { marks, breaks }, newText)),
        damage: ['over-escaping'],
      });
    }
  }
  return [...readings.values()].slice(1);
}

/** A quote on one line whose line breaks have two backslashes each. */
function escapedTwice(source: Source, written: Reading): Reading[] {
  const { oldText } = written;
  if (oldText.includes('\n') || !oldText.includes('\\\\n')) return [];
  const once = (text: string): string => unescape(text, { marks: '"\\', breaks: 'nowhere' });
  if (once(oldText).includes('\\\\n')) return [];
  return unescapings(source, { ...written, oldText: once(oldText) }).map((reading) => ({
    ...reading,
    mend: (newText) => reading.mend(newText.includes('\n') ? newText : once(newText)),
  }));
}

/** `newText` may hold escapes of a kind that the quote had no occasion to show. */
function escapingOf(source: Source, oldText: string, shown: Escaping, newText: string): Escaping {
  const bare = (text: string): string => text.replace(/\\[\\"'`$nrt]/g, '');
  const broken = shown.breaks !== 'nowhere';
  const asJson = (text: string): boolean => !/["\\\n]/.test(bare(text));
  // An escape that the file has too shows that the quote was not escaped throughout.
  const throughout =
    unescape(oldText, { marks: `${shown.marks}"\\`, breaks: 'everywhere' }) === unescape(oldText, shown);
  const whole = (broken || /["\\]/.test(shown.marks)) && throughout && asJson(oldText) && asJson(newText);
  const marks = whole ? `${shown.marks}"\\` : shown.marks;
  // Real line breaks show that its `\n` is content.
  if (newText.includes('\n') && !oldText.includes('\n')) return { marks, breaks: 'nowhere' };
  if (isProse(source)) return { marks, breaks: broken || whole ? 'everywhere' : 'nowhere' };
  if (whole && newText.includes('\\\\')) return { marks, breaks: 'everywhere' };
  return { marks, breaks: whole && !broken ? 'outside strings' : shown.breaks };
}
