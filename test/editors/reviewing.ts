// Review, and what an agent learns of the person, in every editor that has the plugin.
import { chmodSync, existsSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { until } from '../support/sandbox.ts';

export function reviewsChanges(the) {
  const eventually = (value: () => unknown) => expect.poll(value, { timeout: 20_000, interval: 10 });
  const awaits = (count: number) =>
    eventually(async () => Number(/\d+/.exec(await the.editor.status()) ?? 0)).toBe(count);

  /** Opens a file, with nothing left to review from other tests. */
  async function start(content: string, name?: string) {
    const path = await the.open(content, name);
    if (/\d/.test(await the.editor.status())) await the.editor.review('keep all');
    await awaits(0);
    return path;
  }

  describe('review', () => {
    test('changes stay marked with their old text, until each is kept or reverted', async () => {
      const { editor, agent, box } = the;
      const path = await start('one\n-\ntwo\n-\nthree\n', 'hunks.txt');
      await agent.edit(['one', 'two', 'three'].map((word) => ({ path, oldText: word, newText: `${word}!` })));
      await awaits(3);
      await the.type(2, '\ntyped');
      await eventually(editor.captions).toMatch(/^1 .*agent\n4 .*agent\n6 .*agent$/);
      expect(await editor.oldLines()).toBe('one two three');
      await editor.review('next');
      await eventually(editor.line).toBe(4);
      await editor.review('revert');
      await awaits(2);
      expect(await editor.text()).toBe('one!\n-\ntyped\ntwo\n-\nthree!\n');
      expect(box.text(path)).toBe('one!\n-\ntwo\n-\nthree!\n');
      await editor.review('previous');
      await eventually(editor.line).toBe(1);
      await editor.review('keep');
      await awaits(1);
      expect(await editor.oldLines()).toBe('three');
      await editor.review('keep file');
      await awaits(0);
      expect([await editor.captions(), box.text(path)]).toEqual(['', 'one!\n-\ntwo\n-\nthree!\n']);
    });

    test('a revert reaches the disk though the hunk was typed in, and the agent hears of it once', async () => {
      const path = await start('one\ntwo\n', 'heard.txt');
      const tools = createTools(the.box.client({ name: 'model' }));
      await tools.call('edit', { path, edits: [{ oldText: 'two', newText: '2' }] });
      await the.type(2, '?');
      await the.editor.review('revert');
      await awaits(0);
      expect([the.box.text(path), await the.editor.text()]).toEqual(['one\ntwo\n', 'one\ntwo\n']);
      const miss = async () => (await tools.call('read', { path: 'missing.txt' })).text;
      expect(await miss()).toContain('The person reverted your change to heard.txt at line 2.');
      expect(await miss()).not.toContain('reverted');
    });

    test('typing that an edit replaced stays unsaved when an undo or a revert brings it back', async () => {
      const { editor, agent, box } = the;
      const path = await start('one\ntwo\nthree\n', 'back.txt');
      await the.type(2, '?');
      const remove = () => agent.edit({ path, oldText: 'two?\n', newText: '' });
      await agent.undo({ transaction: (await remove()).transaction });
      const expected = ['one\ntwo?\nthree\n', 'one\ntwo\nthree\n'];
      expect([await editor.text(), box.text(path)]).toEqual(expected);
      await remove();
      await awaits(1);
      await editor.review('revert file');
      await awaits(0);
      expect([await editor.text(), box.text(path)]).toEqual(expected);
    });

    test('a revert reaches the disk though the agent went on beside a hunk that was typed in', async () => {
      const { editor, agent, box } = the;
      const path = await start('one\ntwo\nthree\n', 'beside.txt');
      await agent.edit({ path, oldText: 'two\nthree', newText: '2\n3' });
      await the.type(3, '?');
      await agent.edit({ path, oldText: 'one', newText: '1' });
      await awaits(1);
      await editor.review('revert file');
      await awaits(0);
      expect([await editor.text(), box.text(path)]).toEqual(Array(2).fill('one\ntwo\nthree\n'));
    });

    test('one list has the files that are not open, and reverting all brings back every byte', async () => {
      const { editor, agent, box } = the;
      await start('');
      const before = { 'all/a.txt': 'a\r\nb\nc\r\n', 'all/gone.sh': 'gone\n', 'all/old.txt': 'x\ny\n' };
      for (const [path, text] of Object.entries(before)) box.write(path, text);
      chmodSync(box.path('all/gone.sh'), 0o755);
      await agent.edit([
        { path: 'all/a.txt', oldText: 'b\n', newText: '' },
        { path: 'all/gone.sh', delete: true },
        { path: 'all/new.txt', create: 'new\n' },
        { path: 'all/old.txt', moveTo: 'all/renamed.txt' },
      ]);
      await agent.edit({ path: 'all/renamed.txt', oldText: 'y', newText: 'z' });
      await awaits(5);
      expect(await editor.messages()).toContain('agent changed 4 files');
      expect(await editor.list()).toMatch(
        /a.txt.2.*-1 \+0 b.*\n.*gone.sh.*deleted.*\n.*new.txt.*created.*\n.*moved from all\/old.txt.*\n.*renamed.txt.2/,
      );
      await editor.review('next');
      await eventually(editor.file).toBe(box.path('all/a.txt'));
      await eventually(editor.oldLines).toBe('b');
      await editor.review('revert all');
      await awaits(0);
      expect(Object.keys(before).map(box.text)).toEqual(Object.values(before));
      expect(['all/new.txt', 'all/renamed.txt'].map((path) => existsSync(box.path(path)))).toEqual([
        false,
        false,
      ]);
      expect(statSync(box.path('all/gone.sh')).mode & 0o777).toBe(0o755);
    });

    test('going to a deleted file shows what it held', async () => {
      await start('');
      the.box.write('deleted.txt', 'held\n');
      await the.agent.edit({ path: 'deleted.txt', delete: true });
      await awaits(1);
      await the.editor.review('next');
      await eventually(the.editor.oldLines).toBe('held');
      await the.editor.review('revert');
      await the.shows('held\n');
      expect(the.box.text('deleted.txt')).toBe('held\n');
    });

    test('marks outlast the daemon', async () => {
      const path = await start('one\ntwo\n');
      await the.agent.edit({ path, oldText: 'two', newText: '2' });
      await the.type(1, '\nnew');
      await the.agent.stopDaemon();
      await the.agent.read({ path });
      await the.editor.review('revert file');
      await the.shows('one\nnew\ntwo\n');
      await awaits(0);
      expect(the.box.text(path)).toBe('one\ntwo\n');
    });

    test('follow mode shows an edit, and an event tells of it', async () => {
      const { editor, agent, box } = the;
      await start('');
      box.write('followed.txt', 'one\ntwo\n');
      await editor.listen();
      await editor.review('follow');
      await eventually(editor.status).toContain('following');
      await agent.edit({ edits: [{ path: 'followed.txt', oldText: 'two', newText: '2' }], label: 'why' });
      await eventually(editor.shown).toContain('followed.txt');
      expect(await until(editor.heard)).toMatchObject({
        author: 'agent',
        label: 'why',
        agent: true,
        files: [{ path: 'followed.txt', line: 2 }],
      });
      await editor.review('follow');
      await eventually(editor.status).not.toContain('following');
    });

    test('a buffer follows its moved file', async () => {
      const path = await start('one\n');
      await the.agent.edit({ path, moveTo: 'moved é.txt' });
      await eventually(the.editor.file).toBe(the.box.path('moved é.txt'));
      await the.type(1, '!');
      await the.editor.save();
      expect([the.box.text('moved é.txt'), existsSync(the.box.path(path))]).toEqual(['one!\n', false]);
      expect(await the.editor.prompts()).toBe('');
    });
  });

  test('an agent sees the cursor, the selection and the diagnostics, but not in a file that it is denied', async () => {
    const path = await the.open('one\n😀é two\n', 'secret.txt');
    await the.editor.addDiagnostic('It is wrong');
    await the.editor.select(2);
    const state = async () => (await the.agent.editors()).editors[0];
    await eventually(state).toMatchObject({
      path,
      cursor: { line: 2 },
      selection: { lines: [2, 2], text: 'é ' },
      open: expect.arrayContaining([path]),
      diagnostics: expect.arrayContaining([
        expect.objectContaining({ path, lines: [1, 1], severity: 'error' }),
      ]),
    });
    const { text } = await createTools(the.agent).call('read', { editor: true });
    expect(text).toMatch(/secret.txt[^]*é [^]*It is wrong/);
    const denied = await the.box.client({ deny: ['secret.*'] }).editors();
    expect(denied.editors).toHaveLength(1);
    expect(JSON.stringify(denied)).not.toMatch(/secret|wrong|cursor/);
  });
}
