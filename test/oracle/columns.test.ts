// Edits of a table's columns, in each usual layout, judged by SQLite.
import { expect, test } from 'vitest';
import { operate } from '../support/operate.ts';
import { need } from '../support/shell.ts';
import { askParser, TOOLS } from './parsers.ts';

const COLUMNS = {
  a: 'a INTEGER NOT NULL ON CONFLICT IGNORE',
  b: `"b" TEXT DEFAULT 'x, )'`,
  c: 'c DECIMAL(4, 2) CHECK (c IN (1, 2))',
};
const NAMES = Object.keys(COLUMNS);

const LAYOUTS = [
  (items) => `(${items.join(', ')})`,
  (items) => `(\n  ${items.join(',\n  ')}\n)`,
  (items) => `(\n  /* Why, */\n  ${items.join(", -- it's so,\n  -- Next.\n  ")} -- last\n)`,
  (items) => `\n( ${items.join('\n, ')}\n)`,
  (items) => `(${items.join(',\n    ')})`,
];
const scripts = LAYOUTS.flatMap((layout) =>
  [[], ['CONSTRAINT k CHECK (1)']].map(
    (more) => `CREATE TABLE t ${layout([...Object.values(COLUMNS), ...more])};\nSELECT 1;\n`,
  ),
);

const without = (...names) => NAMES.filter((name) => !names.includes(name));
const beside = (names, name, at, added) =>
  names.toSpliced(names.indexOf(name) + Number(at === 'after'), 0, added);
const remove = (name) => ({ symbol: `t.${name}`, delete: true });

/** Each is some edits, and the columns that must come of them. */
const trials = [
  ...NAMES.flatMap((name) => [
    [remove(name), without(name)],
    [without(name).map(remove), [name]],
  ]),
  ...['b', 'c'].map((name) => [
    [remove(name), { symbol: 't', at: 'end', newText: 'z INT' }],
    [...without(name), 'z'],
  ]),
  ...['z INT', 'z INT,', 'z INT -- new'].flatMap((newText) => [
    [{ symbol: 't', at: 'start', newText }, ['z', ...NAMES]],
    [{ symbol: 't', at: 'end', newText }, [...NAMES, 'z']],
    ...NAMES.flatMap((name) => [
      [{ symbol: name, newText }, NAMES.map((one) => (one === name ? 'z' : one))],
      ...['before', 'after'].map((at) => [{ symbol: name, at, newText }, beside(NAMES, name, at, 'z')]),
    ]),
  ]),
  ...[
    ['a', 'after', 'c'],
    ['c', 'before', 'a'],
    ['a', 'before', 'c'],
    ['c', 'after', 'a'],
  ].map(([moved, at, symbol]) => [
    { symbol, at, from: { symbol: moved }, move: true },
    beside(without(moved), symbol, at, moved),
  ]),
];

test('SQLite finds the columns that each edit asks for', { timeout: 120_000 }, async (context) => {
  need(context, TOOLS.python);
  const results: { edits: unknown; wanted: unknown; text: string }[] = [];
  for (const script of scripts) {
    for (const [edits, wanted] of trials) {
      const { text, refusal } = await operate('a.sql', script, edits);
      results.push({ edits, wanted, text: text ?? `Refused as ${refusal.reason}: ${script}` });
    }
  }
  const found = askParser(
    'python',
    'columns',
    results.map(({ text }) => text),
  );
  expect(results.filter(({ wanted }, i) => String(found[i]) !== String(wanted))).toEqual([]);
});
