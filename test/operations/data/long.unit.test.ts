// Lists so long that they are searched, compared and outlined in steps.
import { expect, test } from 'vitest';
import { sameValuesInSteps } from '../../../server/operations/data/values.ts';
import { parseData } from '../../../server/syntax/data/tree.ts';
import { outline } from '../../../server/syntax/structure.ts';
import { yielding } from '../../../server/syntax/yielding.ts';
import { runFor } from '../../../server/text/turns.ts';
import { jsonLines } from '../../bench/large-files.ts';
import { grammars, operate } from '../../support/operate.ts';

const text = jsonLines(5001);

test.each([0, 999, 1000, 5000])('a selector finds record %i, and only that is changed', async (id) => {
  const edited = await operate('a.jsonl', text, { symbol: `[id=${id}].result`, value: 'ok' });
  expect(edited.text === text.replace(`user ${id}","result":"todo"`, `user ${id}","result":"ok"`)).toBe(true);
});

test('the outline has every record, in order', async () => {
  const source = await grammars.open('a.jsonl', text);
  const names = (await yielding(() => outline(source))).map(({ name }) => name);
  expect(names).toEqual(Array.from({ length: 5001 }, (_, i) => `[${i}]`));
});

test.each([
  ['nothing', '', '', true],
  ['the order of keys', '"id":4000,"name":"user 4000"', '"name":"user 4000","id":4000', true],
  ['the last value', 'user 5000', 'other', false],
  ['a key', '"id":2500', '"ID":2500', false],
  ['the key of the list', '"list"', '"other"', false],
  ['the count', ']', ',{}]', false],
])('a comparison in steps, of values that differ in %s', (_what, old, fresh, same) => {
  const json = `{"list":[${text.trimEnd().replaceAll('\n', ',')}]}`;
  const [wanted, actual] = [json, json.replace(old, fresh)].map((each) => parseData('json', each).roots);
  expect(runFor(Infinity, sameValuesInSteps(wanted, actual)).value).toBe(same);
});
