import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkSyntax } from '../../server/operations/guards/syntax.ts';
import { Grammars } from '../../server/syntax/grammars.ts';
import { enclosing, outline, problems } from '../../server/syntax/structure.ts';
import { yielding } from '../../server/syntax/yielding.ts';
import { readAsset } from '../support/assets.ts';
import { grammars } from '../support/operate.ts';

const SAMPLES = 'test/fixtures/languages';
const samples = readdirSync(SAMPLES)
  .filter((name) => name.startsWith('sample.'))
  .sort();
const open = (name) => grammars.open(name, readFileSync(`${SAMPLES}/${name}`, 'utf8'));

const drawn = (items, indent = '  ') =>
  items.flatMap(({ kind, name, signature, children }) => [
    `${indent}${kind} ${name}${signature ? ` | ${signature}` : ''}`,
    ...drawn(children, `${indent}  `),
  ]);

test('every grammar has a sample', () => {
  const sampled = samples.map((name) => grammars.languageOf(name).id);
  expect(sampled.sort()).toEqual(
    grammars.languages
      .filter(({ wasm }) => wasm)
      .map(({ id }) => id)
      .sort(),
  );
});

test('the samples are outlined as expected', async () => {
  const lines: string[] = [];
  for (const name of samples) {
    const source = await open(name);
    lines.push(name, ...drawn(await yielding(() => outline(source))));
  }
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('../fixtures/languages/outlines.txt');
}, 60_000);

// Some builds of a grammar report false errors from their second parse on.
test.each(samples)('%s parses cleanly time after time', async (name) => {
  for (let round = 0; round < 3; round++) expect(problems(await open(name))).toEqual([]);
});

test('a place is named by the innermost declaration around it', async () => {
  const source = await open('sample.ts');
  const at = (text) =>
    enclosing(source, { from: source.text.indexOf(text), to: source.text.indexOf(text) + text.length });
  expect(
    ['n * n', '    const pi = 3.14;\n', '@cached', 'export class', '  Flat = 2,\n', '0.025'].map(at),
  ).toEqual(['Circle.area.square', 'Circle.area', 'Circle.area', 'Circle', 'Kind.Flat', 'Units.inch']);
});

const gaps = JSON.parse(readFileSync('grammars/gaps.json', 'utf8'));
test.each(gaps.flatMap(({ languages, example }) => languages.map((id) => [id, example])))(
  '%s accepts %j',
  async (id, example) => {
    const { extensions } = grammars.languages.find((row) => row.id === id)!;
    const source = await grammars.open(`a${extensions[0]}`, `${example}\n`);
    expect(problems(source)).toEqual([]);
  },
);

test('a new file is judged against an empty one', async () => {
  for (const [path, insert] of [
    ['a.ts', 'let a = ;\n'],
    ['a.py', ' a = 1\n'],
    ['a.json', '{"a" 1}\n'],
  ]) {
    const before = await grammars.open(path, '');
    const changes = [{ from: 0, to: 0, insert }];
    expect(checkSyntax(before, before.edited(changes), changes)).toMatchObject({ reason: 'syntax-error' });
  }
});

test('a grammar that crashes costs only that file its tree', async () => {
  // This older build of the Bash grammar throws on any `case` statement.
  const crashing = new Grammars((path) => {
    const file =
      path === 'dist/wasm/bash.wasm' ? 'node_modules/tree-sitter-wasms/out/tree-sitter-bash.wasm' : path;
    return readAsset(file);
  });
  for (let round = 0; round < 300; round++)
    expect((await crashing.open('a.sh', 'case a in\n  b) c ;;\nesac\n')).tree).toBeUndefined();
  expect(outline(await crashing.open('b.sh', 'f() { a; }\n'))).toMatchObject([{ name: 'f' }]);
  expect(outline(await grammars.open('a.py', 'def f(): pass\n'))).toMatchObject([{ name: 'f' }]);
});
