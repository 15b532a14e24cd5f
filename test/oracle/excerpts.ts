// Makes random edits twice, with excerpts and with whole parses alone, and compares all that is answered.
import { Refusal } from '../../server/operations/refusal.ts';
import { checkResult } from '../../server/operations/plan.ts';
import { view } from '../../server/operations/view.ts';
import { render } from '../../server/protocol/message.ts';
import { Source } from '../../server/syntax/source.ts';
import { grammars, operate } from '../support/operate.ts';
import { seeded } from '../support/random.ts';

const INSERTS = [
  ...[
    '',
    'x',
    '1',
    ' ',
    '\n',
    '\n\n',
    '    ',
    ';',
    ',',
    ':',
    '.',
    '=',
    '+ 1',
    '\\',
    '@',
    '#',
    '//',
    '/*',
    '*/',
    '/',
  ],
  ...[
    '(',
    ')',
    '{',
    '}',
    '[',
    ']',
    '<',
    '>',
    '"',
    "'",
    '`',
    '${',
    '"""',
    'r#"',
    'else',
    'return',
    'const a;',
  ],
  ...[
    '\n}\n\nfunction g() {\n',
    '\n}\n\nfunc g() {\n',
    '\n}\n\nfn g() {\n',
    '\n\ndef g():\n    ',
    '\nimport "a"\n',
  ],
];
const REWRITES = [
  ...['g(…)', '…', '… * 2', 'a + g(…)', '(…)', '-g(…)', 'g(…).b', '[…]', 'a; b', '// …', '# …', '{ … }'].map(
    (newText) => ({ newText }),
  ),
  { delete: true },
  { at: 'before', newText: 'g();' },
  { at: 'after', newText: 'g();' },
];

/** `inExcerpt` counts the edits that passed with no whole parse. */
export async function compareWithWholeParses(path: string, text: string, trials: number, seed: number) {
  const { below, pick } = seeded(seed);
  const { language } = await grammars.open(path, text);
  const sources = [language, { ...language, excerpts: false }].map(
    (each) => new Source(path, text, sameRules(each), grammars),
  );
  const calls = [...text.matchAll(/\b\w+(?=\()/g)].map(([name]) => name);
  const result = { inExcerpt: 0, differences: [] as unknown[] };
  for (let trial = 0; trial < trials; trial++) {
    const from = below(text.length + 1);
    const to = Math.min(text.length, from + pick([0, 0, 1, 3, 10, 60]));
    const change = { from, to, insert: pick(INSERTS) };
    const typed = sources.map((source) => typing(source, change));
    if (typed[0].inExcerpt) result.inExcerpt++;
    if (typed[0].answer !== typed[1].answer) result.differences.push({ path, change, typed });
    if (calls.length === 0) continue;
    const edit = { pattern: `${pick(calls)}(…)`, occurrence: 1 + below(2), ...pick(REWRITES) };
    const rewritten: string[] = [];
    for (const opened of sources) {
      const { refusal, ...landed } = await operate(path, text, edit, { opened });
      rewritten.push(refusal ? render(refusal.problem) : JSON.stringify(landed));
    }
    if (rewritten[0] !== rewritten[1]) result.differences.push({ path, edit, rewritten });
  }
  for (const source of grammars.withTrees) source.release();
  return result;
}

/** Queries are compiled once for each object that stands for a language. */
const variants = new Map<string, any>();
function sameRules(language) {
  const key = `${language.id} ${language.excerpts}`;
  return variants.get(key) ?? variants.set(key, language).get(key);
}

function typing(before: Source, change) {
  const after = before.edited([change]);
  const verdict = checkResult(before, after, [change], false);
  const answer =
    verdict instanceof Refusal ? [verdict.problem] : [...verdict, view('', before, after, [change], 700)];
  const inExcerpt = !after.isParsed;
  after.release();
  return { answer: answer.map((message) => render(message)).join('\n'), inExcerpt };
}
