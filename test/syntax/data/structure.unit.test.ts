// Reading data files, and carrying values from one key to another.
import { expect, test } from 'vitest';
import { keyTarget } from '../../../server/operations/data/target.ts';
import { locateMeant } from '../../../server/operations/locate.ts';
import { frontMatter } from '../../../server/syntax/data/front-matter.ts';
import { enclosing, outline, problems } from '../../../server/syntax/structure.ts';
import { grammars, locating, operate } from '../../support/operate.ts';

async function find(path, text, symbol) {
  const source = await grammars.open(path, text);
  const [match] = (await locateMeant(source, { symbol }, locating)) as any;
  return { source, match };
}

test.each([
  ['a.json', '{"a": {"id": 12345678901234567890, "n": 1.50}}', 'a', { id: '12345678901234567890', n: 1.5 }],
  ['a.json', '{"a": {"b": [1, 2]}}', 'b[-1]', 2],
  ['a.json', '{"a.b": 1, "a": {"b": 2}}', 'a.b', 2],
  ['a.yaml', 'x: &x\n  a: 1\n  b: 1\nz:\n  <<: *x\n  b: 2\n', 'z', { a: 1, b: 2 }],
  ['a.yaml', 'x: &x [*x]\n', 'x', ['*x']],
  [
    'a.toml',
    '[a]\nd = 1979-05-27\nn = 0xff\n[a.b]\nc = inf\n',
    'a',
    { d: '1979-05-27', n: 255, b: { c: 'inf' } },
  ],
  ['a.xml', '<a k="&lt;"><b>1</b><b>2</b></a>', 'a', { '@k': '<', b: ['1', '2'] }],
  ['a.md', '---\ntags:\n  - x\n---\n', 'tags', ['x']],
])('%s: %j reads at %s', async (path, text, symbol, value) => {
  const { source, match } = await find(path, text, symbol);
  expect(keyTarget.read(source, match).value).toEqual(value);
  const again = await operate(path, text, { symbol: match.label, newText: text.slice(match.from, match.to) });
  expect(again.text).toBe(text);
});

test.each([
  ['a.json', '{"exports": {"./a.js": [0, "HERE"]}}', 'exports["./a.js"][1]'],
  ['a.yaml', 'a:\n  - b: 1\n    c: HERE\n', 'a[0].c'],
  ['a.toml', '[a.b]\n[c]\n[[a.d]]\n[[a.d]]\ne.f = "HERE"\n', 'a.d[1].e.f'],
  ['a.xml', '<a><b/><b k="HERE"/></a>', 'a.b[1].@k'],
])('%s: the enclosing path can be sent back', async (path, text, symbol) => {
  const { source, match } = await find(path, text, symbol);
  const from = text.indexOf('HERE');
  expect(enclosing(source, { from, to: from + 4 })).toBe(symbol);
  expect(text.slice(match.from, match.to)).toContain('HERE');
});

test('an outline previews values', async () => {
  const source = await grammars.open('a.yaml', 'a: text\nb: [1, 2]\nc:\n  - d: 1\n');
  expect(outline(source).map((item) => item.signature)).toEqual(['a: text', 'b: [1, 2]', 'c: 1 item']);
});

test('front matter has a span, keys and errors', async () => {
  const found = frontMatter(await grammars.open('a.md', '---\na: 1\na: 2\n---\n# A\n'));
  expect(found).toMatchObject({
    span: { from: 0, to: 17 },
    items: [{ from: 4 }, { from: 9 }],
    problems: [{ from: 9 }],
  });
  expect(frontMatter(await grammars.open('a.md', '# A\n\n---\n'))).toBeUndefined();
});

test.each([
  ['a.yaml', '%YAML 1.1\n---\na: !Ref b\n? [c]\n: !!set {d}\n1: x\n"1": y\n...\n---\n- !!binary aGk=\n'],
  ['a.xml', '<!DOCTYPE a [<!ENTITY e "]>">]>\n<?pi x?><a>&e;</a>'],
  ['a.json', '// A file that has comments may have them.\n{"a": 1,}'],
])('%s: %j is valid', async (path, text) => {
  expect(problems(await grammars.open(path, text))).toEqual([]);
});

test('a first comment is an error in strict JSON', async () => {
  const before = await grammars.open('a.json', '{}');
  expect(problems(before)).toEqual([]);
  expect(problems(before.edited([{ from: 2, to: 2, insert: ' // x' }]))).toHaveLength(1);
});

test.each([
  ['a.yaml', 'a: 1 # one\nb: 2\n', 'a', { symbol: 'b', at: 'after' }, 'b: 2\na: 1 # one\n'],
  [
    'a.yaml',
    'l:\n  - a: 1\n    b: 2 # two\n  - c\n',
    'l[0]',
    { symbol: 'l', at: 'end' },
    'l:\n  - c\n  - a: 1\n    b: 2 # two\n',
  ],
  ['a.yaml', 'a:\n  b: 1 # one\nc:\n  d: 2\n', 'a', { symbol: 'c.e' }, 'c:\n  d: 2\n  e:\n    b: 1 # one\n'],
  [
    'a.json',
    '{\n  "a": [\n    1\n  ],\n  "b": {}\n}',
    'a',
    { symbol: 'b.c' },
    '{\n  "b": {\n    "c": [\n      1\n    ]\n  }\n}',
  ],
  [
    'a.toml',
    '[a]\nx.y = 1 # one\n\n[a.b]\n\n[c]\n',
    'a',
    { symbol: 'c.d' },
    '[c]\n\n[c.d]\nx.y = 1 # one\n\n[c.d.b]\n',
  ],
  ['a.yaml', 'a: !Ref x\nb: 1\n', 'a', { symbol: 'c' }, 'b: 1\nc: !Ref x\n'],
  [
    'a.yaml',
    'l:\n  - - a:\n      b: 1\n    - 2\n',
    'l[0][0]',
    { symbol: 'c' },
    'l:\n  - - 2\nc:\n  a:\n  b: 1\n',
  ],
  ['a.yaml', 'l:\n  -\n    - a\n    - b\n  - 2\n', 'l[0]', { symbol: 'c' }, 'l:\n  - 2\nc:\n  - a\n  - b\n'],
  ['a.toml', '[a.b]\nx = 1\n', 'a', { symbol: 'c' }, '\n[c.b]\nx = 1\n'],
  ['a.toml', '[a]\nx = 1\n[c]\n[a.b]\ny = 2\n', 'a', { symbol: 'd' }, '[c]\n\n[d]\nx = 1\n\n[d.b]\ny = 2\n'],
  [
    'a.toml',
    '[t]\na.b.c = 1\n[u]\nv = 1\n',
    't.a',
    { symbol: 'u.w' },
    '[t]\n[u]\nv = 1\nw = { b = { c = 1 } }\n',
  ],
  ['a.toml', '[a]\nx = "1" # one\n[b]\n', 'a.x', { symbol: 'b.x' }, '[a]\n[b]\nx = "1" # one\n'],
  ['a.xml', '<r><a k="1">&amp;</a><b/></r>', 'r.a', { symbol: 'r.b.c' }, '<r><b><c k="1">&amp;</c></b></r>'],
])('%s: %j moves %s', async (path, text, symbol, edit, after) => {
  const { source, match } = await find(path, text, symbol);
  const { from, to } = keyTarget.carry(source, match);
  const placed = { ...edit, from: { symbol }, move: true, carried: true, newText: text.slice(from, to) };
  const result = await operate(path, text, [placed, { symbol, delete: true }]);
  expect(result.refusal ?? result.text).toBe(after);
});
