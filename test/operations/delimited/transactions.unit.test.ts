// Random transactions on a delimited table, against a plain array of rows.
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { operate } from '../../support/operate.ts';
import { trialCount } from '../../support/random.ts';

const IDS = ['1', '2', '3', '4'];
const text = fc.constantFrom('x', 'a,b', 'a;b', 'a\tb', '"q"', 'two\nlines', ' edge ', '', '1.5');
const look = fc.record({
  separator: fc.constantFrom(',', ';', '\t'),
  quote: fc.constantFrom('', '"'),
  above: fc.constantFrom('', '\n', 'Title\n\n'),
  between: fc.constantFrom('\n', '\n\n'),
  end: fc.constantFrom('', '\n', '\n\n'),
});
const rowFate = fc.record({
  own: fc.constantFrom('keep', 'set', 'delete'),
  add: fc.constantFrom(undefined, 'before', 'after'),
  value: text,
});

test('any transaction leaves the cells that it should', async () => {
  const fates = fc.array(rowFate, { minLength: IDS.length, maxLength: IDS.length });
  const columnFate = fc.constantFrom('keep', 'add', 'delete');
  const property = fc.asyncProperty(
    look,
    fates,
    columnFate,
    fc.boolean(),
    async (file, todo, column, reversed) => {
      const line = (cells) => cells.map((cell) => file.quote + cell + file.quote).join(file.separator);
      const lines = [line(['ID', 'A', 'B']), ...IDS.map((ID) => line([ID, 'a', 'b']))];
      const edits: any[] = [{ column: 'A', rename: 'A' }];
      const others = (B) => ({ keep: { B }, add: { B, C: 'c' }, delete: {} })[column];
      const wanted = todo.flatMap(({ own, add, value }, i) => {
        const row = { ID: IDS[i] };
        if (own !== 'keep') edits.push(own === 'set' ? { row, set: { A: value } } : { row, delete: true });
        if (add) edits.push({ row, at: add, addRow: { ID: `new ${i}`, A: value } });
        const kept = own === 'delete' ? [] : [{ ...row, A: own === 'set' ? value : 'a', ...others('b') }];
        const added = add ? [{ ID: `new ${i}`, A: value, ...others('') }] : [];
        return add === 'before' ? [...added, ...kept] : [...kept, ...added];
      });
      if (column !== 'keep')
        edits.push(column === 'add' ? { addColumn: 'C', value: 'c' } : { column: 'B', delete: true });
      if (reversed) edits.reverse();
      const before = file.above + lines.join(file.between) + file.end;
      const result = await operate(
        'a.csv',
        before,
        edits.map((edit) => ({ table: '', ...edit })),
      );
      expect(result.refusal).toBeUndefined();
      expect(result.text.startsWith(file.above)).toBe(true);
      const options = { delimiter: file.separator, columns: true, skip_empty_lines: true };
      const rows: any[] = parse(result.text.slice(file.above.length), options);
      // Rows that go to one place stand in the order of their edits.
      const comparable = (all) => (reversed ? all.toSorted((a, b) => a.ID.localeCompare(b.ID)) : all);
      expect(comparable(rows)).toEqual(comparable(wanted));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: trialCount(300) });
});
