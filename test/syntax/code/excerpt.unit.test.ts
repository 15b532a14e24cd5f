import { expect, test } from 'vitest';
import { excerptsOf } from '../../../server/syntax/code/excerpt.ts';
import { answersTo, bothWays, compareWithWholeParses } from '../../oracle/excerpts.ts';
import { grammars } from '../../support/operate.ts';
import { trialCount } from '../../support/random.ts';

const repeated = (make) => [0, 1, 2].map(make).join('\n');

/** Ordinary declarations, among lines that only look like the start of one. */
const samples = {
  'a.ts': repeated(
    (i) =>
      `/** Doc. */\nexport function f${i}(a: number) {\n  if (a) log(a + 1);\n  return g(a) * 2;\n}\n\n` +
      `namespace N${i} {\n\nfunction inner() {\n  call(1);\n}\n\nfunction other() {}\n}\n\n` +
      `const t${i} = \`\n\nfunction no() {\n  \${\n\nhole(1)\n\n}\n}\n\n\`;\n\n` +
      `@sealed\nclass C${i} {\n  m() {\n    return h(1)\n  }\n}\n\nif (a)\n\nlog(2);\n\nelse {\n  log(3);\n}\n`,
  ),
  'a.jsx': repeated(
    (i) =>
      `function A${i}() {\n  return <p>\n\nfunction text() {show(1)}\n\n</p>;\n}\n\n` +
      `const b${i} = make(a)\n\nfunction c${i}() {\n  use(b, /x/)\n}\n`,
  ),
  'a.py': repeated(
    (i) =>
      `@cache\ndef f${i}(a):\n    if a:\n        log(a)\n# margin\n    return g(a) * 2\n\n\n` +
      `try:\n    load(1)\n\nexcept E:\n    x = skip(2)\n\nelse:\n    y = go(3)\n\n\n` +
      `T${i} = """\n\ndef no():\n    call(1)\n\n"""\n\nclass C${i}:\n    def m(self):\n        return h(\n\na)\n\n`,
  ),
  'a.go': `package a\n\nimport "b"\n\n${repeated(
    (i) =>
      `// F does it.\nfunc F${i}(a int) int {\n\tlog(a)\n\nouter:\n\tfor {\n\t\tstep(1)\n\t}\n\treturn g(a) * 2\n}\n\n` +
      `var t${i} = \`\n\nfunc no() {\n\tcall(1)\n}\n\n\`\n\ntype T${i} struct {\n\ta int\n}\n`,
  )}`,
  'a.rs': repeated(
    (i) =>
      `#[test]\nfn f${i}<T>(a: T) -> u8\nwhere\n    T: Copy,\n{\n    log(a);\n    m!(g(a) * 2)\n}\n\n` +
      `mod m${i} {\n\nfn inner() {\n    call(1);\n}\n\nfn other() {}\n}\n\nimpl S${i} {\n    fn m() {\n        h(1);\n    }\n}\n`,
  ),
};

test.each(Object.entries(samples))('%s: an excerpt gives the answer of a whole parse', async (path, text) => {
  expect((await grammars.open(path, text)).tree!.rootNode.hasError).toBe(false);
  const trials = trialCount(400);
  const { inExcerpt, differences } = await compareWithWholeParses(path, text, trials, 1);
  expect(differences).toEqual([]);
  expect(inExcerpt).toBeGreaterThan(trials / 20);
});

test('an excerpt is the statements around an edit, and there is none inside a bracket or a string', async () => {
  const source = await grammars.open('a.ts', samples['a.ts']);
  const around = (word, insert = 'x') => {
    const from = source.text.indexOf(word);
    const changes = [{ from, to: from, insert }];
    const span = excerptsOf(source, source.edited(changes), changes)?.before.parsedSpan;
    return span && source.text.slice(span.from, span.to);
  };
  expect(around('log(a + 1)')).toMatch(/^export function f0[^]*\* 2;\n}\n\n$/);
  expect(around('h(1)')).toMatch(/^@sealed[^]*h\(1\)\n {2}}\n}\n\n$/);
  expect(around('call(1)')).toBeUndefined();
  expect(around('hole(1)')).toMatch(/^const t0[^]*`;\n\n$/);
  expect(around('log(a + 1)', '/* ')).toBeUndefined();
});

const padding = { js: 'function p() {}\n\n', py: 'def p():\n    pass\n\n', go: 'func p() {}\n\n' };

test.each([
  ['js', 'try {\n  a();\n}\n\n// why\ncatch (e) {}', 'try {', 'if (x) {'],
  ['js', 'try {\n  a();\n  b();\n}\n\ncatch (e) {}', 'a();', 'a();\n} finally {'],
  ['js', 'try {\n  a();\n  b();\n}\n\ncatch (e) {}', 'a();', 'a();\n}\ntry {'],
  ['js', 'do\n\nlog(1,\n  2);\nwhile (a);', '2)', '2); log(3)'],
  ['js', 'do if (a)\n\nlog(1,\n  2); while (b);', '2)', '2); log(3)'],
  ['js', 'var\n\na = 1,\n  b = 2;', 'b = 2', 'b.c = 2'],
  ['js', 'for (a of b) /`/.test(a);\nt = `\n\none\n\nb(1)\n\nc\n\nend\n\n`;', 'b(1)', 'b(`x`)'],
  ['py', '@cache(\n)\n\nasync \\\ndef f():\n    pass', 'def f', 'with f'],
  ['go', 'package a\n\nimport (\n\t"a"\n)\n\nimport "b"', 'import (\n\t"a"', 'var (\n\ta = 1'],
])(
  '%s: an edit of %j is judged with the code that it is tied to',
  async (extension, code, oldText, newText) => {
    const sources = await bothWays(`a.${extension}`, `${code}\n\n${padding[extension].repeat(20)}`);
    const [answer, ofWholeParse] = await answersTo([{ oldText, newText }], sources);
    expect(answer).toMatch(/^The edit would add a syntax error/);
    expect(answer).toBe(ofWholeParse);
  },
);

test('a value is kept whole after a keyword that stands a blank line above it', async () => {
  const [source] = await bothWays('a.js', `v = new\n\nf\n.g(3);\n\n${padding.js.repeat(20)}`);
  const [answer] = await answersTo([{ pattern: 'g', newText: 'g().h' }], [source]);
  expect(answer).toContain('Added parentheses');
});
