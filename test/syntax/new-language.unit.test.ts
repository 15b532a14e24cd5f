// Follows the recipe in docs/languages.md: its code blocks, in place of Scala's data, must give a whole language.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Grammars } from '../../server/syntax/grammars.ts';
import { outline } from '../../server/syntax/structure.ts';
import { readAsset } from '../support/assets.ts';
import { operate } from '../support/operate.ts';

const recipe = readFileSync('docs/languages.md', 'utf8').split('## Adding a language')[1];
const [rowText, lexiconText, query] = [...recipe.matchAll(/^ *```\w+\r?\n(.*?)```/gms)].map(([, block]) =>
  block.replace(/^ {3}/gm, ''),
);
const row = JSON.parse(rowText);
const data = (name) => JSON.parse(readFileSync(`grammars/${name}.json`, 'utf8'));
const added = {
  'grammars/manifest.json': JSON.stringify([...data('manifest').filter(({ id }) => id !== row.id), row]),
  'grammars/lexicons.json': JSON.stringify({ ...data('lexicons'), ...JSON.parse(lexiconText) }),
  [`queries/${row.id}/outline.scm`]: query,
  [`dist/wasm/${row.id}.wasm`]: readFileSync(`node_modules/${row.wasm}`),
};
const extended = new Grammars((path) => {
  if (path in added) return Buffer.from(added[path]);
  return path.startsWith(`queries/${row.id}/`) ? undefined : readAsset(path);
});

const SHOP = `object Shop {
  val rate = 2

  def total(one: Int, two: Int): Int = {
    val sum = add(
      one,
      two
    )
    sum
  }
}
`;

const edit = (request, before = SHOP) => operate('a.scala', before, request, { using: extended });

test('it has an outline, without local variables', async () => {
  const paths = (items, prefix = '') =>
    items.flatMap(({ name, children }) => [prefix + name, ...paths(children, `${prefix}${name}.`)]);
  expect(paths(outline(await extended.open('a.scala', SHOP)))).toEqual(['Shop', 'Shop.rate', 'Shop.total']);
});

test('a symbol is replaced at its own depth', async () => {
  const { text } = await edit({ symbol: 'Shop.total', newText: 'def total(): Int = {\n  0\n}' });
  expect(text).toBe(SHOP.replace(/def total.*sum\n/s, 'def total(): Int = {\n    0\n'));
});

test('a quote matches a call that the file wraps', async () => {
  const { text } = await edit({
    oldText: '    val sum = add(one, two)\n    sum',
    newText: '    val sum = add(one, two)\n    sum * rate',
  });
  expect(text).toBe(SHOP.replace('sum\n', 'sum * rate\n'));
});

test('a pattern matches by its brackets', async () => {
  const { text } = await edit({ pattern: 'add(…)', newText: 'one + two' });
  expect(text).toBe(SHOP.replace(/add\(.*?\)/s, 'one + two'));
});

test('the syntax guard refuses a lost bracket', async () => {
  const { refusal } = await edit({ oldText: 'two: Int)', newText: 'two: Int' });
  expect(refusal.reason).toBe('syntax-error');
});

test("its indentation is not held to another language's rules", async () => {
  const after = 'def g = 1\ndef h(x: Int) =\n  x + 2\n';
  expect(await edit({ oldText: 'def g = 1\n', newText: after }, 'def g = 1\n')).toEqual({
    text: after,
    notes: [],
  });
});
