// Key edits against plain values, as independent parsers read the result.
import { readFileSync } from 'node:fs';
import { parseXml } from '@rgrove/parse-xml';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { render } from '../../../server/protocol/message.ts';
import { dataStructure } from '../../../server/syntax/data/structure.ts';
import { extendPath, parsePath } from '../../../server/syntax/data/path.ts';
import { grammars, operate } from '../../support/operate.ts';
import { hasPublicSuite } from '../../support/public.ts';
import { trialCount } from '../../support/random.ts';

const ROUNDS = Number(process.env.STET_DATA_ROUNDS ?? trialCount(120));

const isObject = (value) => typeof value === 'object' && value !== null && !(value instanceof Date);
const spell = (path) => path.reduce(extendPath, '');
const at = (value, path) => path.reduce((inner, step) => inner[step], value);

function plain(value) {
  if (value instanceof Date) return value.toISOString();
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(plain);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

function pathsIn(value, path = []) {
  if (!isObject(value)) return [path];
  const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return [path, ...steps.flatMap((step) => pathsIn(value[step], [...path, step]))];
}

const readers = {
  json: (text) => JSON.parse(text),
  jsonc: (text) => parseJsonc(text, [], { allowTrailingComma: true }),
  toml: (text) => plain(parseToml(text, { integersAsBigInt: 'asNeeded' })),
  yaml: (text) => parseYaml(text, { version: '1.1' }),
};

describe.each(['json', 'toml'])('the public %s suite', (format) => {
  const file = `../shared/public/${format}/valid.json`;
  const texts = hasPublicSuite(file)
    ? JSON.parse(readFileSync(file, 'utf8')).map((it) =>
        it[format].replace(/^\ufeff/, '').replaceAll('\r\n', '\n'),
      )
    : [];

  test.skipIf(texts.length === 0)('shows no errors', async () => {
    for (const text of texts)
      expect(dataStructure.problems(await grammars.open(`a.${format}`, text)), text).toEqual([]);
  });

  test.skipIf(texts.length === 0)('setting a value changes that value alone', async () => {
    for (const text of texts) {
      for (const path of pathsIn(readers[format](text))) {
        if (path.length === 0 && format === 'toml') continue;
        const model = { root: readers[format](text) };
        const value =
          isObject(at(model.root, path)) && !Array.isArray(at(model.root, path)) ? { k: 1 } : 'new "x"';
        const result = await operate(`a.${format}`, text, { symbol: spell(path), value });
        if (result.refusal?.reason === 'ambiguous' && text.startsWith('{"a":"b","a"')) continue;
        expect(result.refusal, `${spell(path)} in ${text}`).toBeUndefined();
        at(model, ['root', ...path].slice(0, -1))[path.at(-1) ?? 'root'] = value;
        expect(readers[format](result.text), `${spell(path)} in ${text}`).toEqual(model.root);
      }
    }
  });
});

const seeds = {
  jsonc: [
    '// top\n{\n  // a\n  "a": 1, // one\n  /* b */ "b": [ // list\n    1 /* x */,\n    2, /* y */ 3, // z\n  ],\n  "c": { /* none */ },\n  "d": [\n    // none\n  ],\n  "e": { "f": 1, } // last\n}\n',
  ],
  json: [
    '{}',
    '{"a":1,"b":[1,2,{"c":[]}],"d":{}}',
    '{\n\t"a": [1, 2,\n\t\t3, 4],\n\t"b": { "c": 1, "d": 2 },\n\t"e": [\n\t\t{\n\t\t\t"f": null\n\t\t},\n\t\t{}\n\t]\n}\n',
    '{ "a": 1\n, "b": [ 1\n  , 2\n  ]\n, "c": {\n}\n}\n',
  ],
  yaml: [
    '# top\na: 1 # one\nb:\n  - x\n  # about y\n  - k: 1\n    l: [1, "2"] # flow\n\n    m:\n  - - 1\n    - 2\nc: |\n  text\n\nd:\n    e: {f: 1, g: }\n',
    "a:\n- b: >-\n    folded\n    text\n  c: 'q'\n-\n  d: 1\n- \ne:\n  lower\nf: [\n  1, # one\n  2,\n  ]\ng: {}",
  ],
  toml: [
    '',
    'a = 1 # one\nb.c = 2\nd = [\n  1, # x\n  2,\n]\nb.e = { f.g = 1, h = [], f.i = 2 }\n\n[t]\nu = "v"\n\n[x.y]\nz = 1.5\n\n[[l]]\nm = 1\n[l.n]\no = \'p\'\n\n[[l]]\n\n[t.w]\nq = true',
    '[a.b.c]\nd = 1\n[e]\nf.g = """\nx"""\n[e.f.h]\ni = 1\n[a]\nj = [{ k = 1 }]\n',
  ],
};

const words = [
  'a',
  'b',
  'k',
  'no',
  '1.0',
  'null',
  '',
  ' x',
  'a: b',
  '- x',
  'x #y',
  'l1\nl2\n',
  'l1\n\n l2',
  "it's",
  '"',
  '\\',
  '*x',
  '1:30',
  '2024-01-01',
  '[',
  'a,b',
  'é\u0085',
  '---',
  '\t',
];
const keys = fc.constantFrom(...words.filter((word) => word !== ''), 'p.q');

function values(format) {
  const scalars = fc.constantFrom(...words, 0, -2.5, 1e21, 1e-7, true, ...(format === 'toml' ? [] : [null]));
  const nest = (inner) =>
    fc.oneof(
      inner,
      fc.array(inner, { maxLength: 2 }),
      fc.dictionary(keys, inner, { maxKeys: 2, noNullPrototype: true }),
    );
  return nest(nest(scalars));
}

/** TOML drops a table that only its last key spelt, so empty collections are left out of its comparison. */
function pruned(value) {
  if (!isObject(value)) return value;
  const kept = Object.entries(value).map(([key, item]) => [key, pruned(item)]);
  if (Array.isArray(value)) return kept.map(([, item]) => item);
  return Object.fromEntries(kept.filter(([, item]) => !isObject(item) || Object.keys(item).length > 0));
}

/** Turns wishes into one transaction of edits that do not overlap, and does the same to the model. */
function plan(model, wishes) {
  const paths = pathsIn(model);
  const GONE = Symbol();
  const taken = [];
  const edits = [];
  const effects = [];
  for (const { where, action, key, value } of wishes) {
    const path = paths[where % paths.length];
    const [node, parent] = [at(model, path), at(model, path.slice(0, -1))];
    const adds = action === 'add' && isObject(node);
    const claim = adds ? [...path, Array.isArray(node) ? Symbol() : key] : path;
    const nests = (a, b) => a.every((step, i) => step === b[i]);
    if (claim.length === 0 || taken.some((other) => nests(other, claim) || nests(claim, other))) continue;
    taken.push(claim);
    if (adds && Array.isArray(node)) {
      edits.push({ symbol: spell(path), at: 'end', value });
      effects.push(() => node.push(value));
    } else if (adds) {
      edits.push({ symbol: spell(claim), value });
      effects.push(() => (node[key] = value));
    } else {
      edits.push({ symbol: spell(path), ...(action === 'delete' ? { delete: true } : { value }) });
      effects.push(() => (parent[path.at(-1)] = action === 'delete' ? GONE : value));
    }
  }
  const swept = (value) => {
    if (!isObject(value)) return value;
    const kept = Object.entries(value).filter(([, item]) => item !== GONE);
    return Array.isArray(value)
      ? kept.map(([, item]) => swept(item))
      : Object.fromEntries(kept.map(([key, item]) => [key, swept(item)]));
  };
  effects.forEach((effect) => effect());
  return { edits, after: swept(model) };
}

test.each(['json', 'jsonc', 'yaml', 'toml'])(
  'random transactions on %s agree with a model',
  async (format) => {
    const wish = fc.record({
      where: fc.nat(),
      action: fc.constantFrom('set', 'add', 'delete'),
      key: keys,
      value: values(format),
    });
    const transactions = fc.array(fc.array(wish, { minLength: 1, maxLength: 6 }), {
      minLength: 1,
      maxLength: 4,
    });
    const view = format === 'toml' ? pruned : (value) => value;
    const read = (text) => (format === 'yaml' ? parseYaml(text) : readers[format](text));
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...seeds[format]), transactions, async (text, all) => {
        for (const wishes of all) {
          const { edits, after } = plan(read(text), wishes);
          const result = await operate(`a.${format}`, text, edits);
          if (render(result.refusal?.problem ?? '').includes('only tables')) return;
          const story = `${JSON.stringify(edits)} on\n${text}\ngave\n${result.text}`;
          expect(result.refusal, story).toBeUndefined();
          expect(view(read(result.text)), story).toEqual(view(after));
          text = result.text;
        }
      }),
      { seed: 4, numRuns: ROUNDS },
    );
  },
  600_000,
);

test('random transactions on xml agree with a model', async () => {
  const modelOf = ({ attributes, children, text }) => {
    const elements = children.filter(({ type }) => type === 'element');
    return {
      ...Object.fromEntries(Object.entries(attributes).map(([name, value]) => [`@${name}`, value])),
      ...Object.fromEntries(elements.map((element) => [element.name, modelOf(element)])),
      '#text': elements.length > 0 || text.trim() === '' ? '' : text,
    };
  };
  const read = (text) => ({ r: modelOf(parseXml(text).root) });
  const start = fc.constantFrom(
    '<r/>',
    '<r k="1"><a><b>x</b></a><c j=\'2\' /></r>',
    '<r\n\tk="1"\n\tj="2">\n\t<!-- a -->\n\t<a><![CDATA[x]]></a> <!-- b -->\n\t<b>\n\t\t<c/><a/>\n\t</b>\n</r>\n',
  );
  const wish = fc.record({
    where: fc.nat(),
    key: fc.constantFrom('a', 'b', 'c', '@k', '@j'),
    value: fc.constantFrom(undefined, undefined, 'x', '<&>"\'', ']]>', 'a\n\tb'),
  });
  await fc.assert(
    fc.asyncProperty(
      start,
      fc.array(fc.array(wish, { maxLength: 4 }), { maxLength: 5 }),
      async (text, all) => {
        for (const wishes of all) {
          const model = read(text);
          const holders = pathsIn(model).filter((path) => at(model, path)['#text'] === '');
          const taken = [];
          const edits = [];
          for (const { where, key, value } of wishes) {
            if (holders.length === 0) break;
            const path = holders[where % holders.length];
            const symbol = spell([...path, key]);
            if (taken.some((other) => other.startsWith(symbol) || symbol.startsWith(other))) continue;
            const holder = at(model, path);
            const old = holder[key];
            if (value === undefined ? old === undefined : isObject(old) && Object.values(old).some(isObject))
              continue;
            taken.push(symbol);
            edits.push(value === undefined ? { symbol, delete: true } : { symbol, value });
            if (value === undefined) delete holder[key];
            else holder[key] = key[0] === '@' ? value : { ...old, '#text': value };
          }
          const result = await operate('a.xml', text, edits);
          const story = `${JSON.stringify(edits)} on\n${text}\ngave\n${result.text}`;
          expect(result.refusal, story).toBeUndefined();
          expect(read((text = result.text)), story).toEqual(model);
        }
      },
    ),
    { seed: 4, numRuns: ROUNDS },
  );
}, 600_000);

test('a YAML string is a string in versions 1.1 and 1.2', async () => {
  const odd = [
    'y',
    'Off',
    '~',
    '0o7',
    '010',
    '0x1F',
    '1_000',
    '1e3',
    '.5',
    '.inf',
    '=',
    '<<',
    '2001-12-14 21:59:43.10 -5',
  ];
  for (const value of [...words, ...odd]) {
    const { text } = await operate('a.yaml', 'a: x\nb: [x]\n', [
      { symbol: 'a', value },
      { symbol: 'b[0]', value },
    ]);
    for (const read of [readers.yaml, parseYaml]) expect(read(text)).toEqual({ a: value, b: [value] });
  }
});

test('any text is a path or is none, and every path can be spelt', () => {
  const noise = fc.string({ unit: fc.constantFrom(...'a0-.[]"\'\\ @\n'), maxLength: 12 });
  const steps = (path) => parsePath(path)?.map((segment) => segment.key ?? segment.index);
  fc.assert(
    fc.property(noise, fc.array(fc.oneof(noise, fc.nat())), (text, path) => {
      expect(steps(spell(path))).toEqual(path);
      const read = steps(text)?.map((step) => (step === 0 ? 0 : step));
      if (read) expect(steps(spell(read))).toEqual(read);
    }),
    { seed: 4, numRuns: ROUNDS * 20 },
  );
});

test.each([
  ['json', (depth) => '['.repeat(depth) + ']'.repeat(depth)],
  ['yaml', (depth) => '['.repeat(depth) + ']'.repeat(depth)],
  ['toml', (depth) => `a = ${'['.repeat(depth)}${']'.repeat(depth)}`],
  ['xml', (depth) => '<a>'.repeat(depth) + '</a>'.repeat(depth)],
])('%s nested past the limit is too large', async (format, nested) => {
  for (const depth of [600, 20_000]) {
    const { refusal } = await operate(`a.${format}`, nested(depth), { symbol: 'a', value: 1 });
    expect(refusal.reason).toBe('too-large');
  }
});
