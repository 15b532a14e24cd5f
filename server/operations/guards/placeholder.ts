// Catches an edit that replaces code with a placeholder, such as `// rest unchanged`.
import { isFileKind, type Format } from '../../syntax/language.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, type Token } from '../../syntax/tokens.ts';
import { ordered, type Change, type ChangeSet } from '../../text/changes.ts';
import { indentOf } from '../../text/indent.ts';
import { lastLine, Lines } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { clip } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { certaintyOf, CUE, type Certainty } from './elision.ts';

/** A line, parted into its comment and the rest. */
interface LexedLine {
  readonly text: string;
  readonly code: string;
  readonly comment: string;
  /** It holds a string, or part of one. */
  readonly quoted: boolean;
}

/** How much of its first and last line is read along with a change. */
const MARGIN = 200;
/** How many new lines an old one is compared with, before it counts as dropped. */
const MAX_COMPARED = 50;
const WORD = /[\p{L}\p{N}_]+/gu;
/** Dots where statements belong, as in `f() { ... }`. */
const DOTTED_BODY = /(?:(?<!\breturn ?)(?<=[\w)>] ?)\{|;) *(?:\.\.\.|…) *\}/;
const DOTTED_DOCSTRING = /^""" *(?:\.\.\.|…).*"""$/;

/** Refuses one edit's changes when they drop code and add a placeholder such as "rest unchanged". */
export function checkPlaceholder(source: Source, changes: ChangeSet): Refusal | undefined {
  if (!changes.some(({ from, to }) => to > from) || !changes.some(({ insert }) => CUE.test(insert)))
    return undefined;
  const sides = ordered(changes).map((change) => sidesOf(source, change));
  const before = sides.flatMap(([old]) => lexedLines(source, old));
  const after = sides.flatMap(([, fresh]) => lexedLines(source, fresh));

  const placeholders = addedPlaceholders(source, before, after);
  if (placeholders.size === 0) return undefined;
  const { dropped, added } = droppedAndAdded(
    before,
    after.filter((row) => !placeholders.has(row) || row.comment !== ''),
  );
  const shrinks = dropped.length >= 2 && dropped.length > added;
  const culprit = [...placeholders].find(([, certainty]) =>
    certainty === 'sure' ? dropped.length > 0 : shrinks,
  )?.[0];
  if (!culprit) return undefined;

  const shown = clip(culprit.comment || culprit.code, 80);
  const lost = counted(dropped.length, 'line');
  return new Refusal(
    'placeholder',
    `The new text has the remark \`${shown}\` and drops ${lost}, starting with \`${clip(dropped[0]!, 80)}\`. The remark would be written as it is, and bring nothing back.`,
    { advice: 'Write those lines out, or target only the lines that change.', forcible: true },
  );
}

/** The lines that a change touches, before it and after. */
function sidesOf({ text }: Source, { from, to, insert }: Change): [string, string] {
  const near = text.slice(Math.max(0, from - MARGIN), from);
  const head = lastLine(near);
  const whole = to > from && text[to - 1] === '\n' && /(?:^|\n)$/.test(insert.slice(-1) || head);
  const tail = whole ? '' : text.slice(to, to + MARGIN).split('\n', 1)[0]!;
  return [head + text.slice(from, to) + tail, head + insert + tail];
}

function lexedLines({ language }: Source, text: string): LexedLine[] {
  const lines = new Lines(text);
  const touching: Token[][] = Array.from({ length: lines.count + 1 }, () => []);
  for (const token of tokenize(text, language)) {
    if (token.kind !== 'comment' && token.kind !== 'string') continue;
    const [first, last] = lines.covering(token);
    for (let line = first; line <= last; line++) touching[line]!.push(token);
  }
  return touching.slice(1).map((tokens, i) => {
    let at = lines.start(i + 1);
    let code = '';
    let comment = '';
    for (const { from, to } of tokens.filter(({ kind }) => kind === 'comment')) {
      const start = Math.max(from, at);
      const end = Math.min(to, lines.end(i + 1));
      code += text.slice(at, start);
      comment += text.slice(start, end);
      at = end;
    }
    code += text.slice(at, lines.end(i + 1));
    const quoted = tokens.some(({ kind }) => kind === 'string');
    return { text: lines.line(i + 1), code: code.trim(), comment: comment.trim(), quoted };
  });
}

function addedPlaceholders(
  source: Source,
  before: readonly LexedLine[],
  after: readonly LexedLine[],
): Map<LexedLine, Certainty> {
  const known = tally(before.map(({ comment, code }) => comment || code));
  const placeholders = new Map<LexedLine, Certainty>();
  for (const [i, row] of after.entries()) {
    const words = row.comment || row.code;
    if (take(known, words) || !CUE.test(words)) continue;
    const certainty = row.comment ? ofComment(row, after[i - 1], after[i + 1]) : ofLine(source, after, i);
    if (certainty) placeholders.set(row, certainty);
  }
  return placeholders;
}

function ofComment(
  { code, comment }: LexedLine,
  above: LexedLine | undefined,
  below: LexedLine | undefined,
): Certainty | undefined {
  const certainty = certaintyOf(comment);
  const isSentence = (row: LexedLine | undefined): boolean => row?.code === '' && /\p{L}/u.test(row.comment);
  // Beside code, or within a longer comment, such words are more often a real comment than a placeholder.
  const describes =
    (/\w.*[^{([\s})\];,]\s*[;,]?$/.test(code.slice(-MARGIN)) && !/\.\.\.|…/.test(comment)) ||
    isSentence(above) ||
    isSentence(below);
  if (!describes) return certainty;
  return certainty === 'sure' ? 'likely' : undefined;
}

/** A line that brackets, dots or any language's comment marks set off from the text around it. */
const SET_OFF =
  /^(?:[-|>*_ ]*(?:\.\.\.|…|⋮|\. \. \.|[[(])|<!--|<\w+ \w|#|\/[/*]|\{\/\*|--|;|%|"(?:\.\.\.|…|\/\/))|(?:\.\.\.|…)$/;
const SPREAD = /^\.\.\.[\w$.([]\S*$/;
const PLAIN_WORDS = /^\p{L}+(?: \p{L}+)+\.?$/u;

/** A placeholder that is no comment: bare dots, words in brackets, or a comment in another language's style. */
function ofLine(source: Source, rows: readonly LexedLine[], i: number): Certainty | undefined {
  const { format } = source.language;
  const { text, code, quoted } = rows[i]!;
  if (format === 'code' && !quoted && DOTTED_BODY.test(code.slice(-MARGIN))) return 'likely';
  if (DOTTED_DOCSTRING.test(code)) return certaintyOf(code);
  if (format === 'code' && (quoted || SPREAD.test(code))) return undefined;
  if (code === '...' && format === 'yaml') {
    const endsDocument = text === code && !rows[i + 1]?.code.includes(':');
    return endsDocument ? undefined : 'likely';
  }
  if (code === '...' && isStubBody(source, rows, i)) return undefined;
  return ofWords(format, code);
}

function ofWords(format: Format, code: string): Certainty | undefined {
  const isHeading = format === 'markdown' && /^#+ [^.…]*$/.test(code);
  // `[rest]` and `(unchanged)` are valid expressions.
  const isExpression = format === 'code' && /^[[(]\S*$/.test(code) && !/\.\.\.|…/.test(code);
  if (isHeading || isExpression) return undefined;
  if (SET_OFF.test(code)) return certaintyOf(code);
  return PLAIN_WORDS.test(code) && certaintyOf(code) === 'sure' ? 'likely' : undefined;
}

/** Whether a line of `...` is the whole body of a declaration that is meant to have none. */
function isStubBody(source: Source, rows: readonly LexedLine[], i: number): boolean {
  if (isFileKind(source, 'stub')) return true;
  const { stubMarkers = [] } = source.language;
  const above = rows[i - 1];
  const below = rows[i + 1]?.code ? indentOf(rows[i + 1]!.text) : '';
  const alone = (!above || /(?::|""")$/.test(above.code)) && below.length < indentOf(rows[i]!.text).length;
  const isMarked = ({ code }: LexedLine): boolean => stubMarkers.some((marker) => code.includes(marker));
  return alone && rows.slice(Math.max(0, i - MAX_COMPARED), i).some(isMarked);
}

/** The old lines that are neither kept nor reworded, and how many new lines are neither. */
function droppedAndAdded(
  before: readonly LexedLine[],
  after: readonly LexedLine[],
): { dropped: string[]; added: number } {
  const codeOf = (rows: readonly LexedLine[]): string[] =>
    rows.map(({ code }) => code).filter((code) => /[\p{L}\p{N}]/u.test(code));
  const left = tally(codeOf(after));
  const missing = codeOf(before).filter((code) => !take(left, code));
  const fresh = [...left].flatMap(([code, count]) =>
    Array.from({ length: count }, () => new Set(code.match(WORD))),
  );
  let next = 0;
  let reworded = 0;
  const dropped = missing.filter((code) => {
    const words = [...new Set(code.match(WORD))];
    const alike = (other: Set<string>): boolean =>
      words.filter((word) => other.has(word)).length * 2 >= words.length;
    const found = fresh.slice(next, next + MAX_COMPARED).findIndex(alike);
    if (found < 0) return true;
    next += found + 1;
    reworded++;
    return false;
  });
  return { dropped, added: fresh.length - reworded };
}

function tally(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function take(counts: Map<string, number>, text: string): boolean {
  const count = counts.get(text) ?? 0;
  if (count > 0) counts.set(text, count - 1);
  return count > 0;
}
