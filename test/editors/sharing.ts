// What must hold in every editor that has the plugin.
import { createHash } from 'node:crypto';
import { rmSync, utimesSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openSandbox, refusal, until } from '../support/sandbox.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const swap = { oldText: 'two', newText: 'deux\ntrois' };

const files: [string, string | Buffer, object, string | Buffer][] = [
  ['CRLF', 'one\r\ntwo\r\n', swap, 'one\r\ndeux\r\ntrois\r\n'],
  ['mixed endings', 'one\ntwo\r\nend\n', swap, 'one\ndeux\r\ntrois\r\nend\n'],
  ['a lone CR', 'o\rne\ntwo\n', swap, 'o\rne\ndeux\ntrois\n'],
  ['CR endings', 'one\rtwo\r', swap, 'one\rdeux\rtrois\r'],
  ['a BOM', '\ufeffone\ntwo\n', swap, '\ufeffone\ndeux\ntrois\n'],
  ['UTF-16', utf16('😀\r\ntwo\r\n'), swap, utf16('😀\r\ndeux\r\ntrois\r\n')],
  ['Latin-1', latin1('café crème two\n'), { oldText: 'two', newText: 'été' }, latin1('café crème été\n')],
  ['ASCII that gains an accent', 'two\n', { oldText: 'two', newText: 'été' }, 'été\n'],
  ['no final newline', 'one\ntwo', swap, 'one\ndeux\ntrois'],
  ['a final newline added', 'one', { regex: 'one', newText: 'one\n' }, 'one\n'],
  ['a final newline removed', 'one\n', { regex: 'e\\n', newText: 'e' }, 'one'],
  ['a line appended', 'one\n', { at: 'end', newText: 'two\n' }, 'one\ntwo\n'],
  ['an empty file', '', { at: 'end', newText: 'one\n' }, 'one\n'],
  ['a file emptied', 'one\ntwo\n', { regex: '[^]+', newText: '' }, ''],
  ['a lone newline', '\n', { regex: '\\n', newText: '\n\nx\n' }, '\n\nx\n'],
  ['emoji', '👩‍👩‍👧 e\u0301 😀 two 😀\n', { oldText: '😀 two', newText: '😁 🎉' }, '👩‍👩‍👧 e\u0301 😁 🎉 😀\n'],
];

/** Starts one editor for a whole test file, and gives what the file's own tests need. */
export function sharesBuffers(kind) {
  const context = {} as {
    box;
    editor;
    agent;
    open(content, name?: string): Promise<string>;
    shows(text): Promise<void>;
    type(line: number, keys: string): Promise<void>;
  };
  let [box, editor, agent] = [] as any[];
  let count = 0;

  /** Opens a new file, and waits until the daemon has it. */
  async function open(content, name = `f ${++count} é#.txt`) {
    if (content !== undefined) box.write(name, content);
    await editor.open(name);
    await editor.roundTrip();
    return name;
  }
  const shows = (text) => expect.poll(editor.text, { timeout: 20_000, interval: 10 }).toBe(text);
  async function type(line, keys) {
    const before = await editor.text();
    await editor.startTyping(line);
    await editor.type(keys);
    await until(async () => (await editor.text()).length === before.length + keys.length);
  }

  beforeAll(async () => {
    box = openSandbox();
    agent = box.client({ name: 'agent' });
    editor = await kind.start(box);
    Object.assign(context, { box, editor, agent, open, shows, type });
  });
  afterAll(async () => {
    await editor?.quit();
    await box.dispose();
  });

  test.each(files)('%s comes through byte for byte, and so does the undo', async (_, before, edit, after) => {
    const path = `bytes-${++count}.txt`;
    box.write(path, before);
    const { version } = await agent.read({ path });
    await open(undefined, path);
    const [document] = (await agent.edit({ path, version, ...edit })).documents;
    expect(box.bytes(path)).toEqual(Buffer.from(after));
    expect(document.saved).toBe(true);
    expect((await agent.read({ path })).version).toBe(document.version);
    await agent.undo();
    expect(box.bytes(path)).toEqual(Buffer.from(before));
    expect(await editor.prompts()).toBe('');
  });

  test.each([
    ['CRLF', (typed, two) => Buffer.from(`one${typed}\r\n${two.replace('\n', '\r\n')}\r\n`)],
    ['mixed endings', (typed, two) => Buffer.from(`one${typed}\n${two.replace('\n', '\r\n')}\r\n`)],
    ['a lone CR', (typed, two) => Buffer.from(`o\rne${typed}\n${two}\n`)],
    ['UTF-16', (typed, two) => utf16(`one${typed}\n${two}\n`)],
    ['stray bytes', (typed, two) => latin1(`one${typed}\n\xc3\xa9\xc3\xa9 \xff\n${two}\n`)],
  ])('unsaved typing in a file with %s reaches the disk only by a save', async (_, bytes) => {
    const path = await open(bytes('', 'two'));
    await type(1, '!');
    expect((await agent.edit({ path, ...swap })).documents[0].saved).toBe(true);
    expect(box.bytes(path)).toEqual(bytes('', swap.newText));
    expect([await editor.isModified(), await editor.prompts()]).toEqual([true, '']);
    await editor.setSave('always');
    await agent.edit({ path, oldText: 'trois', newText: '3' }).finally(() => editor.setSave('edit'));
    expect(box.bytes(path)).toEqual(bytes('!', 'deux\n3'));
  });

  test('an edit of a line with unsaved typing stays in the buffer, and says so', async () => {
    const path = await open('one\ntwo\n');
    await type(1, '!');
    const [document] = (await agent.edit({ path, oldText: 'one', newText: '1' })).documents;
    expect([document.saved, box.text(path), await editor.text()]).toEqual([false, 'one\ntwo\n', '1!\ntwo\n']);
    expect(document.notes.join()).toContain('changed and not saved');
  });

  test('undoing an edit in the editor leaves the buffer modified, since the disk has the edit', async () => {
    const path = await open('one\n');
    await agent.edit({ path, oldText: 'one', newText: '1' });
    expect(await editor.isModified()).toBe(false);
    await editor.undo();
    await shows('one\n');
    expect([await editor.isModified(), (await agent.read({ path })).text]).toEqual([true, 'one\n']);
  });

  test('what a save of the whole buffer overwrites can be brought back', async () => {
    const path = await open('keep\n-\ntwo\n');
    await type(1, ' not');
    await editor.setSave('always');
    await agent.edit({ path, oldText: 'two', newText: '2' }).finally(() => editor.setSave('edit'));
    expect(box.text(path)).toBe('keep not\n-\n2\n');
    await editor.discard();
    for (const { id } of (await agent.history({ path })).transactions) await agent.undo({ transaction: id });
    expect(box.text(path)).toBe('keep\n-\ntwo\n');
  });

  test('a large buffer is synced and checked by its changed lines', async () => {
    const lines = Array.from({ length: 30_000 }, (_, i) => `line ${i} é\n`);
    const path = await open(lines.join(''));
    await type(20_000, '😀\nnew');
    await agent.edit([10, 29_999].map((i) => ({ path, oldText: `line ${i} é\n`, newText: `${i}\n` })));
    for (const i of [10, 29_999]) lines[i] = `${i}\n`;
    expect(box.text(path) === lines.join('')).toBe(true);
    lines[19_999] = 'line 19999 é😀\nnew\n';
    expect((await editor.text()) === lines.join('')).toBe(true);
    expect((await agent.read({ path, lines: [20_000, 20_001] })).text).toBe(lines[19_999]);
  });

  test("the daemon's copy follows any change of the buffer", async () => {
    const path = await open('a\nb\nc\nd\n');
    const text = fc.string({ unit: fc.constantFrom('a', '\n', '\n', 'é'), maxLength: 4 });
    const rounds = fc.array(fc.tuple(fc.nat(40), fc.nat(5), text), { minLength: 1, maxLength: 3 });
    for (const changes of fc.sample(rounds, { seed: 2, numRuns: 60 })) {
      for (const [at, length, insert] of changes) await editor.splice(at, length, insert);
      const shown = await editor.text();
      expect((await agent.read({ path })).text).toBe(shown);
    }
  });

  test('endings that the buffer would not save reach it through the disk', async () => {
    const path = await open('', 'windows/empty.txt');
    box.write('windows/.editorconfig', '[*]\nend_of_line = crlf\n');
    await agent.edit({ path, at: 'end', newText: 'one\ntwo\n' });
    expect(box.text(path)).toBe('one\r\ntwo\r\n');
    await shows('one\ntwo\n');
  });

  test('a buffer follows a file whose endings and encoding change', async () => {
    const path = await open('one\r\n');
    box.write(path, latin1('café crème\ntwo\n'));
    expect((await agent.edit({ path, oldText: 'two', newText: '2' })).documents[0].saved).toBe(true);
    expect(box.bytes(path)).toEqual(latin1('café crème\n2\n'));
  });

  test('any text can be turned into any other', async () => {
    const path = await open('');
    const text = fc.array(fc.constantFrom('a', 'b', '\n', '\n', '😀', '😁', 'e\u0301', '\t'), {
      maxLength: 10,
    });
    for (const pieces of fc.sample(text, { seed: 1, numRuns: Number(process.env.STET_RUNS ?? 60) })) {
      const newText = pieces.join('');
      const { transaction, documents } = await agent.edit({
        edits: [{ path, regex: '^[^]*', flags: '', newText }],
        force: true,
      });
      expect([box.text(path), documents[0].saved]).toEqual([newText, transaction ? true : undefined]);
    }
  });

  test('a character that the encoding lacks is refused', async () => {
    const path = await open(latin1('café crème two\n'));
    const error = await refusal(agent.edit({ path, oldText: 'two', newText: '2 €' }));
    expect(error.reason).toBe('unencodable');
    expect(await editor.text()).toBe('café crème two\n');
  });

  test('200 edits land while keys are typed, and neither side loses any', async () => {
    const path = await open('top\nnext\ntyped:\n');
    await editor.startTyping(3);
    let [typed, busy, entries, saved] = ['', true, '', ''];
    const typing = (async () => {
      for (let i = 1; busy; i++) {
        const key = i % 40 === 0 ? '\n' : 'abcdéfg😀hij'.match(/./gu)![i % 11];
        typed += key;
        await editor.type(key);
        // This is the typist's pace.
        await new Promise((next) => setTimeout(next, 15));
      }
    })();
    try {
      for (let i = 0; i < 200; i++) {
        entries += `edit ${i}\n`;
        // The last edits are on the line where the typing began, and cannot be parted from it.
        const mark = i >= 180 && i % 2 ? [{ path, regex: '^typed\\d*:', newText: `typed${i}:` }] : [];
        const [document] = (
          await agent.edit([{ path, oldText: 'next', newText: `edit ${i}\nnext` }, ...mark])
        ).documents;
        expect(document.saved).toBe(mark.length === 0);
        if (document.saved) saved += `edit ${i}\n`;
        expect(box.text(path)).toBe(`top\n${saved}next\ntyped:\n`);
      }
    } finally {
      busy = false;
      await typing;
    }
    await shows(`top\n${entries}next\ntyped199:${typed}\n`);
    expect(await editor.prompts()).toBe('');
    await editor.save();
    expect(box.text(path)).toBe(await editor.text());
    expect(typed.length).toBeGreaterThan(20);
    expect(await editor.prompts()).toBe('');
  }, 120_000);

  test('an edit is one undo step between the typing around it, and shows its author', async () => {
    const path = await open('one\ntwo\nthree\nfour\n');
    await type(3, 'ab');
    const edits = [
      { path, oldText: 'one', newText: 'zero\none' },
      { path, oldText: 'four', newText: '4' },
    ];
    await agent.edit({ edits, label: 'count' });
    expect((await editor.captions()).split('\n').sort()).toEqual(['1  ← agent: count', '5  ← agent: count']);
    await editor.type('cd');
    await shows('zero\none\ntwo\nthreeabcd\n4\n');
    for (const text of ['zero\none\ntwo\nthreeab\n4\n', 'one\ntwo\nthreeab\nfour\n']) {
      await editor.undo();
      await shows(text);
    }
    await editor.save();
    expect(await editor.prompts()).toBe('');
  });

  test('an agent reads unsaved typing, and a touched file saves with no prompt', async () => {
    const path = await open('one\ntwo\n');
    await type(1, '!');
    expect((await agent.read({ path })).text).toContain('one!');
    utimesSync(box.path(path), 1e9, 1e9);
    await agent.edit({ path, oldText: 'two', newText: '2' });
    expect(box.text(path)).toBe('one\n2\n');
    expect(await editor.prompts()).toBe('');
  });

  test("edits go on after the person's own save of a file with no final newline", async () => {
    const path = await open('one\ntwo');
    await type(1, '!');
    await editor.save();
    const saved = box.text(path);
    await type(1, '?');
    await agent.edit({ path, oldText: 'two', newText: '2' });
    expect(box.text(path)).toBe(saved.replace('two', '2'));
  });

  test('a clean buffer follows the disk, and one with typing is a conflict', async () => {
    const path = await open('one\n');
    box.write(path, 'other\ntwo');
    expect((await agent.edit({ path, oldText: 'two', newText: '2' })).documents[0].saved).toBe(true);
    expect([box.text(path), await editor.text()]).toEqual(['other\n2', 'other\n2']);
    await type(1, '!');
    box.write(path, 'third\n2\n');
    expect((await refusal(agent.edit({ path, oldText: '2', newText: '3' }))).reason).toBe('editor-conflict');
    await until(async () => (await editor.messages()).includes('agent could not edit'));
    expect([box.text(path), await editor.text()]).toEqual(['third\n2\n', 'other!\n2']);
  });

  test('a file that an agent creates fills the empty buffer that awaits it', async () => {
    const path = await open(undefined);
    await agent.edit({ path, create: 'new\n' });
    await shows('new\n');
    expect(await editor.captions()).toBe('1  ← agent');
    rmSync(box.path(path));
    expect((await refusal(agent.read({ path }))).reason).toBe('no-such-file');
  });

  test('one transaction covers a hidden buffer, the current one and an unopened file', async () => {
    const paths = [await open('one\n'), await open('one\n'), 'unopened.txt'];
    box.write(paths[2], 'one\n');
    const { documents } = await agent.edit(paths.map((path) => ({ path, oldText: 'one', newText: '1' })));
    expect(documents.map(({ saved }) => saved)).toEqual([true, true, undefined]);
    expect(paths.map(box.text)).toEqual(['1\n', '1\n', '1\n']);
  });

  test.each([
    ['if-clean', '', true],
    ['if-clean', '!', false],
    ['never', '', false],
  ])('with save set to %s and %j typed, saved is %s', async (option, keys, saved) => {
    const path = await open('one\ntwo\n');
    await type(1, keys);
    await editor.setSave(option);
    const { documents } = await agent
      .edit({ path, oldText: 'two', newText: '2' })
      .finally(() => editor.setSave('edit'));
    expect([documents[0].saved, await editor.isModified()]).toEqual([saved, !saved]);
    expect(box.text(path)).toBe(saved ? 'one\n2\n' : 'one\ntwo\n');
    expect(await editor.text()).toBe(`one${keys}\n2\n`);
    expect((await agent.read({ path })).version).toBe(documents[0].version);
  });

  test("the person's language server hears of an edit and its save, and their formatter does not run", async () => {
    const path = await open('one\n');
    box.write('server.log', '');
    await editor.formatOnSave();
    await editor.startServer([
      process.execPath,
      resolve('test/editors/other-server.mjs'),
      box.path('server.log'),
    ]);
    await until(() => box.text('server.log').includes('didOpen'));
    expect((await agent.edit({ path, oldText: 'one', newText: '1' })).documents[0].saved).toBe(true);
    await until(() => box.text('server.log').includes('didSave'));
    expect(box.text('server.log')).toMatch(/didChange 1\n[^]*didSave/);
    expect(box.text(path)).toBe('1\n');
  });

  test('the plugin applies nothing that is late, for other text, or over a file changed since the flush', async () => {
    const path = await open('one\n');
    const uri = await editor.uri();
    const { now } = await editor.serve('stet/flush', { uris: [uri] });
    const start = { line: 0, character: 0 };
    const apply = (expires, text) => {
      const hash = createHash('sha256').update(text).digest('hex');
      const documents = [{ uri, hash, edits: [{ range: { start, end: start }, newText: 'x' }] }];
      return editor.serve('stet/apply', { id: 'a', author: 'agent', save: true, expires, documents });
    };
    expect(await apply(now - 1, 'one\n')).toEqual({ applied: false, reason: 'expired' });
    expect(await apply(now * 2, 'two\n')).toEqual({ applied: false, reason: 'mismatch' });
    box.write(path, 'outside\n');
    expect(await apply(now * 2, 'one\n')).toEqual({ applied: false, reason: 'disk-changed' });
    expect([await editor.text(), box.text(path)]).toEqual(['one\n', 'outside\n']);
  });

  test('a read-only buffer is refused', async () => {
    const path = await open('one\n');
    await editor.setReadOnly();
    expect((await refusal(agent.edit({ path, oldText: 'one', newText: '1' }))).reason).toBe('read-only');
    expect(box.text(path)).toBe('one\n');
  });

  test.each(['killed', 'stopped'])(
    'an edit just after the daemon is %s waits for the plugin',
    async (how) => {
      const path = await open('one\ntwo\n');
      await type(1, '!');
      if (how === 'killed') process.kill((await agent.status()).pid, 'SIGKILL');
      else await agent.stopDaemon();
      expect((await agent.edit({ path, oldText: 'two', newText: '2' })).documents[0].saved).toBe(true);
      expect([box.text(path), await editor.text()]).toEqual(['one\n2\n', 'one!\n2\n']);
    },
  );

  return context;
}
