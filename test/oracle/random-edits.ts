// Random edits of any code: changes as they are typed, and requests whose result stet works out.
import { Lines } from '../../server/text/lines.ts';
import type { seeded } from '../support/random.ts';

type Random = ReturnType<typeof seeded>;

const INSERTS = [
  ...['', ' ', '\n', '\n\n', '    ', '+ 1', 'const a;', '\nimport "a"\n', '\n\ndef g():\n    '],
  ...'x 1 ; , : . = \\ @ # // /* */ / ( ) { } [ ] < > " \' ` ${ """ r#" <p> </p> `a`'.split(' '),
  ...['function', 'func', 'fn'].map((keyword) => `\n}\n\n${keyword} g() {\n`),
];
const WORDS =
  'x if else try catch while do return var const import export class def fn func type async in'.split(' ');
const ACTIONS = [
  ...['g(…)', '…', '… * 2', 'a + g(…)', '(…)', '-g(…)', 'g(…).b', '[…]', 'a; b', '// …', '# …', '{ … }'].map(
    (newText) => ({ newText }),
  ),
  { newText: 'a(…)\nb()' },
  { delete: true },
  { at: 'before', newText: 'g();' },
  { at: 'after', newText: 'g();' },
];
const OPERANDS = ['a || b', 'a.b', 'a?.b', '-a', 'await a', '(a)', '[a]', '{}', 'a, b', '`a`', '/a/', 'a\nb'];

/** One change, or two that lie close together. */
export function randomChanges(text: string, random: Random) {
  const first = randomChange(text, random, random.below(text.length + 1));
  if (random.below(4) > 0) return [first];
  const second = randomChange(text, random, Math.min(text.length, first.to + random.below(200)));
  return second.from > first.to ? [first, second] : [first];
}

function randomChange(text: string, { below, pick }: Random, at: number) {
  const lines = new Lines(text);
  const run = (line: number) => ({ from: lines.start(line), to: lines.start(line + 1 + below(4)) });
  const { from, to } = run(lines.numberAt(at));
  const other = run(1 + below(lines.count));
  const own = text.slice(from, to);
  const copied = text.slice(other.from, other.to);
  const typed = {
    from: at,
    to: Math.min(text.length, at + pick([0, 0, 1, 3, 10, 60])),
    insert: pick(INSERTS),
  };
  const ofLines = [
    '',
    copied,
    copied + own,
    own + own,
    own.replace(/^(?=.)/gm, '    '),
    own.replace(/^(?: {1,4}|\t)/gm, ''),
    own.replace(/\w+/, pick(WORDS)),
  ];
  return below(2) ? typed : { from, to, insert: pick(ofLines) };
}

/** The edits of one request, aimed at a call or two of the text. */
export function randomRequest(text: string, { below, pick }: Random): object[] | undefined {
  const calls = [...text.matchAll(/\b\w+(?=\()/g)].map(([name]) => name);
  if (calls.length === 0) return undefined;
  const index = below(calls.length);
  const name = calls[index];
  const nth = (at: number) => calls.slice(0, at + 1).filter((other) => other === calls[at]).length;
  const call = (at: number) => ({ pattern: `${calls[at]}(…)`, occurrence: nth(at) });
  const occurrence = nth(index);
  const near = call(Math.min(calls.length - 1, index + 1 + below(2)));
  const query = `((identifier) @target (#eq? @target "${name}"))`;
  const rewrite = { ...call(index), ...pick(ACTIONS) };
  return pick([
    [rewrite],
    [rewrite],
    [rewrite, { ...near, ...pick(ACTIONS) }],
    [{ pattern: name, occurrence, newText: pick(OPERANDS) }],
    [{ pattern: pick(['… + …', '… == …', 'return …', '… = …']), occurrence, ...pick(ACTIONS) }],
    [{ query, occurrence, newText: pick(OPERANDS) }],
    [{ ...call(index), from: near, move: below(2) === 0, at: pick(['before', 'after', undefined]) }],
  ]);
}
