// Says why a pattern has no match: where the best attempt stopped, and which one token would make it fit.
import { field, say } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { clip, listing } from '../listing.ts';
import { nearestSpelling } from '../names.ts';
import { Refusal, type Candidate } from '../refusal.ts';
import type { Step } from '../target.ts';
import { Matcher, type FailedAttempt } from './matcher.ts';
import { compilePattern, type Part, type Pattern } from './pattern.ts';
import { search } from './search.ts';

const MAX_CANDIDATES = 3;
const TOKEN_WIDTH = 40;
const LISTING_TOKENS = 120;

export function explainMiss(source: Source, pattern: Pattern, step: Step, scope: Span): Refusal {
  const matcher = new Matcher(source, pattern, scope);
  matcher.matches().next();
  const { miss } = matcher;
  const respelt = (part: Part, text: string | undefined): Candidate[] =>
    text === undefined ? [] : candidatesWith(source, pattern, step, scope, part, text);

  if (miss?.part === pattern.parts.length) return turnedDown(source, pattern, miss);
  const first = pattern.parts.find(({ wild }) => !wild)!;
  const renamed = (): Candidate[] => respelt(first, nearestWord(source, scope, first));
  if (!miss) {
    const hidden = source.text.slice(scope.from, scope.to).includes(first.text);
    const where = hidden ? 'stands only in strings, comments or longer tokens' : 'is not there';
    return new Refusal('not-found', `The pattern has no match: ${quoted(first.text)} ${where}.`, {
      candidates: renamed(),
      advice: hidden ? say`For part of a word, a string or a comment, use ${field('oldText')}.` : undefined,
    });
  }

  const part = pattern.parts[miss.part]!;
  const line = source.lines.numberAt(miss.found?.from ?? miss.from);
  const afterWildcard = pattern.parts[miss.part - 1]!.wild;
  const stopped = whyStopped(miss, part, line, afterWildcard);
  const start = source.lines.numberAt(miss.from);
  const problem = `The pattern has no match. It gets furthest from line ${start}, where ${stopped}.`;
  const misspelt = !miss.why && !afterWildcard && part.kind !== 'mark' && miss.found?.kind === part.kind;
  const swapped = misspelt ? respelt(part, miss.found.text) : [];
  const candidates = swapped.length > 0 ? swapped : renamed();
  if (candidates.length > 0) return new Refusal('not-found', problem, { candidates });
  const shown = listing(source.lines, [Math.max(start, line - 3), line], LISTING_TOKENS);
  const hint = part.kind === 'string' && part.text.includes('…');
  return new Refusal('not-found', `${problem}\n${shown}`, {
    advice: hint
      ? 'The wildcard is the one character …, outside quotes.'
      : 'Quote the tokens as the file has them, or put … for those that differ.',
  });
}

function whyStopped(miss: FailedAttempt, part: Part, line: number, afterWildcard: boolean): string {
  const found = miss.found ? `${quoted(miss.found.text)} on line ${line}` : 'the end of the file';
  if (miss.why === 'indent') return `${found} is nested otherwise than in the pattern`;
  if (afterWildcard) return `no ${quoted(part.text)} follows in the block where that … starts`;
  return `it needs ${quoted(part.text)} and meets ${found}`;
}

function quoted(text: string): string {
  return `\`${clip(text, TOKEN_WIDTH)}\``;
}

/** All the tokens fit, and yet the place is no match. */
function turnedDown(source: Source, pattern: Pattern, miss: FailedAttempt): Refusal {
  const { lines } = source;
  const { from, why } = miss;
  if (why === 'member' || why === 'declaration') return notACall(source, pattern, miss);
  const line = lines.numberAt(from);
  const reason =
    why === 'where'
      ? say`its captures do not meet ${field('where')}`
      : 'it or a … would hold only a part of an operand, an item, a statement or a header';
  return new Refusal(
    'not-found',
    say`The pattern has no match. Its tokens fit from line ${line}, but ${reason}.\n${listing(lines, [line, line], LISTING_TOKENS)}`,
    { advice: why === 'cut' ? say`Add the tokens that are missing, or use ${field('oldText')}.` : undefined },
  );
}

function notACall(source: Source, { parts, call }: Pattern, { from, why }: FailedAttempt): Refusal {
  const name = clip(parts[call! - 1]!.text, TOKEN_WIDTH);
  const line = source.lines.numberAt(from);
  const what = why === 'member' ? "a member's call" : 'the declaration';
  const shown = listing(source.lines, [line, line], LISTING_TOKENS);
  return new Refusal(
    'not-found',
    `The pattern matches only plain calls of ${name}, and line ${line} has ${what}.\n${shown}`,
    {
      advice:
        why === 'member'
          ? `Start the pattern with the dot or its like: .${name}(…).`
          : say`Use ${field('symbol', name)}, or add the tokens around the name.`,
    },
  );
}

/** The matches that the pattern would have with one token spelt otherwise. */
function candidatesWith(
  source: Source,
  pattern: Pattern,
  step: Step,
  scope: Span,
  part: Part,
  token: string,
): Candidate[] {
  const { text } = pattern.fragment;
  if (text !== step.pattern) return [];
  const amended = text.slice(0, part.from) + token + text.slice(part.to);
  const other = compilePattern(amended, source.language);
  if (other instanceof Refusal || other.wildcards.length !== pattern.wildcards.length) return [];
  const diff = `[-${clip(part.text, TOKEN_WIDTH)}-]{+${clip(token, TOKEN_WIDTH)}+}`;
  const amend = step.oldText === undefined ? { pattern: amended } : { oldText: amended };
  return search(source, { ...other, optional: pattern.optional, accepts: pattern.accepts }, scope)
    .matches.slice(0, MAX_CANDIDATES)
    .map(({ from, to }) => ({ from, to, diff, amend }));
}

function nearestWord({ text }: Source, scope: Span, { kind, text: word }: Part): string | undefined {
  if (kind !== 'word') return undefined;
  return nearestSpelling(word, new Set(text.slice(scope.from, scope.to).match(/[\p{L}_$][\p{L}\p{N}_$]*/gu)));
}
