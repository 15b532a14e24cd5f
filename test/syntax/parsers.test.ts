// A long parse lets others in, and one that fails costs no other text its tree.
import { expect, onTestFinished, test } from 'vitest';
import { assemble, searchTree } from '../../server/syntax/code/assemble.ts';
import { allDeclarations } from '../../server/syntax/code/declarations.ts';
import { outlineRulesOf } from '../../server/syntax/code/rules.ts';
import { descendants } from '../../server/syntax/data/node.ts';
import { pack, unpack } from '../../server/syntax/data/packed.ts';
import { parseData } from '../../server/syntax/data/tree.ts';
import { injectionsOf } from '../../server/syntax/embedded/injections.ts';
import { Grammars } from '../../server/syntax/grammars.ts';
import { documentPieces } from '../../server/syntax/lexer/index.ts';
import { outline, whyUnparsed } from '../../server/syntax/structure.ts';
import { yielding } from '../../server/syntax/yielding.ts';
import { finishInSlices } from '../../server/text/turns.ts';
import { limits } from '../../server/text/limits.ts';
import { markdown, typescript } from '../bench/corpus.ts';
import { bundle, numberTable } from '../bench/large-files.ts';
import { readAsset } from '../support/assets.ts';
import { grammars, operate } from '../support/operate.ts';

function limit(changed) {
  const before = { ...limits };
  Object.assign(limits, changed);
  onTestFinished(() => void Object.assign(limits, before));
}

/** The result of some work, and how often the event loop turned meanwhile. */
async function withTurns(work) {
  let turns = 0;
  const turn = () => {
    turns++;
    next = setImmediate(turn);
  };
  let next = setImmediate(turn);
  const result = await yielding(work).finally(() => clearImmediate(next));
  return { result, turns };
}

const names = (source) => outline(source).map(({ name }) => name);

async function expectSmallFilesToParse(using) {
  expect(names(await using.open('s.js', 'function g() {}\n'))).toEqual(['g']);
  expect(names(await using.open('s.py', 'def f(): pass\n'))).toEqual(['f']);
}

test.each([
  [
    'a tree',
    'a.ts',
    () => `${typescript(3000)}f(;\n${typescript(3000)}`,
    (source) => String(source.tree.rootNode),
  ],
  ['Markdown', 'a.md', () => `${markdown(20)}> a\n> - b\n\n`.repeat(1500), outline],
  [
    'tokens',
    'a.js',
    () => bundle(6),
    (source) => Buffer.from(source.get(documentPieces).buffer).toString('base64'),
  ],
])('%s made in slices is the same as made at once', async (_what, path, text, made) => {
  const [sliced, whole] = [await grammars.open(path, text()), await grammars.open(path, text())];
  const { result, turns } = await withTurns(() => made(sliced));
  expect(turns).toBeGreaterThan(0);
  expect(JSON.stringify(result) === JSON.stringify(made(whole))).toBe(true);
  [sliced, whole].forEach((source) => source.release());
});

test('a long text has the same declarations by windows, even if its tree is freed meanwhile', async () => {
  const members = Array.from(
    { length: 1500 },
    (_, i) => `  /** Doc. */\n  m${i}() { const local = ${i}; }\n`,
  );
  const text = `export class A {\n${members.join('')}}\nconst { a, b } = c;\n${typescript(2000)}`;
  const whole = await grammars.open('a.ts', text);
  const rules = outlineRulesOf(whole)!;
  const expected = JSON.stringify(assemble(text, rules, searchTree(text, rules, whole.tree!)));
  expect(JSON.stringify(await yielding(() => allDeclarations(whole))) === expected).toBe(true);

  const freed = await grammars.open('a.ts', text);
  expect(freed.tree).toBeDefined();
  const finding = yielding(() => allDeclarations(freed));
  freed.release();
  expect(JSON.stringify(await finding) === expected).toBe(true);
  [whole, freed].forEach((source) => source.release());
});

test.each(['a.html', 'a.vue', 'a.svelte', 'a.astro'])(
  'the regions of a long %s are those of its parts, and are found in turns',
  async (path) => {
    const part = `<p id="a">Text</p>\n<script lang="ts">\nlet a = 1;\n</script>\n<style>p { top: 0 }</style>\n<script>b()</script>\n`;
    const [one, long] = [await grammars.open(path, part), await grammars.open(path, part.repeat(3000))];
    const placesIn = (source) =>
      injectionsOf(source).map(({ from, to, name }) => [from % part.length, to - from, name]);
    expect(long.tree).toBeDefined();
    const { result, turns } = await withTurns(() => placesIn(long));
    expect([placesIn(one).length >= 3, turns > 0]).toEqual([true, true]);
    expect(result).toEqual(Array(3000).fill(placesIn(one)).flat());
    [one, long].forEach((source) => source.release());
  },
);

test('work that swallows the stop is still run again', async () => {
  const source = await grammars.open('a.js', bundle(0.1));
  const rootType = () => {
    try {
      return source.tree!.rootNode.type;
    } catch {
      return 'none';
    }
  };
  expect(await yielding(rootType)).toBe('program');
  source.release();
});

test('parses that take turns in one language keep apart, and survive a new runtime', async () => {
  const own = new Grammars(readAsset);
  await expectSmallFilesToParse(own);
  const sources = await Promise.all(
    ['a', 'b', 'a'].map((name) => own.open('a.js', `let ${name};\n${bundle(0.2)}`)),
  );
  const firsts = Promise.all(sources.map((source) => yielding(() => names(source)[0])));
  await own.parsers.replaceRuntime();
  expect(await firsts).toEqual(['a', 'b', 'a']);
  await expectSmallFilesToParse(own);
});

test.each([
  ['length', { treeCharacters: 100_000 }],
  ['steps', { parseSteps: 100_000 }],
])('code past the limit on %s is edited by text, with a note', async (_name, changed) => {
  limit(changed);
  const using = new Grammars(readAsset);
  const text = numberTable(0.2);
  expect(await operate('a.js', text, { oldText: 'first = 1', newText: 'first = 2' }, { using })).toEqual({
    text: text.replace('first = 1', 'first = 2'),
    notes: ['The file is too large to parse, so its syntax was not checked.'],
  });
  const { refusal } = await operate('a.js', text, { symbol: 'first', delete: true }, { using });
  expect(JSON.stringify(refusal.problem)).toContain('too large to parse');
  await expectSmallFilesToParse(using);
});

test('a parse that fills the wasm memory spoils nothing', async () => {
  // The real library, with 48 MB to grow to in place of 2 GB.
  const cramped = new Grammars((path) => {
    const bytes = readAsset(path);
    if (!path.endsWith('.cjs')) return bytes;
    expect(String(bytes)).toContain('"maximum": 32768');
    return Buffer.from(String(bytes).replace('"maximum": 32768', '"maximum": 768'));
  });
  const earlier = await cramped.open('e.js', 'function h() {}\n');
  expect(earlier.tree).toBeDefined();
  for (const name of ['a', 'b']) {
    const source = await cramped.open('a.js', numberTable(0.5) + name);
    expect(await yielding(() => whyUnparsed(source))).toBe('The parser failed on this file');
    await expectSmallFilesToParse(cramped);
  }
  expect(names(earlier)).toEqual(['h']);
});

test('a parse that finds the memory taken by other trees starts again without them', async () => {
  limit({ parserBytes: 60 * 2 ** 20 });
  const own = new Grammars(readAsset);
  for (const name of ['a', 'b', 'c']) {
    const source = await own.open('a.js', numberTable(0.15) + name);
    expect(await yielding(() => whyUnparsed(source))).toBeUndefined();
  }
  expect(own.withTrees.size).toBeLessThan(3);
});

test.each([
  ['json', '// c\n{"a": [1, -0, 1e999, null, "\\ud800"], "b": {}, }'],
  ['yaml', '&k a: &x !t\n  b: [1, {c: 2}]\nd: *x\ne: *k\nf: *none\n---\n- |\n  t\n'],
  ['toml', '[a.b]\nc = 1.0\n[a.d]\n[[e]]\nf = 1979-05-27\n[[e]]\n'],
  ['xml', '<a b="1"><c/>t<c>u</c></a>'],
  ['json', JSON.stringify(Array.from({ length: 1200 }, (_, i) => ({ i })))],
  ['json', JSON.stringify(['a'.repeat(600_000), 'b', 'c'.repeat(600_000)])],
  ['toml', 'a = '],
] as const)('%s comes back whole from its packed form', async (format, text) => {
  const flat = ({ roots, aliases, ...rest }: any) => ({
    ...rest,
    aliases: aliases?.map(({ from }) => from),
    nodes: descendants(roots).map(({ parent, children, target, names, ...own }) => [
      own,
      names?.map(({ from, to }) => [from, to]),
      parent?.from,
      children.length,
      target?.from,
    ]),
  });
  const parsed = parseData(format, text);
  const { summary, batches } = structuredClone(pack(parsed));
  expect(flat(await finishInSlices(unpack(summary, batches)))).toEqual(flat(parsed));
});
