// What data files answer besides an edit's bytes, which test/cases pins: outlines, reads, searches and globs.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { renderOutline } from '../../server/client/render.ts';
import { openSandbox, refusal } from '../support/sandbox.ts';

let box: ReturnType<typeof openSandbox>;
beforeAll(() => void (box = openSandbox()));
afterAll(() => box.dispose());

const manifest = (kind, name) =>
  `kind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n  containers:\n  - name: app\n    image: ${name}:1\n`;
const stream = [manifest('Pod', 'web'), manifest('Pod', 'web'), manifest('Job', 'a.b'), 'plain: 1\n'].join(
  '---\n',
);

test('every name in the outline of a stream reads that document', async () => {
  box.write('s.yaml', stream);
  const { items } = (await box.stet.outline({ path: 's.yaml' })) as any;
  expect(items.map(({ name }) => name)).toEqual(['Pod/web', 'Pod/web (2)', 'Job/a.b', 'document 4']);
  for (const { name, lines } of items)
    expect((await box.stet.read({ path: 's.yaml', symbol: name })).lines).toEqual(lines);
});

test('a YAML outline is printed no longer than its file, unless a depth is asked for', async () => {
  box.write('s.yaml', stream);
  const printed = renderOutline(await box.stet.outline({ path: 's.yaml' }));
  expect(printed.length).toBeLessThanOrEqual(stream.length);
  expect(printed).toContain('Job/a.b');
  expect(printed).toContain('Left out: keys below depth');
  expect(renderOutline(await box.stet.outline({ path: 's.yaml', depth: 9 }))).toContain('image: a.b:1');
});

test('read and locate take selectors and documents', async () => {
  box.write('s.yaml', stream);
  const symbol = 'spec.containers[name=app].image';
  expect((await box.stet.read({ path: 's.yaml', document: { kind: 'Job' }, symbol })).value).toBe('a.b:1');
  const { matches } = await box.stet.locate({ glob: '*.yaml', symbol: 'spec.containers.*.image' });
  expect(matches.map(({ text }) => text)).toEqual(['web:1', 'web:1', 'a.b:1']);
});

test('the tools take a document, as models spell it, and existing', async () => {
  box.write('t.yaml', stream);
  const tools = createTools(box.stet);
  const symbol = 'spec.containers[name=app].image';
  expect((await tools.call('read', { path: 't.yaml', document: '3', symbol })).text).toContain('a.b:1');
  const edit = { document: '{"kind": "Job"}', symbol, value: 'x', existing: 'true' };
  await tools.call('edit', { path: 't.yaml', edits: [edit] });
  expect(box.text('t.yaml')).toBe(stream.replace('a.b:1', 'x'));
});

test('with existing, a glob edit passes over the files that lack the key', async () => {
  box.write('p/a/package.json', '{"version": "1"}\n');
  box.write('p/b/package.json', '{"about": {"version": "1"}}\n');
  await box.stet.edit({ glob: 'p/*/package.json', symbol: 'version', value: '2', all: true, existing: true });
  expect(box.text('p/a/package.json')).toBe('{"version": "2"}\n');
  expect(box.text('p/b/package.json')).toBe('{"about": {"version": "1"}}\n');
});

test('a CSV file is outlined and read as one table', async () => {
  box.write('r.csv', '\ufeffRuns;;\r\nID;Name;Cost\r\n;;\r\n7;"a;""b""";1,5\r\n');
  const { items } = (await box.stet.outline({ path: 'r.csv' })) as any;
  expect(items).toMatchObject([{ kind: 'table', columns: ['ID', 'Name', 'Cost'], rows: 1, lines: [2, 4] }]);
  const { rows } = await box.stet.read({ path: 'r.csv', table: items[0].name });
  expect(rows).toEqual([{ ID: '7', Name: 'a;"b"', Cost: '1,5' }]);
});

test('a cell of many lines is one cell, wherever the parser pauses', async () => {
  const long = 'x,y\n'.repeat(10_000);
  box.write('long.csv', `ID,Note\n${'1,a\n'.repeat(3000)}2,"${long}"\n3,b\n`);
  await box.stet.edit({ path: 'long.csv', table: '', row: 3002, set: { Note: 'c' } });
  expect(box.text('long.csv').endsWith(`2,"${long}"\n3,c\n`)).toBe(true);
});

test('a CSV line past the limit is refused', async () => {
  box.write('wide.csv', `a,b\n1,${'x'.repeat(4_100_000)}\n`);
  expect((await refusal(box.stet.read({ path: 'wide.csv', table: '' }))).reason).toBe('too-large');
});

test('a Markdown outline drops the word "section" only if that makes it fit in the length of its file', async () => {
  const printed = async (text) => {
    box.write('a.md', text);
    return renderOutline(await box.stet.outline({ path: 'a.md' }));
  };
  expect(await printed(`# Title\n\n${'Some text. '.repeat(20)}\n`)).toContain('\tsection Title');
  expect(await printed('# Title\n')).toContain('\tsection Title');
  const terse = '## Title\n\nSix ch\n\n'.repeat(30);
  expect(await printed(terse)).toContain('\tTitle');
  expect((await printed(terse)).length).toBeLessThanOrEqual(terse.length);
});

test('a cell is copied between CSV and Markdown by its value', async () => {
  box.write('cells.csv', 'a,b\n"x, y",2\n');
  box.write('cells.md', '|a|b|\n|-|-|\n|1|p\\|q|\n');
  const cell = (path, column) => ({ path, table: '', row: 1, column });
  await box.stet.edit({ ...cell('cells.md', 'a'), from: cell('cells.csv', 'a') });
  await box.stet.edit({ ...cell('cells.csv', 'b'), from: cell('cells.md', 'b') });
  expect(box.text('cells.md')).toBe('|a|b|\n|-|-|\n|x, y|p\\|q|\n');
  expect(box.text('cells.csv')).toBe('a,b\n"x, y",p|q\n');
});
