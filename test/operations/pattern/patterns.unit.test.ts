// Seeded properties of the lexer and the pattern matcher. STET_RUNS=20000 makes a long run.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkPlaceholder } from '../../../server/operations/guards/placeholder.ts';
import { hasWildcard, patternTarget } from '../../../server/operations/pattern/target.ts';
import { insertBeside } from '../../../server/operations/indent/placement.ts';
import { Refusal } from '../../../server/operations/refusal.ts';
import { documentPieces } from '../../../server/syntax/lexer/index.ts';
import { Source } from '../../../server/syntax/source.ts';
import { tokenize, tokensIn } from '../../../server/syntax/tokens.ts';
import { grammars, locating, operate } from '../../support/operate.ts';
import { trialCount } from '../../support/random.ts';

const runs = { seed: 7, numRuns: Number(process.env.STET_RUNS ?? trialCount(1500)) };
const SLOW = 600_000;

const BITS = [
  ...'( ) ( ) [ ] { } < > >> , , ; : . = - / \\ # $ @ ? | % a a b 1 é 😀 … …1 \\…'.split(' '),
  ...'" " \' ` """ f" r#" @" ${ #{ $( /* */ // -- [[ ]] <<A <<~A A <a> </a> /> <? ?> <!-- -->'.split(' '),
  ...['if ', 'do ', 'end', 'fi', 'else', 'def ', 'a(', 'a: |', ' ', ' ', '\n', '\n', '\n  ', '\n\t', '\nA\n'],
];
const soup = (maxLength: number) =>
  fc.array(fc.constantFrom(...BITS), { maxLength, size: 'max' }).map((bits) => bits.join(''));
const language = fc.constantFrom(...grammars.languages, grammars.languageOf('a.txt'));
const source = fc.tuple(soup(40), language).map(([text, its]) =>
  Object.assign(new Source('a', text, its, grammars), {
    [fc.toStringMethod]: () => `${its.id} ${JSON.stringify(text)}`,
  }),
);

function spanIn(text: string, a: number, b: number) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1)! + character.length);
  const [from, to] = [offsets[a % offsets.length]!, offsets[b % offsets.length]!].sort((x, y) => x - y);
  return { from: from!, to: to! };
}

describe('the lexer', { timeout: SLOW }, () => {
  it('puts every character but white space in exactly one token', () => {
    fc.assert(
      fc.property(source, ({ text, language }) => {
        const joined = tokenize(text, language).map((token) => token.text);
        expect(joined.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      }),
      runs,
    );
  });

  it('gives the same tokens for a span as for the whole', () => {
    fc.assert(
      fc.property(source, fc.nat(), fc.nat(), (source, a, b) => {
        const span = spanIn(source.text, a, b);
        const touching = tokenize(source.text, source.language).filter(
          ({ from, to }) => to > span.from && from < span.to,
        );
        expect(tokensIn(source, span)).toEqual(touching);
      }),
      runs,
    );
  });

  it('reads an edited text as it would read it afresh', () => {
    fc.assert(
      fc.property(source, fc.nat(), fc.nat(6), soup(3), (source, a, width, insert) => {
        source.get(documentPieces);
        const edited = source.edited([{ ...spanIn(source.text, a, a + width), insert }]);
        expect(edited.get(documentPieces)).toEqual(source.withText(edited.text).get(documentPieces));
      }),
      runs,
    );
  });

  it.each([
    ['a.ts', 'a >= b >> 1.5e-3', ['a', '>=', 'b', '>>', '1.5e-3']],
    ['a.ts', 'A<B<C>>', ['A', '<', 'B', '<', 'C', '>', '>']],
    ['a.ts', '`a${`}`}` / 2 / /[/]/g', ['`a${`}`}`', '/', '2', '/', '/[/]/g']],
    ['a.rs', "&'a 'b'", ['&', "'", 'a', "'b'"]],
    ['a.el', '(foo-bar ?\\()', ['(', 'foo-bar', '?\\(', ')']],
    ['a.ps1', '@"\n"a\n"@ # b', ['@"\n"a\n"@', '# b']],
    ['a.yml', "a: |\n  # b\nc: it's", ['a', ':', '|', '\n  # b', 'c', ':', 'it', "'", 's']],
  ])('reads %s: %j', (path, text, tokens) => {
    expect(tokenize(text, grammars.languageOf(path)).map((token) => token.text)).toEqual(tokens);
  });
});

describe('patterns', { timeout: SLOW }, () => {
  it('answer any pattern, text and replacement without a crash', () => {
    const holes = fc.array(fc.nat(), { maxLength: 3 });
    fc.assert(
      fc.property(source, fc.nat(), fc.nat(12), holes, soup(8), (source, a, width, holes, newText) => {
        const { text } = source;
        const span = spanIn(text, a, a + width);
        const characters = [...text.slice(span.from, span.to)];
        for (const hole of holes) characters[hole % (characters.length + 1)] = '…';
        const pattern = characters.join('');
        const search = { ...locating, scope: { from: 0, to: text.length } };
        const matches = patternTarget.find(source, { pattern }, search) as any;
        if (matches instanceof Refusal) return void expect(matches.reason).toBe('invalid-pattern');
        if (matches.length === 0)
          expect(patternTarget.explain(source, { pattern }, search).reason).toBe('not-found');
        else for (const word of patternTarget.requires!({ pattern })) expect(text).toContain(word);
        for (const step of [
          { pattern, newText },
          { pattern, newText: pattern },
          { pattern, delete: true },
        ]) {
          for (const plan of patternTarget.change(
            source,
            matches.map((match) => ({ match, step })),
          )) {
            if (plan instanceof Refusal) continue;
            for (const { from, to } of plan.changes)
              expect(0 <= from && from <= to && to <= text.length).toBe(true);
          }
        }
        checkPlaceholder(source, [{ ...span, insert: `${newText}\n...` }]);
        insertBeside(source, span, a % 2 ? 'before' : 'after', newText);
      }),
      runs,
    );
  });

  it.each(['if (…) { … }', 'if (…) {\n  …\n}', 'new Source(…)', 'const … = …;', 'return …;'])(
    'change nothing but white space when %j replaces itself in real code',
    async (pattern) => {
      const before = readFileSync('server/syntax/source.ts', 'utf8').replaceAll('\r\n', '\n');
      const source = await grammars.open('a.ts', before);
      const matches = patternTarget.find(
        source,
        { pattern },
        { ...locating, scope: { from: 0, to: before.length } },
      ) as any;
      const last = { pattern, newText: pattern, occurrence: matches.length };
      const { text } = await operate('a.ts', before, last);
      expect(text.replace(/\s/g, '')).toBe(before.replace(/\s/g, ''));
    },
  );

  it('take carried text as it is', async () => {
    const edit = { pattern: 'f(…)', newText: 'g(…2, \\…)', carried: true };
    expect((await operate('a.txt', 'f(1)\n', edit)).text).toBe('g(…2, \\…)\n');
  });

  it.each([
    ['a.ts', 'f(…)', true],
    ['a.ts', 'f("…") // …', false],
    ['a.ts', 'f(\\…)', false],
    ['a.tsx', '<p>Loading…</p>', false],
    ['a.html', '<p>Loading …</p>', false],
    ['a.yml', 'title: Wait…', false],
    ['a.md', 'f(…)', false],
  ])('in %s, %j has a wildcard: %s', (path, text, expected) => {
    expect(hasWildcard(text, grammars.languageOf(path))).toBe(expected);
  });
});
