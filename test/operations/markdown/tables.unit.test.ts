import fc from 'fast-check';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { expect, test } from 'vitest';
import { locateMeant } from '../../../server/operations/locate.ts';
import { tableTarget } from '../../../server/operations/markdown/table.ts';
import { grammars, locating, operate } from '../../support/operate.ts';
import { trialCount } from '../../support/random.ts';

const scale = Number(process.env.STET_FUZZ ?? 1);
const seed = Number(process.env.STET_SEED ?? 4);
const remark = unified().use(remarkParse).use(remarkGfm);

async function read(text, target) {
  const source = await grammars.open('a.md', text);
  const [match] = await locateMeant(source, target, locating);
  return tableTarget.read(source, match);
}

/** The ways in which a person might have left a table. */
const shape = fc.record({
  columns: fc.shuffledSubarray(['ID', 'A', 'B', 'C'], { minLength: 4 }),
  prefix: fc.constantFrom('', '', '> ', '  '),
  outer: fc.boolean(),
  margin: fc.constantFrom(' ', ' ', ''),
  width: fc.constantFrom(0, 9),
  dress: fc.constantFrom('', '**', '`'),
  trailing: fc.constantFrom('', '  '),
  short: fc.boolean(),
  after: fc.constantFrom('', '\n', '\n\ntext\n'),
});

function draw({ columns, prefix, outer, margin, width, dress, trailing, short, after }) {
  const rows = [0, 1, 2, 3].map((n) =>
    Object.fromEntries(
      columns.map((name) => [name, name === 'ID' ? `${dress}r${n}${dress}` : `${name}${n}`]),
    ),
  );
  const lines = [
    columns.map((name) => dress + name + dress),
    columns.map(() => '---'),
    ...rows.map(Object.values),
  ];
  if (short && columns[3] !== 'ID') {
    lines[3].pop();
    rows[1][columns[3]] = '';
  }
  const written = lines.map((cells) => {
    const inner = cells.map((cell) => margin + cell.padEnd(width) + margin).join('|');
    return prefix + (outer ? `|${inner}|` : inner.trim()) + trailing;
  });
  return { rows, text: `# T\n\n${written.join('\n')}${after}` };
}

const value = fc.constantFrom(
  '',
  'x',
  'a|b',
  'end\\',
  '\\|',
  'two\nlines',
  '<br>',
  '- x',
  '# x',
  '> x',
  '---',
  '```',
  '日本 👍',
  'a long value to write',
);
const row = fc.nat(3);
const column = fc.constantFrom('A', 'B', 'C');
const side = fc.constantFrom('before', 'after');
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ does: fc.constant('set'), row, column, value }) },
  fc.record({ does: fc.constantFrom('addRow', 'addColumn'), row, column, value, side }),
  fc.record({ does: fc.constantFrom('deleteRow', 'deleteColumn', 'align'), row, column }),
  fc.record({ does: fc.constantFrom('moveRow', 'moveColumn'), row, column, side: fc.constant('start') }),
);

/** Gives the edit for an action, and does the same to a plain model of the table. */
function act(model, { does, row, column, value, side }, i) {
  const key = { ID: `r${row}` };
  const place = (rank) => rank + (side === 'before' ? -0.25 : 0.25);
  switch (does) {
    case 'set':
      model.rows[row].cells[column] = value;
      return { row: key, set: { [column]: value } };
    case 'addRow':
      model.rows.push({ rank: place(row), cells: { ID: `new${i}`, [column]: value } });
      return { row: key, at: side, addRow: { ID: `new${i}`, [column]: value } };
    case 'addColumn':
      model.columns.push({ rank: place(model.order.indexOf(column)), name: `N${i}`, fill: value });
      return { column, at: side, addColumn: `N${i}`, value };
    case 'deleteRow':
      model.rows[row].gone = true;
      return { row: key, delete: true };
    case 'deleteColumn':
      model.columns[model.order.indexOf(column)].gone = true;
      return { column, delete: true };
    case 'moveRow':
      model.rows[row].rank = -1;
      return { at: side, from: { table: 'T', row: key }, move: true };
    case 'moveColumn':
      model.columns[model.order.indexOf(column)].rank = -1;
      return { at: side, from: { table: 'T', column }, move: true };
    default:
      return { align: true };
  }
}

test('any transaction on any shape of table leaves the cells that it should, or is an overlap', async () => {
  let landed = 0;
  const actions = fc.uniqueArray(action, {
    minLength: 1,
    maxLength: 5,
    selector: (one) => (one.does.startsWith('move') ? one.does : one),
  });
  await fc.assert(
    fc.asyncProperty(shape, actions, async (look, todo) => {
      const { rows, text } = draw(look);
      const model = {
        order: look.columns,
        columns: look.columns.map((name, rank) => ({ name, rank })),
        rows: rows.map((cells, rank) => ({ cells, rank })),
      };
      const edits = todo.map((one, i) => ({ table: 'T', ...act(model, one, i) }));
      const result = await operate('a.md', text, edits);
      if (result.refusal)
        return void expect([result.refusal.reason, todo.length > 1]).toEqual(['overlap', true]);
      landed++;
      const left = (all) => all.filter(({ gone }) => !gone).sort((a, b) => a.rank - b.rank);
      const columns = left(model.columns);
      const found = await read(result.text, { table: 'T' });
      expect(found.columns, result.text).toEqual(columns.map(({ name }) => name));
      const wanted = left(model.rows).map(({ cells }) =>
        columns.map(({ name, fill }) => cells[name] ?? fill ?? ''),
      );
      expect(found.rows.map(Object.values).sort(), result.text).toEqual(wanted.toSorted());
      if (!todo.some(({ does }) => does === 'moveRow' || does === 'addRow'))
        expect(found.rows.map(Object.values)).toEqual(wanted);
      expect(remark.parse(result.text).children).toHaveLength(remark.parse(text).children.length);
      expect(result.text.endsWith('\n')).toBe(text.endsWith('\n'));
    }),
    { seed, numRuns: trialCount(250) * scale },
  );
  expect(landed).toBeGreaterThan(trialCount(150) * scale);
});

test('setting a cell changes one line', async () => {
  await fc.assert(
    fc.asyncProperty(shape, row, column, value, async (look, n, name, text) => {
      const before = draw(look).text;
      const edit = { table: 'T', row: { ID: `r${n}` }, column: name };
      const after = (await operate('a.md', before, { ...edit, value: text })).text;
      expect(after.split('\n').toSpliced(n + 4, 1)).toEqual(before.split('\n').toSpliced(n + 4, 1));
      expect((await read(after, edit)).value).toBe(text);
    }),
    { seed, numRuns: trialCount(150) * scale },
  );
});
