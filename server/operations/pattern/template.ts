// A `newText`, compiled: which capture each `…` puts back, and at what depth its lines were written.
import { field, say, type Message } from '../../protocol/message.ts';
import { keywordsOf, opensBlock } from '../../syntax/keywords.ts';
import type { Language } from '../../syntax/language.ts';
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import type { Source } from '../../syntax/source.ts';
import { commonIndent, convertIndent, indentOf, indentUnit } from '../../text/indent.ts';
import { lastLine, type Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import { ELLIPSIS, matesOf, readFragment, type Fragment, type FragmentItem } from './fragment.ts';
import type { Pattern } from './pattern.ts';
import { takesOperand } from './wildcard.ts';

export interface Template extends Fragment {
  /** For each item that is a wildcard, the index of its capture. */
  readonly slots: ReadonlyMap<number, number>;
  /**
   * Bracketed groups that are the same in the pattern, as `(…)` is in `f(…)` and `g(…)`. The key is the opening item,
   * `end` the closing item, and `parts` the same two brackets in the pattern.
   */
  readonly kept: ReadonlyMap<number, { end: number; parts: [number, number] }>;
}

/** What it takes to write a template out for the matches in one document. */
export interface Filling {
  readonly source: Source;
  readonly blocks: Blocks;
  readonly pattern: Pattern;
  readonly template: Template;
  /** The lines of a span of the document, with any matches inside it already rewritten. */
  linesOf(span: Span): string[];
}

export function compileTemplate(source: Source, pattern: Pattern, step: Step): Template | Refusal {
  const { newText, carried } = step;
  const last = lastCompiled.get(pattern);
  if (last && last.newText === newText && last.carried === carried) return last.template;
  const template = compile(source, pattern, step);
  lastCompiled.set(pattern, { newText, carried, template });
  return template;
}

/** A glob edit asks for the same template in every file. A pattern belongs to one language. */
const lastCompiled = new WeakMap<
  Pattern,
  Pick<Step, 'newText' | 'carried'> & { template: Template | Refusal }
>();

function compile(source: Source, pattern: Pattern, step: Step): Template | Refusal {
  const fragment = readFragment(step.newText ?? '', source.language, step.carried);
  const wild = [...fragment.items.entries()].filter(([, item]) => item.wild);
  const problem = miscount(
    wild.map(([, { number }]) => number),
    pattern.wildcards.length,
  );
  if (problem) {
    return new Refusal('invalid-pattern', problem, {
      advice:
        'Write no …, one for each of the pattern, or pick them as …1 and …2. \\… is the character itself.',
    });
  }
  const slots = new Map(wild.map(([index, { number }], i) => [index, (number ?? i + 1) - 1]));
  const [lead, second] = pattern.parts;
  if (
    lead!.wild &&
    !takesOperand(source, second!) &&
    [...slots].some(([index, slot]) => slot === 0 && index > 0)
  ) {
    return new Refusal(
      'invalid-pattern',
      say`The … that opens the pattern takes nothing, so ${field('newText')} cannot move it.`,
      {
        advice: 'Start the pattern with the first token of the code to move.',
      },
    );
  }
  return { ...fragment, slots, kept: keptBrackets(fragment.items, slots, pattern) };
}

function miscount(numbers: readonly (number | undefined)[], captures: number): Message | undefined {
  const has = `The pattern has ${counted(captures, 'wildcard')}`;
  const plain = numbers.filter((number) => number === undefined).length;
  const wrong = numbers.find((number) => number !== undefined && (number < 1 || number > captures));
  if (wrong !== undefined) return `${has}, so there is no …${wrong}.`;
  if (plain > 0 && plain < numbers.length)
    return say`${field('newText')} has … both with and without a number.`;
  return plain > 0 && plain !== captures ? say`${has}, and ${field('newText')} has ${plain}.` : undefined;
}

function keptBrackets(
  items: readonly FragmentItem[],
  slots: Template['slots'],
  pattern: Pattern,
): Template['kept'] {
  const spell = (item: FragmentItem, slot: number | undefined): string =>
    (item.space.includes('\n') ? '\n' : item.space) + (item.wild ? ELLIPSIS + slot! : item.text);
  const own = pattern.fragment.items;
  const partAt = new Map(pattern.parts.map(({ from }, index) => [from, index]));
  let count = 0;
  const ownWords = own.map((item) => spell(item, item.wild ? count++ : undefined));
  const words = items.map((item, i) => spell(item, slots.get(i)));

  const groups = new Map<string, [number, number]>();
  for (const [open, close] of matesOf(own)) {
    if (!own.slice(open, close).some(({ wild }) => wild)) continue;
    const spelling = own[open]!.text + ownWords.slice(open + 1, close + 1).join('\0');
    groups.set(spelling, [partAt.get(own[open]!.from)!, partAt.get(own[close]!.from)!]);
  }
  const kept = new Map<number, { end: number; parts: [number, number] }>();
  for (const [open, end] of slots.size > 0 ? matesOf(items) : []) {
    const parts = groups.get(items[open]!.text + words.slice(open + 1, end + 1).join('\0'));
    if (parts) kept.set(open, { end, parts });
  }
  return kept;
}

/** How a line starts that continues the expression above. */
const CONTINUATION = /^(?:[.?:+|&]|->)/;

/** Gives, for an indent in the template, the indent in the file, when the first line stands at `depth`. */
export function indenter(
  source: Source,
  pattern: Pattern,
  template: Template,
  depth: string,
): (indent: string) => string {
  let indent: ((indent: string) => string) | undefined;
  // Most new texts have one line, and a file's unit takes long to find.
  return (given) => (indent ??= indenterNow(source, pattern, template, depth))(given);
}

function indenterNow(
  source: Source,
  pattern: Pattern,
  template: Template,
  depth: string,
): (indent: string) => string {
  const { items, text } = template;
  const unit = source.indentUnit;
  const base = baseOf(template, depth, unit);
  const own = text.includes('\n') ? indentUnit(base + text.trimStart()) : undefined;
  // Spaces of another width may be alignment, unless the pattern too opens a block with them.
  const quoted = pattern.fragment.text;
  const foreign =
    own && unit && (own[0] !== unit[0] || (hasBlock(source.language, quoted) && indentUnit(quoted) === own));
  const convert = (indent: string): string => (foreign ? convertIndent(indent, own, unit) : indent);
  return (indent) => {
    if (items.length === 0 || indent.startsWith(base)) return depth + convert(indent.slice(base.length));
    return depth.slice(0, Math.max(0, depth.length - convert(base.slice(indent.length)).length));
  };
}

function hasBlock(language: Language, text: string): boolean {
  const lines = text.split('\n').slice(0, -1);
  return lines.some((line) => opensBlock(language, line, '{:'));
}

/** The indent at which the first line was written. One with none may have later lines at the file's own depth. */
function baseOf({ items: all, blocks }: Template, depth: string, unit = '    '): string {
  // A … at the margin above indented code only says that there is more.
  const items =
    all[0]?.wild && /^\n[ \t]/.test(all[1]?.space ?? '') && all.at(-1)!.space === '\n' ? all.slice(1) : all;
  const indent = ({ space }: FragmentItem): string => indentOf(lastLine(space));
  const second = items.findIndex(({ space }, i) => i > 0 && space.includes('\n'));
  const given = items[0] ? indent(items[0]) : '';
  if (given !== '' || second < 0) return given;

  const openers = items.slice(second).filter(({ space }) => space.includes('\n'));
  const least = commonIndent(openers.map(indent));
  const line = items.slice(0, second).filter(({ kind }) => kind !== 'comment');
  const unclosed = line.some((item) => (blocks.end(item) ?? Infinity) > items[second]!.from);
  const continued = runsOn(blocks.reader.language, line) || CONTINUATION.test(items[second]!.text);
  const closed = openers.some(
    (item) => indent(item) === least && (blocks.closes(item) || indent(items[second]!) !== least),
  );
  const expected = (unclosed || continued) && !closed ? depth + unit : depth;
  return least === expected ? depth : '';
}

/** Whether a line leaves its statement to the next, as `a +` and `if (a)` do. */
function runsOn(language: Language, line: readonly FragmentItem[]): boolean {
  const last = line.at(-1);
  if (!last) return false;
  if (last.kind === 'mark' && !last.wild && !/^[;,>]$/.test(last.text)) return true;
  return keywordsOf(language).headers.has(line[0]!.text) && !/^[;}]$/.test(last.text);
}
