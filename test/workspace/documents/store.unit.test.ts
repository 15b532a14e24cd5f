// The document store in this process, on real files: its listeners and its budgets.
import fs, { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LARGE_BYTES } from '../../../server/text/turns.ts';
import { Client } from '../../../server/workspace/access.ts';
import { Documents } from '../../../server/workspace/documents/store.ts';
import { Overlay } from '../../../server/workspace/editors/overlay.ts';
import { handlersFor } from '../../../server/workspace/requests/index.ts';
import { createWorkspace } from '../../../server/workspace/workspace.ts';
import { grammars } from '../../support/operate.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

function open(files: Record<string, string>) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'stet-')));
  const root = join(base, 'work');
  const path = (name) => join(root, name);
  const write = (name, text) => writeFileSync(path(name), text);
  mkdirSync(root);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const parts = createWorkspace({
    root,
    grammars,
    build: 'test',
    serverSettings: {
      shippedFile: 'grammars/servers.json',
      ownFile: join(base, 'config/settings.json'),
      isTrusted: () => false,
    },
    stateFolder: join(base, 'state'),
    stateFolderOf: () => join(base, 'state'),
  });
  onTestFinished(() => {
    parts.close();
    rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  });
  const heard: any[] = [];
  const stopListening = parts.documents.onDidChange(({ real, kind, before, after, author, movedFrom }) =>
    heard.push({
      change: `${kind} ${relative(root, real)}`,
      before: before?.source.text,
      after: after?.source.text,
      author,
      movedFrom: movedFrom && relative(root, movedFrom),
    }),
  );
  const caller: any = { client: new Client(root, 'ada'), job: {} };
  const request = (method, params): any => handlersFor(parts)[`stet/${method}`](caller, params);
  const load = (name) => parts.documents.load(path(name));
  return { parts, path, write, heard, stopListening, request, load };
}

describe('a listener, with no follower of the feed', () => {
  test("hears of stet's edits, moves and deletes", async () => {
    const { heard, request } = open({ 'a.txt': 'one\n' });
    for (const edit of [
      { path: 'a.txt', oldText: 'one', newText: 'two' },
      { path: 'a.txt', moveTo: 'b.txt' },
      { path: 'b.txt', delete: true },
    ])
      await request('edit', { edits: [edit], force: true });
    expect(heard).toHaveLength(4);
    expect(heard).toEqual(
      expect.arrayContaining([
        { change: 'changed a.txt', before: 'one\n', after: 'two\n', author: 'ada' },
        { change: 'deleted a.txt', before: 'two\n', author: 'ada' },
        { change: 'created b.txt', after: 'two\n', author: 'ada', movedFrom: 'a.txt' },
        { change: 'deleted b.txt', before: 'two\n', author: 'ada' },
      ]),
    );
  });

  test("hears of a shell's write to a loaded document, until it stops listening", async () => {
    const { heard, load, write, stopListening } = open({ 'a.txt': 'one\n' });
    await load('a.txt');
    write('a.txt', 'two\n');
    await eventually(() =>
      expect(heard).toEqual([{ change: 'changed a.txt', before: 'one\n', after: 'two\n' }]),
    );
    stopListening();
    write('a.txt', 'three\n');
    await load('a.txt');
    expect(heard).toHaveLength(1);
  });

  test('hears of typing in a buffer', async () => {
    const { parts, path, heard, load } = open({ 'a.txt': 'one\n' });
    const overlay = new Overlay({ name: 'vi' }, 'file:///a.txt', path('a.txt'), 'one\n', 1);
    parts.buffers.add(overlay);
    await load('a.txt');
    overlay.change('typed\n', 2);
    await load('a.txt');
    expect(heard).toEqual([{ change: 'changed a.txt', before: 'one\n', after: 'typed\n', author: 'vi' }]);
  });

  test('hears of files that are not loaded, until the last hold on the whole tree ends', async () => {
    const { parts, path, heard, write } = open({ 'old.txt': 'one\n', 'gone.txt': 'one\n' });
    // Files written in the millisecond in which the watch starts count as changed under it.
    const written = Date.now();
    await eventually(() => expect(Date.now()).toBeGreaterThan(written + 1));
    const first = parts.watcher.holdAll();
    const second = parts.watcher.holdAll();
    await parts.watcher.watchingAll;
    first();
    first();
    write('old.txt', 'two\n');
    write('new.txt', 'new\n');
    rmSync(path('gone.txt'));
    await eventually(() =>
      expect(heard.map(({ change }) => change).sort()).toEqual([
        'changed old.txt',
        'created new.txt',
        'deleted gone.txt',
      ]),
    );
    second();
    expect(parts.watcher.watchingAllSince).toBeUndefined();
  });

  test('that throws fails neither the edit nor later listeners', async () => {
    const { parts, request } = open({ 'a.txt': 'one\n' });
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const later = vi.fn();
    parts.documents.onDidChange(() => {
      throw new Error('a bug');
    });
    parts.documents.onDidChange(later);
    const result = await request('edit', { edits: [{ path: 'a.txt', oldText: 'one', newText: 'two' }] });
    expect(result.transaction).toBeTruthy();
    expect(later).toHaveBeenCalledOnce();
    expect(logged).toHaveBeenCalledOnce();
  });
});

describe('a file that is seen empty', () => {
  /** Follows the feed, and makes stet see `a.txt` just after it is truncated. */
  async function truncated(files) {
    const box = open(files);
    await box.load('a.txt');
    const { cursor } = await box.request('changes', {});
    box.write('a.txt', '');
    await box.load('a.txt');
    return { ...box, changes: async () => (await box.request('changes', { cursor })).changes };
  }

  test('and then written is one change', async () => {
    const { write, changes } = await truncated({ 'a.txt': 'one\nsame\n' });
    write('a.txt', 'two\nsame\n');
    const all = await changes();
    expect(all).toMatchObject([{ kind: 'changed', diff: expect.stringContaining('-one\n+two\n') }]);
    expect(all[0].diff).not.toContain('+same');
  });

  test('by the watcher alone, and then written, is one change', async () => {
    const { parts, path, write, heard } = open({ 'a.txt': 'one\n' });
    const written = Date.now();
    await eventually(() => expect(Date.now()).toBeGreaterThan(written + 1));
    parts.watcher.holdAll();
    await parts.watcher.watchingAll;
    write('a.txt', '');
    // Timers fire in order, so however slow the machine, this poll comes before the empty file is reported.
    await eventually(() => expect(parts.documents.has(path('a.txt'))).toBe(true));
    write('a.txt', 'two\n');
    await parts.detector.checkWatched();
    await eventually(() => expect(heard).not.toEqual([]));
    expect(heard).toEqual([{ change: 'changed a.txt', after: 'two\n' }]);
  });

  test('and then written with its old bytes is no change', async () => {
    const { write, changes } = await truncated({ 'a.txt': 'one\n' });
    write('a.txt', 'one\n');
    expect(await changes()).toEqual([]);
  });

  test('as it is created, and then written, is one creation', async () => {
    const { write, changes } = await truncated({});
    write('a.txt', 'one\n');
    expect(await changes()).toMatchObject([{ kind: 'created', diff: expect.stringContaining('+one') }]);
  });

  test('and stays empty is reported by the next call', async () => {
    const { changes } = await truncated({ 'a.txt': 'one\n' });
    expect(await changes()).toMatchObject([{ kind: 'changed', diff: expect.stringContaining('-one') }]);
  });

  test('and then edited by stet is two changes, in order', async () => {
    const { request, changes } = await truncated({ 'a.txt': 'one\n' });
    await request('edit', { edits: [{ path: 'a.txt', at: 'end', newText: 'two' }] });
    expect(await changes()).toMatchObject([{ author: 'outside' }, { author: 'ada' }]);
  });
});

describe('a large file that another program changes', () => {
  const body = 'a line\n'.repeat(LARGE_BYTES / 7 + 1);
  const lastWord = (text) => text?.slice(body.length);

  async function changing() {
    const { parts, path, write, heard, load, request } = open({ 'a.log': `${body}first` });
    await load('a.log');
    write('a.log', `${body}second`);
    const reads = vi.spyOn(fs, 'readFileSync');
    const loading = load('a.log');
    // The rest of the load takes many more turns.
    while (!reads.mock.calls.some(([read]) => read === path('a.log'))) await nextTurn();
    reads.mockRestore();
    const changes = () => heard.map(({ before, after }) => `${lastWord(before)} to ${lastWord(after)}`);
    return { documents: parts.documents, real: path('a.log'), write, load, request, loading, changes };
  }
  const wordOf = async (loading) => lastWord((await loading).document?.source.text);

  test('is read again for a request that comes while it is being read', async () => {
    const { write, load, loading, changes } = await changing();
    write('a.log', `${body}third`);
    expect(await Promise.all([loading, load('a.log')].map(wordOf))).toEqual(['second', 'third']);
    expect(changes()).toEqual(['first to second', 'second to third']);
  });

  test('never goes back to what was read before a later check', async () => {
    const { documents, real, write, loading, changes } = await changing();
    write('a.log', `${body}third`);
    documents.refresh(real);
    expect([await wordOf(loading), changes()]).toEqual(['third', ['first to third']]);
  });

  test('is loaded again if it is dropped meanwhile', async () => {
    const { documents, real, write, loading } = await changing();
    documents.forget(real);
    write('a.log', `${body}third`);
    expect([await wordOf(loading), documents.has(real)]).toEqual(['third', true]);
  });

  test('keeps a write that comes while an edit loads it', async () => {
    const { real, write, request } = await changing();
    const editing = request('edit', { edits: [{ path: 'a.log', oldText: 'd', newText: 'D' }] });
    write('a.log', `${body}third`);
    await editing;
    expect(readFileSync(real, 'utf8') === `${body}thirD`).toBe(true);
  });
});

describe('the budgets', () => {
  const names = ['a.js', 'b.js', 'c.js', 'd.js'];
  const code = 'let a = 1;\n'.repeat(1000);

  function storeWith(budgets) {
    const { parts, path, write } = open(Object.fromEntries(names.map((name) => [name, code])));
    const store = new Documents(parts, { memory: Infinity, trees: Infinity, ...budgets });
    onTestFinished(() => store.close());
    const parse = async (name) => {
      const { source } = ((await store.load(path(name))) as any).document;
      expect(source.tree).toBeDefined();
      return source;
    };
    const loaded = () => names.filter((name) => store.has(path(name)));
    return { parts, store, path, write, parse, loaded };
  }
  /** Room for two of the files, and not for three. */
  const memory = 8 * code.length;

  test('evict scanned documents first, and then the least recently used', async () => {
    const { store, path, loaded } = storeWith({ memory });
    await store.load(path('a.js'));
    await store.load(path('b.js'));
    await store.load(path('c.js'), 'scan');
    await nextTurn();
    expect(loaded()).toEqual(['a.js', 'b.js']);
    await store.load(path('a.js'));
    await store.load(path('d.js'));
    await nextTurn();
    expect(loaded()).toEqual(['a.js', 'd.js']);
  });

  test('keep one document that is over the budget by itself, beside small ones', async () => {
    const { store, path, write, loaded } = storeWith({ memory });
    for (const name of names) write(name, name < 'c' ? code.repeat(9) : 'let a;\n');
    for (const name of names) await store.load(path(name));
    await nextTurn();
    expect(loaded()).toEqual(['b.js', 'c.js', 'd.js']);
  });

  test('never evict a document that is open in an editor, or frozen', async () => {
    const { parts, store, path, loaded } = storeWith({ memory });
    parts.buffers.add(new Overlay({ name: 'vi' }, 'file:///a.js', path('a.js'), code, 1));
    await store.load(path('b.js'));
    store.freeze([path('b.js')]);
    for (const name of names) await store.load(path(name));
    await nextTurn();
    expect(loaded()).toEqual(['a.js', 'b.js']);
  });

  test('free the oldest trees, which parse again when asked', async () => {
    const { parse } = storeWith({ trees: 2.5 * code.length });
    const sources: any[] = [];
    for (const name of names) sources.push(await parse(name));
    await nextTurn();
    expect(sources.map((source) => grammars.withTrees.has(source))).toEqual([false, false, true, true]);
    expect(sources[0].tree.rootNode.childCount).toBe(1000);
  });

  test('free the tree of a past version', async () => {
    const { parse, write } = storeWith({});
    const past = await parse('a.js');
    write('a.js', `${code}let b;\n`);
    const present = await parse('a.js');
    await nextTurn();
    expect([past, present].map((source) => grammars.withTrees.has(source))).toEqual([false, true]);
  });

  test("keep a draft's tree until its transaction ends", async () => {
    const { store, path, parse } = storeWith({});
    const draft = (await parse('a.js')).withText('let draft;\n');
    await store.sparingDrafts(async () => {
      expect(draft.tree).toBeDefined();
      await store.load(path('b.js'), 'scan');
      await nextTurn();
      expect(grammars.withTrees.has(draft)).toBe(true);
    });
    await nextTurn();
    expect(grammars.withTrees.has(draft)).toBe(false);
  });
});
