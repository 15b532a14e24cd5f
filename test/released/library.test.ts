// What the package exports, as built.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { files, lime, sampleWorkspace } from './sample.ts';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const library = await import(pathToFileURL(resolve(manifest.exports['.'].default)).href);
const box = sampleWorkspace();
const toLime = { path: 'a.txt', oldText: 'green', newText: 'lime' };

async function connect(options) {
  const stet = await library.connect(options);
  onTestFinished(() => stet.close());
  return stet;
}

test('the package keeps its name, its command and its entry points', () => {
  expect(manifest).toMatchObject({
    name: 'stet-lsp',
    bin: { stet: 'dist/stet.cjs' },
    exports: { './package.json': './package.json' },
  });
  expect(manifest.files).toContain('client-examples');
  const values = 'Stet StetError XmlCallParser connect createTools parseXmlCalls toolDefinitions';
  expect(Object.keys(library)).toEqual(expect.arrayContaining(values.split(' ')));
});

test('the types keep their names', () => {
  const entry = 'server/client/index.ts';
  const program = ts.createProgram([entry], { noLib: true, types: [], module: ts.ModuleKind.NodeNext });
  const checker = program.getTypeChecker();
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
    .map(({ name }) => name);
  const released = `CandidateData ChangeKind ChangesResult ConnectOptions Edit EditResult EditedDocument FeedChange FileOutline
    FolderOutline HistoryResult JsonSchema LocateResult LocatedMatch Method OutlineItem OutlineResult Params Partly Range
    ReadResult Reason RefusalData RequestOptions Results StatusResult Target Tier ToolDefinition ToolOptions ToolResult Tools
    TransactionSummary XmlCall`;
  expect(released.split(/\s+/).filter((name) => !exported.includes(name))).toEqual([]);
});

test('a client has a method for each request', async () => {
  const stet = await connect({ cwd: box.root, name: 'ada' });
  expect([stet instanceof library.Stet, stet.root]).toEqual([true, box.root]);
  const heard = [];
  const unsubscribe = await stet.subscribe((change) => heard.push(change));
  for (const request of [toLime, [toLime], { edits: [toLime] }]) {
    const { transaction } = await stet.edit(request);
    expect(box.tree()).toEqual(lime);
    await until(() => heard.some((change) => change.transaction === transaction));
    await stet.undo();
  }
  unsubscribe();
  expect((await stet.read({ path: 'a.txt' })).text).toBe(files['a.txt']);
  expect((await stet.outline({ path: 'a.ts' })).items).toHaveLength(2);
  expect((await stet.locate({ oldText: 'log' }, { onProgress() {} })).matches).toHaveLength(2);
  expect((await stet.history()).transactions[0].author).toBe('ada');
  const { cursor } = await stet.changes();
  await expect(stet.changes({ cursor, waitMs: 120_000 }, { signal: AbortSignal.abort() })).rejects.toThrow();
  const { pid } = await stet.request('stet/status', {});
  expect(await stet.stopDaemon()).toBe(pid);
});

test('daemon: false runs in this process, and a refusal is a StetError', async () => {
  const stet = await connect({ root: box.root, daemon: false, readOnly: true, deny: ['*.md'] });
  expect((await stet.status()).pid).toBe(process.pid);
  const error = await stet.edit(toLime).catch((error) => error);
  expect(error).toBeInstanceOf(library.StetError);
  expect(error).toMatchObject({
    name: 'StetError',
    code: -32803,
    reason: 'read-only',
    data: { reason: 'read-only' },
  });
  await expect(stet.read({ path: 'a.md' })).rejects.toMatchObject({ reason: 'outside-root' });
});

test('calls in XML tags', async () => {
  const calls = [];
  for await (const call of library.parseXmlCalls(['<read><path>a', '.ts</path></read><edit><path>']))
    calls.push(call);
  expect(calls).toMatchObject([
    { name: 'read', input: { path: 'a.ts' } },
    { name: 'edit', error: expect.any(String) },
  ]);
  const parser = new library.XmlCallParser(['mine']);
  expect([...parser.push('<mine><a>1</a></mine>'), ...parser.end()]).toMatchObject([
    { name: 'mine', input: { a: '1' } },
  ]);
});
