// Real editors with no plugin, and two editors on one file.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bin, refusal, sandbox, until } from '../support/sandbox.ts';
import { documented, emacs, isInstalled, neovim } from './real.ts';

const [hasNeovim, hasEmacs] = [neovim.isInstalled(), emacs.isInstalled()];
const path = 'a.txt';

async function start(kind, box, heading?: string) {
  const editor = await kind.start(box, heading);
  onTestFinished(editor.quit);
  await editor.open(path);
  return editor;
}

const shows = (editor, text) => expect.poll(editor.text, { timeout: 20_000, interval: 10 }).toBe(text);
const sees = (box, words) => until(async () => (await box.stet.read({ path })).text.includes(words));

async function type(editor, keys) {
  await editor.startTyping(1);
  await editor.type(keys);
  await until(async () => (await editor.text()).includes(keys));
}

test.skipIf(!hasNeovim)(
  'plain Neovim: a clean buffer gets the edit with its file, and unsaved text alone',
  async () => {
    const box = sandbox({ [path]: 'one\r\ntwo\r\n' });
    const editor = await start(neovim, box, 'Plain Neovim');
    await box.stet.edit({ path, oldText: 'two', newText: '2' });
    expect(box.text(path)).toBe('one\r\n2\r\n');
    await shows(editor, 'one\n2\n');
    await editor.command('doautocmd FocusGained');
    await until(async () => !(await editor.isModified()));
    await editor.connected();

    await type(editor, '😀!');
    await sees(box, '!');
    for (const [edit, text] of [
      [{ oldText: '!', newText: '?' }, 'one😀?\n2\n'],
      [{ at: 'end', newText: 'three\n' }, 'one😀?\n2\nthree\n'],
      [{ oldText: '2\nthree\n', newText: '' }, 'one😀?\n'],
    ] as const) {
      expect((await box.stet.edit({ path, ...edit })).documents[0].saved).toBe(false);
      expect(await editor.text()).toBe(text);
    }
    expect(box.text(path)).toBe('one\r\n2\r\n');
    expect((await refusal(box.stet.edit({ path, regex: '\\n', newText: '' }))).reason).toBe(
      'editor-conflict',
    );
    await editor.command('setlocal nomodifiable');
    expect((await refusal(box.stet.edit({ path, oldText: 'one', newText: '1' }))).reason).toBe('read-only');
    await editor.save();
    expect(box.text(path)).toBe('one😀?\r\n');
  },
);

test.skipIf(!hasNeovim).each([1, 2])(
  'plain Neovim: a buffer that reloads while %i edits are on their way gets each once',
  async (count) => {
    const box = sandbox({ [path]: 'one\ntwo\n\n' });
    const editor = await start(neovim, box, 'Plain Neovim');
    await until(async () => (await box.stet.editors()).editors[0]?.open.length);
    // As when it is suspended, or runs a shell command: it looks at its files before it reads its messages.
    const away = editor.run(`vim.fn.writefile({}, 'away')
      while not vim.uv.fs_stat('back') do vim.uv.sleep(5) end
      vim.cmd('checktime ' .. vim.fn.bufnr())
      local apply = vim.lsp.util.apply_workspace_edit
      vim.lsp.util.apply_workspace_edit = function(...) apply(...); vim.g.applied = true end`);
    await until(() => existsSync(box.path('away')));
    await box.stet.edit({ path, oldText: 'two', newText: 'two\nthree' });
    if (count === 2) await box.stet.edit({ path, at: 'start', newText: 'zero\n' });
    box.write('back', '');
    await away;
    await until(() => editor.run('vim.g.applied'));
    await shows(editor, box.text(path));
    expect((await box.stet.read({ path })).text).toBe(box.text(path));
  },
);

test.skipIf(!hasNeovim)(
  'plain Neovim: quick edits all arrive, with no question and the cursor in place',
  async () => {
    const box = sandbox({ [path]: 'one\r\ntwo\r\n' });
    const editor = await start(neovim, box, 'Plain Neovim');
    await until(async () => (await box.stet.editors()).editors[0]?.open.length);
    await editor.command(`2 | autocmd FileChangedShell * if v:fcs_choice == 'ask' | let g:asked = 1 | endif`);
    for (let i = 0; i < 40; i++)
      expect((await box.stet.edit({ path, at: 'end', newText: `${i}\n` })).documents[0].saved).not.toBe(
        false,
      );
    await shows(editor, box.text(path).replaceAll('\r', ''));
    await until(async () => !(await editor.isModified()));
    expect([await editor.run('vim.g.asked'), await editor.line()]).toEqual([null, 2]);
  },
);

test.skipIf(!isInstalled('hx', [24, 3]) || !isInstalled('tmux', [3, 0], '-V'))(
  'Helix: a clean buffer gets each edit with its file, and unsaved text alone',
  async () => {
    const box = sandbox({ 'a.md': 'one\ntwo\n', '.git/HEAD': '' });
    const home = join(box.base, 'e');
    mkdirSync(join(home, 'helix'), { recursive: true });
    writeFileSync(join(home, 'helix/languages.toml'), documented('Helix'));
    symlinkSync(bin, join(home, 'stet'));
    const env = {
      ...box.env,
      HOME: home,
      XDG_CONFIG_HOME: home,
      XDG_CACHE_HOME: home,
      PATH: home + delimiter + box.env.PATH,
    };
    const tmux = (...args) =>
      execFileSync('tmux', ['-S', join(home, 't'), ...args], { cwd: box.root, env, encoding: 'utf8' });
    const onScreen = (words: RegExp) => until(() => words.test(tmux('capture-pane', '-p')));
    tmux('new-session', '-d', 'hx', 'a.md');
    onTestFinished(() => void tmux('kill-server'));
    await until(async () => (await box.stet.editors()).editors[0]?.open.length);

    for (const word of ['a', 'b', 'c'])
      await box.stet.edit({ path: 'a.md', at: 'end', newText: `${word}\n` });
    await onScreen(/two\s+3\s+a\s+4\s+b\s+5\s+c\s+~/);
    tmux('send-keys', 'i😀!');
    await until(async () => (await box.stet.read({ path: 'a.md' })).text.includes('!'));
    const { documents } = await box.stet.edit({ path: 'a.md', oldText: 'one', newText: '1' });
    expect([documents[0].saved, box.text('a.md')]).toEqual([false, 'one\ntwo\na\nb\nc\n']);
    tmux('send-keys', 'Escape');
    await onScreen(/NOR/);
    tmux('send-keys', ':w!', 'Enter');
    // Helix moves the file aside as it saves.
    await until(() => box.textIfAny('a.md') === '😀!1\ntwo\na\nb\nc\n');
  },
);

test.skipIf(!hasEmacs)(
  'plain Eglot: a clean buffer by the disk, and unsaved text is a conflict',
  async () => {
    const box = sandbox({ [path]: 'one\r\ntwo\r\n' });
    const editor = await start(emacs, box, 'Plain Eglot');
    await box.stet.edit({ path, oldText: 'two', newText: '2' });
    expect(box.text(path)).toBe('one\r\n2\r\n');
    await editor.act('(auto-revert-buffers)');
    await shows(editor, 'one\n2\n');
    await type(editor, '!');
    await sees(box, '!');
    expect((await refusal(box.stet.edit({ path, oldText: '2', newText: '3' }))).reason).toBe(
      'editor-conflict',
    );
    await editor.save();
    await box.stet.edit({ path, oldText: '2', newText: '3' });
    expect(box.text(path)).toBe('one!\r\n3\r\n');
  },
);

test.skipIf(!hasNeovim || !hasEmacs)(
  'two editors: the one with typing takes the edit, and two are a conflict',
  async () => {
    const box = sandbox({ [path]: 'one\n0\n' });
    const editors = [await start(neovim, box), await start(emacs, box)];
    let text = 'one';
    for (const [i, typist] of editors.entries()) {
      await type(typist, `key${i}`);
      text += `key${i}`;
      await box.stet.edit({ path, regex: '^\\d$', newText: `${i + 1}` });
      await shows(typist, `${text}\n${i + 1}\n`);
      expect(box.text(path)).not.toContain(`key${i}`);
      await shows(editors[1 - i], box.text(path));
      await typist.save();
      await box.stet.read({ path });
      await shows(editors[1 - i], box.text(path));
      await until(async () => (await editors[1 - i].captions()).includes('← test'));
    }
    await type(editors[0], '!');
    await type(editors[1], '?');
    const error = await refusal(box.stet.edit({ path, regex: '^2', newText: '3' }));
    expect(error.reason).toBe('editor-conflict');
    expect(error.message).toMatch(/Neovim and Emacs|Emacs and Neovim/);
  },
);
