// What the release stored opens whole. Only behaviour is asserted, so a later format may migrate these files.
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const fixture = (name) => JSON.parse(fs.readFileSync(`test/fixtures/released/${name}.json`, 'utf8'));

/** Where the release kept a root's state. It is worked out here, so that moving it without a migration fails. */
function releasedStateFolder({ home, root }): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(root)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return join(home, 'state', hash.toString(36));
}

/** A workspace and its state as they were recorded, dated a minute ago so that nothing has expired. */
function restore({ time, folders, files, links }) {
  const box = sandbox();
  const places = { '<root>': box.root, '<state>': releasedStateFolder(box) };
  const pathOf = (name) => join(name.replace(/^<\w+>/, (place) => places[place]));
  const shift = Date.now() - 60_000 - time;
  for (const folder of folders) fs.mkdirSync(pathOf(folder), { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries<string>(files)) {
    const placed = text
      .replace(/"(<(?:root|state)>[^"]*)"/g, (_, path) =>
        Buffer.from(JSON.stringify(pathOf(path))).toString('latin1'),
      )
      .replace(/(?<="time":)\d+/g, (then) => String(Number(then) + shift));
    fs.writeFileSync(pathOf(name), placed, 'latin1');
  }
  for (const [name, same] of Object.entries(links)) fs.linkSync(pathOf(same), pathOf(name));
  return box;
}

describe('the history and the shown versions', () => {
  const state = fixture('state');
  const long = Array.from({ length: 200 }, (_, n) => `line ${n + 1}\n`).join('');
  const idOf = (label) => state.transactions.find((it) => it.label === label).id;

  test('every transaction is listed, also after a new edit and a restart', async () => {
    const box = restore(state);
    expect((await box.stet.history()).transactions).toMatchObject(state.transactions);
    const { transaction } = await box.stet.edit({ path: 'later.txt', create: '' });
    await box.stet.stopDaemon();
    expect((await box.stet.history()).transactions).toMatchObject([{ transaction }, ...state.transactions]);
  });

  test('undoing them all gives back each byte', async () => {
    const box = restore(state);
    const ada = box.client({ name: 'ada' });
    for (let n = 0; n < 3; n++) await ada.undo();
    expect(box.text('long.txt')).toBe(long.replace('line 150\n', 'later\n'));
    await ada.undo({ transaction: idOf('long 2') });
    expect(fs.readdirSync(box.root).sort().join(' ')).toBe(
      'crlf.txt from.txt latin.txt long.txt run.sh shown.txt twice.txt',
    );
    expect(box.tree()).toMatchObject({
      'crlf.txt': '\ufeffone\r\ntwo',
      'long.txt': long,
      'run.sh': 'echo hi\n',
      'from.txt': 'moved\n',
    });
    expect(box.bytes('latin.txt').toString('latin1')).toBe('café one\n');
    if (process.platform !== 'win32') expect(fs.statSync(box.path('run.sh')).mode & 0o777).toBe(0o755);
  });

  test('an undo can be undone', async () => {
    const box = restore(state);
    await box.stet.undo({ transaction: idOf('undo') });
    expect(box.text('long.txt')).toContain('line 99\noops\n');
  });

  test('a requestId is remembered', async () => {
    const box = restore(state);
    const before = box.tree();
    expect(await box.client({ name: 'ada' }).edit(state.request)).toMatchObject(state.answer);
    expect(box.tree()).toEqual(before);
  });

  test('a shown version serves since and rebase, and a candidate can be accepted', async () => {
    const box = restore(state);
    const { shownVersion: version, candidate } = state;
    expect((await box.stet.read({ path: 'shown.txt', since: version })).diff).toContain('+top');
    await box.stet.edit({
      rebase: true,
      edits: [{ path: 'shown.txt', version, lines: [2, 2], newText: 'B' }],
    });
    await box.client({ name: 'ada' }).edit({ accept: candidate });
    expect(box.tree()).toMatchObject({ 'shown.txt': 'top\na\nB\nc\n', 'twice.txt': 'x\ny\nz\n' });
  });
});

describe('a journal', () => {
  const { request, crashes } = fixture('crashes');
  const linked = (text) => ({ 'b.txt': text, 'twin.txt': text });
  const before = {
    'a.txt': 'old a\n',
    ...linked('old b, which is longer\n'),
    'c.txt': 'old c\n',
    'd.txt': 'old d\n',
  };
  const after = {
    'a.txt': 'new a\n',
    ...linked('new\n'),
    'sub/e.txt': 'old d\n',
    'sub/deep/f.txt': 'made\n',
  };

  test.each(crashes)(
    'left by a kill before $killedBefore is settled, and the retry lands once',
    async (crash: any) => {
      const box = restore(crash);
      const stet = box.client({ name: 'ada', daemon: false });
      await stet.edit({ dryRun: true, edits: [{ path: 'probe.txt', create: '' }] });
      expect(box.tree()).toEqual(crash.stands ? after : before);
      await stet.edit(request);
      expect(box.tree()).toEqual(after);
      expect((await stet.history()).transactions).toMatchObject([{ label: 'crashed' }]);
      await stet.undo();
      expect(box.tree()).toEqual(before);
    },
  );
});
