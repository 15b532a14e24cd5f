// Edits by name that take more than one request: accepting a candidate, and editing after someone else.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openSandbox, refusal } from '../../support/sandbox.ts';

let box: ReturnType<typeof openSandbox>;
beforeAll(() => void (box = openSandbox()));
afterAll(() => box.dispose());

const TABLE = '## Runs\n\n| ID | A | B |\n|---|---|---|\n| r1 | a1 | b1 |\n';
const KEYS = 'a: x\nb: [1, 2]\n';

test.each([
  ['a.md', TABLE, { table: 'Rnus', row: { ID: 'r1' }, set: { A: 'z' } }, TABLE.replace('a1', 'z')],
  ['a.yaml', 'a:\n  b: 1\n', { symbol: 'a/c', value: 2 }, 'a:\n  b: 1\n  c: 2\n'],
  ['a.yaml', 'a:\n  b: 1\n', { symbol: '$.a.b', value: 2 }, 'a:\n  b: 2\n'],
])('%s: %j accepts the candidate for %j', async (path, before, edit, after) => {
  box.write(path, before);
  const { data } = await refusal(box.stet.edit({ path, edits: [edit] }));
  await box.stet.edit({ edits: [{ accept: data.candidates[0].id }] });
  expect(box.text(path)).toBe(after);
});

test.each([
  [{ table: 'Runs', row: { ID: 'r1' }, set: { A: 'z' } }, 'a1', 'other', 'stale'],
  [{ table: 'Runs', row: { ID: 'r1' }, set: { A: 'z' } }, 'a1', 'z', 'done'],
  [{ table: 'Runs', row: 1, set: { A: 'z' } }, '| r1', '| r0 | | |\n| r1', 'stale'],
  [{ table: 'Runs', row: 1, set: { A: 'z' } }, 'b1', 'other', 'done'],
  [{ table: 'Runs', row: { ID: 'r1' }, delete: true }, 'r1 |', 'r1    |', 'done'],
  [{ table: 'Runs', column: 'A', delete: true }, 'b1', 'other', 'done'],
  [{ table: 'Runs', column: 'A', delete: true }, 'a1', 'other', 'stale'],
  [{ symbol: 'a', value: 1 }, 'x', '"x"', 'done'],
  [{ symbol: 'b', value: [] }, '[1, 2]', '\n  - 1\n  - 2', 'done'],
  [{ symbol: 'b', value: [] }, '2', '3', 'stale'],
])('%j, after someone else made %j into %j, is %s', async (edit, was, is, outcome) => {
  const [path, text] = 'table' in edit ? ['b.md', TABLE] : ['b.yaml', KEYS];
  box.write(path, text);
  const { version } = await box.stet.read({ path });
  box.write(path, text.replace(was, is));
  const request = box.stet.edit({ path, edits: [edit], seen: { [path]: version } });
  expect(
    await request.then(
      () => 'done',
      ({ reason }) => reason,
    ),
  ).toBe(outcome);
});
