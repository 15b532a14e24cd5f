// The released requests, their params and their results, through the daemon.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { lspClient } from '../support/lsp.ts';
import { isRunning, refusal, until } from '../support/sandbox.ts';
import { changed, edits, files, lime, needsForce, patch, sampleWorkspace } from './sample.ts';

const box = sampleWorkspace();
const send = (method, params = {}): Promise<any> => box.stet.request(`stet/${method}`, params);
const text = expect.any(String);
const toLime = { path: 'a.txt', oldText: 'green', newText: 'lime' };
const versionOf = async (path) => (await send('read', { path })).version;

test.each(edits.map(([, edit, after]) => [edit, after]))('stet/edit %j', async (edit, after) => {
  await send('edit', { edits: [edit], force: needsForce(edit) });
  expect(box.tree()).toEqual(after);
});

test('a version is the same for the same bytes', async () => {
  expect(await versionOf('a.txt')).toBe('ocj7kvy563');
});

test('stet/outline', async () => {
  expect(await send('outline', { path: 'a.ts' })).toMatchObject({
    path: 'a.ts',
    version: await versionOf('a.ts'),
    lineCount: 7,
    items: [
      { name: 'one', kind: 'function', lines: [1, 3], signature: 'function one()', children: [] },
      { name: 'two' },
    ],
  });
  const runs = async (depth) => (await send('outline', { path: 'a.md', depth })).items[1];
  expect((await runs(2)).children).toMatchObject([{ columns: ['ID', 'Result'], rows: 2 }]);
  expect((await runs(1)).children).toEqual([]);
  expect((await send('outline')).documents).toContainEqual(
    expect.objectContaining({ path: 'a.ts', lineCount: 7, items: expect.any(Array) }),
  );
});

test.each([
  [{ path: 'a.txt' }, { path: 'a.txt', version: text, text: files['a.txt'], lines: [1, 3], lineCount: 3 }],
  [
    { path: 'a.ts', lines: [2, 2] },
    { text: '  log(1);\n', lines: [2, 2], enclosing: 'one' },
  ],
  [
    { path: 'a.ts', pattern: 'log(2)' },
    { text: 'log(2)', indent: '  ' },
  ],
  [{ path: 'a.ts', oldText: 'log', all: true }, { matches: [{ lines: [2, 2] }, { lines: [6, 6] }] }],
  [{ path: 'a.json', symbol: 'size' }, { value: 1 }],
  [{ path: 'a.md', task: 'ship' }, { value: false }],
  [
    { path: 'a.md', table: 'Runs' },
    {
      columns: ['ID', 'Result'],
      rows: [
        { ID: '1', Result: 'ok' },
        { ID: '22', Result: 'bad' },
      ],
    },
  ],
])('stet/read %j', async (params, result) => {
  expect(await send('read', params)).toMatchObject(result);
});

test('stet/read takes uri, encoding and since', async () => {
  const since = await versionOf('a.txt');
  box.write('a.txt', 'red\né\nblue\n');
  const uri = pathToFileURL(box.path('a.txt')).href;
  expect((await send('read', { uri, since })).diff).toMatch(/^-green\n\+é$/m);
  expect((await send('read', { uri, encoding: 'latin1' })).text).toContain('Ã©');
});

test('stet/locate', async () => {
  const range = { start: { line: 1, character: 2 }, end: { line: 1, character: 8 } };
  expect(await send('locate', { glob: '*.ts', pattern: 'log(…)', limit: 1, workDoneToken: 1 })).toMatchObject(
    {
      matches: [
        {
          path: 'a.ts',
          version: text,
          lines: [2, 2],
          range,
          text: 'log(1)',
          captures: ['1'],
          enclosing: 'one',
        },
      ],
      omitted: text,
    },
  );
  expect((await send('locate', { oldText: 'absent' })).matches).toEqual([]);
});

test.each([
  ['exact', 'say("a", b);'],
  ['whitespace', '    say("a", b);  \n'],
  ['typography', 'say(“a”, b);'],
  ['tokens', 'say(\n  "a",\n  b\n);'],
])('a match has the tier %s', async (tier, oldText) => {
  box.write('b.ts', 'say("a", b);\n');
  expect((await send('locate', { path: 'b.ts', oldText })).matches).toMatchObject([{ tier }]);
});

test.each([['outline'], ['read'], ['locate', { regex: 'function' }]])(
  'stet/%s keeps to a budget, and says so',
  async (method, target = {}) => {
    box.write('b.ts', Array.from({ length: 60 }, (_, n) => `function f${n}() {}\n`).join(''));
    expect(await send(method, { path: 'b.ts', ...target, budget: 100 })).toHaveProperty('omitted', text);
    expect(await send(method, { path: 'b.ts', ...target })).not.toHaveProperty('omitted');
  },
);

test('an edit answers with its transaction, versions and view', async () => {
  const previousVersion = await versionOf('a.txt');
  const { transaction, documents } = await send('edit', {
    edits: [toLime, { path: 'b', create: '' }, { path: 'a.ts', delete: true }],
  });
  expect(transaction).toEqual(text);
  expect(Object.fromEntries(documents.map((it) => [it.path, it]))).toMatchObject({
    'a.txt': {
      version: await versionOf('a.txt'),
      previousVersion,
      view: expect.stringContaining('2\tlime'),
      notes: [],
    },
    b: { previousVersion: null },
    'a.ts': { version: null },
  });
});

test('dryRun writes nothing', async () => {
  const diff = expect.stringContaining('-green\n+lime');
  expect(await send('edit', { edits: [toLime], dryRun: true })).toMatchObject({
    transaction: null,
    diff,
    documents: [{ diff }],
  });
  expect(box.tree()).toEqual(files);
});

test('sequential, and the defaults of a request', async () => {
  const steps = [
    { oldText: 'red\ngreem\nblue', newText: 'red\nx\nblue' },
    { oldText: 'x', newText: 'lime' },
  ];
  const uri = pathToFileURL(box.path('a.txt')).href;
  await send('edit', { uri, encoding: 'utf-8', tolerance: 0.6, sequential: true, edits: steps });
  expect(box.tree()).toEqual(lime);
});

test('folder is where the names of a patch start', async () => {
  box.write('sub/a.txt', files['a.txt']);
  await send('edit', { edits: [{ patch, folder: 'sub' }] });
  expect(box.tree()).toEqual({ ...files, 'sub/a.txt': lime['a.txt'] });
});

test('version refuses a changed file, and rebase carries the edit forward', async () => {
  const request = {
    path: 'a.txt',
    version: await versionOf('a.txt'),
    edits: [{ lines: [2, 2], newText: 'lime' }],
  };
  box.write('a.txt', `top\n${files['a.txt']}`);
  expect((await refusal(send('edit', request))).data).toMatchObject({
    reason: 'stale',
    version: await versionOf('a.txt'),
    diff: expect.stringContaining('+top'),
  });
  await send('edit', { ...request, rebase: true });
  expect(box.text('a.txt')).toBe(`top\n${lime['a.txt']}`);
});

test('seen refuses only to overwrite a change', async () => {
  const seen = { 'a.ts': await versionOf('a.ts') };
  box.write('a.ts', changed('a.ts', 'log(1)', 'theirs()')['a.ts']);
  const remove = (symbol) => send('edit', { seen, edits: [{ path: 'a.ts', symbol, delete: true }] });
  expect((await refusal(remove('one'))).reason).toBe('stale');
  expect((await remove('two')).documents[0].missed).toContain('theirs()');
});

test('a repeated requestId gets the first answer', async () => {
  const request = { requestId: 'once', edits: [{ path: 'a.txt', at: 'end', newText: 'x' }] };
  const { transaction } = await send('edit', request);
  expect(await send('edit', request)).toMatchObject({ transaction });
  await refusal(send('edit', { ...request, edits: [toLime] }));
  expect(box.text('a.txt')).toBe(`${files['a.txt']}x\n`);
});

test('stet/undo and stet/history', async () => {
  const { transaction } = await send('edit', { edits: [toLime], label: 'why' });
  await send('edit', { edits: [{ path: 'a.json', symbol: 'size', value: 2 }] });
  await send('undo');
  expect((await send('undo', { transaction, dryRun: true })).diff).toContain('+green');
  expect(box.tree()).toEqual(lime);
  const undo = await send('undo', { transaction, label: 'back', requestId: 'undo' });
  expect(box.tree()).toEqual(files);
  const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT/);
  for (const file of [{ path: 'a.txt' }, { uri: pathToFileURL(box.path('a.txt')).href }])
    expect((await send('history', { ...file, limit: 2 })).transactions).toMatchObject([
      { id: undo.transaction, label: 'back', undoes: transaction },
      { id: transaction, transaction, author: 'test', label: 'why', time, files: ['a.txt'], undone: true },
    ]);
});

test('the history counts the files that it does not list', async () => {
  await send('edit', { edits: Array.from({ length: 120 }, (_, n) => ({ path: `${n}.txt`, create: '' })) });
  const [{ files: listed, moreFiles }] = (await send('history', { limit: 1 })).transactions;
  expect(listed.length + (moreFiles ?? 0)).toBe(120);
});

test('stet/changes and stet/didChange', async () => {
  await send('read', { path: 'a.ts' });
  const { heard } = await lspClient(box, { initializationOptions: { subscribe: true } });
  const { cursor } = await send('changes');
  const { transaction, documents } = await send('edit', {
    edits: [
      { path: 'a.ts', oldText: 'log(1)', newText: 'say(1)' },
      { path: 'b', create: '' },
      { path: 'a.md', delete: true },
    ],
  });
  const own = (changes) =>
    Object.fromEntries(changes.filter((it) => it.transaction === transaction).map((it) => [it.path, it]));
  const { version } = documents.find(({ path }) => path === 'a.ts');
  const wanted = {
    'a.ts': {
      kind: 'changed',
      version,
      author: 'test',
      symbols: ['one'],
      diff: expect.stringContaining('say(1)'),
    },
    b: { kind: 'created' },
    'a.md': { kind: 'deleted', version: null },
  };
  expect(own((await send('changes', { cursor, waitMs: 1000 })).changes)).toMatchObject(wanted);
  const told = () =>
    own(heard.filter(({ method }) => method === 'stet/didChange').flatMap(({ params }) => params.changes));
  await expect.poll(told, { timeout: 20_000 }).toMatchObject(wanted);
});

test('initializationOptions name and limit a client', async () => {
  const initializationOptions = { name: 'ada', deny: ['*.json'] };
  const { connection, capabilities, uri } = await lspClient(box, { initializationOptions });
  expect(capabilities).toMatchObject({
    documentSymbolProvider: true,
    workspaceSymbolProvider: expect.anything(),
  });
  await connection.sendRequest('stet/edit', { edits: [toLime] });
  expect((await send('history')).transactions[0].author).toBe('ada');
  await expect(connection.sendRequest('stet/read', { path: 'a.json' })).rejects.toMatchObject({
    code: -32803,
    data: { reason: 'outside-root' },
  });
  expect(
    await connection.sendRequest('textDocument/documentSymbol', { textDocument: { uri: uri('a.ts') } }),
  ).toMatchObject([{ name: 'one' }, { name: 'two' }]);
  expect(await connection.sendRequest('workspace/symbol', { query: 'two' })).toMatchObject([{ name: 'two' }]);
});

test('allow opens a folder outside the root', async () => {
  const path = join(box.base, 'other', 'b.txt');
  mkdirSync(join(box.base, 'other'));
  writeFileSync(path, 'green');
  await box.client({ allow: [join(box.base, 'other')] }).edit({ ...toLime, path });
  expect(readFileSync(path, 'utf8')).toBe('lime');
});

test('stet/status and stet/stop, after which a cursor is reset', async () => {
  await send('edit', { edits: [toLime] });
  await refusal(send('read', { path: 'absent' }));
  const number = expect.any(Number);
  const status = await send('status');
  expect(status).toMatchObject({
    pid: number,
    root: box.root,
    build: text,
    clients: number,
    clientNames: expect.arrayContaining(['test']),
    documents: number,
    memory: number,
    edits: { exact: number },
    refusals: { 'no-such-file': number },
    notes: expect.any(Array),
  });
  const { cursor } = await send('changes');
  expect(await send('stop')).toMatchObject({ pid: status.pid });
  await until(() => !isRunning(status.pid));
  expect(await send('changes', { cursor })).toMatchObject({ reset: true, cursor: text });
});
