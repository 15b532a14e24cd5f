// `where`: the conditions that a pattern's captures must meet.
import { field, say, type Message } from '../../protocol/message.ts';
import type { Condition, Where } from '../../protocol/targets.ts';
import type { Blocks } from '../../syntax/lexer/blocks.ts';
import type { ValueKind } from '../../syntax/shape/facts.ts';
import { isList, runOf } from '../../syntax/shape/places.ts';
import { sameSpan } from '../../syntax/shape/tree.ts';
import type { Source } from '../../syntax/source.ts';
import { timeLimit } from '../../syntax/time-limit.ts';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { Refusal } from '../refusal.ts';
import { isRisky } from '../regex.ts';
import type { Extents } from './extents.ts';
import { compilePattern, type CaptureTest, type Pattern } from './pattern.ts';

/** The matches of a pattern inside a span. */
type Find = (pattern: Pattern, scope: Span) => readonly Span[];

interface Judged {
  readonly blocks: Blocks;
  readonly extents: Extents;
  /** The code of every capture. */
  readonly captures: readonly Span[];
}

type Test = (capture: Span, judged: Judged) => boolean;

/** The pattern with its conditions. */
export function withWhere(source: Source, pattern: Pattern, where: Where, find: Find): Pattern | Refusal {
  const count = pattern.wildcards.length;
  const optional = new Set<number>();
  const tests: CaptureTest[] = [];
  for (const [key, condition] of Object.entries(where)) {
    const slot = Number(key) - 1;
    const test = isCapture(slot + 1, count) ? compile(source, condition, count, find) : noCapture(key, count);
    if (test instanceof Refusal) return test;
    if (condition.optional) optional.add(pattern.wildcards[slot]!);
    tests.push((captures, blocks, extents) => {
      const capture = captures[slot]!;
      return (
        (condition.optional === true && capture.from === capture.to) ||
        test(capture, { blocks, extents, captures })
      );
    });
  }
  return { ...pattern, optional, accepts: (...given) => tests.every((test) => test(...given)) };
}

function isCapture(number: number, count: number): boolean {
  return Number.isInteger(number) && number >= 1 && number <= count;
}

function invalid(problem: Message, advice?: Message): Refusal {
  return new Refusal('invalid-pattern', problem, { advice });
}

function noCapture(key: string | number, count: number): Refusal {
  return invalid(
    say`${field('where')} names the capture ${JSON.stringify(key)}, and the pattern has ${counted(count, 'wildcard')}.`,
    'Captures are numbered by their order, from 1.',
  );
}

function compile(source: Source, condition: Condition, count: number, find: Find): Test | Refusal {
  const { regex, same, pattern, kind, one, not } = condition;
  const tests: (Test | Refusal)[] = [];
  if (kind !== undefined) tests.push((capture, judged) => isKind(capture, kind, judged));
  if (one !== undefined) tests.push((capture, judged) => isOne(capture, judged) === one);
  if (regex !== undefined) tests.push(regexTest(source, regex));
  if (same !== undefined) tests.push(isCapture(same, count) ? sameTest(same - 1) : noCapture(same, count));
  if (pattern !== undefined) tests.push(patternTest(source, pattern, find));
  if (not?.optional) return invalid(say`In ${field('where')}, "optional" cannot stand inside "not".`);
  if (not !== undefined) {
    const inner = compile(source, not, count, find);
    tests.push(inner instanceof Refusal ? inner : (capture, judged) => !inner(capture, judged));
  }
  return (
    tests.find((test) => test instanceof Refusal) ??
    ((capture, judged) => (tests as Test[]).every((test) => test(capture, judged)))
  );
}

function regexTest({ text }: Source, given: string): Test | Refusal {
  let regex: RegExp;
  try {
    regex = new RegExp(given, /\\[pP]\{/.test(given) ? 'u' : '');
  } catch (error) {
    return invalid(
      say`In ${field('where')}: ${(error as Error).message}.`,
      'Send a JavaScript regular expression.',
    );
  }
  const timed = timeLimit(limits.regexMs, 'The regular expression');
  const risky = isRisky(given);
  return ({ from, to }) => timed(risky ? Infinity : to - from, () => regex.test(text.slice(from, to)));
}

function tokensOf(blocks: Blocks, { from, to }: Span): string[] {
  const tokens: string[] = [];
  for (let lexeme = blocks.next(from); lexeme && lexeme.to <= to; lexeme = blocks.next(lexeme.to))
    tokens.push(lexeme.text);
  return tokens;
}

function sameTest(slot: number): Test {
  return (capture, { blocks, captures }) =>
    tokensOf(blocks, capture).join('\0') === tokensOf(blocks, captures[slot]!).join('\0');
}

function patternTest({ language }: Source, text: string, find: Find): Test | Refusal {
  const pattern = compilePattern(text, language);
  if (pattern instanceof Refusal) return pattern;
  return (capture) => find(pattern, capture).some((match) => sameSpan(match, capture));
}

/** With no tree, one node is anything with no comma or semicolon of its own. */
function isOne(capture: Span, { blocks, extents: { tree } }: Judged): boolean {
  if (capture.from === capture.to) return false;
  const span = tree?.code(capture);
  if (tree && !tree.around(span!).isBroken) {
    const run = runOf(tree, span!);
    const isSeveral = run && (run.parent.isBlock || isList(tree, run)) && run.first.from < run.last.from;
    const isBracketed = run?.first.isNamed === false;
    return tree.exactly(span!) !== undefined && (!isSeveral || isBracketed === true);
  }
  for (let lexeme = blocks.next(capture.from); lexeme && lexeme.to < capture.to;) {
    if (lexeme.text === ',' || lexeme.text === ';') return false;
    lexeme = blocks.next(blocks.end(lexeme) ?? capture.to);
  }
  return true;
}

/** How each kind reads where there is no tree to ask. */
const SPELLINGS: Record<ValueKind, RegExp | undefined> = {
  identifier: /^[\p{L}_$][\p{L}\p{N}_$]*$/u,
  string: /^(["'`])(?:\\.|(?!\1)[^\\])*\1$/s,
  number: /^[-+]?\.?\d[\w.]*$/,
  call: /^[\p{L}_$][\p{L}\p{N}_$.]*\(.*\)$/su,
  function: undefined,
};

function isKind(capture: Span, kind: ValueKind, { blocks, extents: { tree } }: Judged): boolean {
  if (capture.from === capture.to) return false;
  const text = blocks.reader.text.slice(capture.from, capture.to);
  if (!tree || tree.around(capture).isBroken) return SPELLINGS[kind]?.test(text) ?? false;
  // A sign is an operator to most grammars, and a part of the number to people.
  const isSigned = kind === 'number' && /^[-+]\.?\d/.test(text);
  const spans = [capture, ...(isSigned ? [{ ...capture, from: capture.from + 1 }] : [])];
  return spans.some((span) =>
    tree.exactly(tree.code(span))?.wrappers.some(({ type }) => tree.facts.kinds[kind].has(type)),
  );
}
