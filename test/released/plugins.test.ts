// The released options and commands of the Neovim and Emacs plugins. test/editors runs the commands' dialogs.
import { expect, onTestFinished, test } from 'vitest';
import { emacs, neovim } from '../editors/real.ts';
import { bin, sandbox, until } from '../support/sandbox.ts';

const quote = JSON.stringify;

async function start(kind) {
  const box = sandbox({ 'a.txt': 'one\n' });
  const editor = await kind.start(box);
  onTestFinished(editor.quit);
  return { box, editor };
}

/** The editor has been given the name `ada`, and told never to save. */
async function expectOptionsToHold(box, editor, undo: () => Promise<unknown>) {
  await editor.open('a.txt');
  await editor.roundTrip();
  expect((await box.stet.status()).clientNames).toContain('ada');
  const { documents } = await box.stet.edit({ path: 'a.txt', oldText: 'one', newText: 'two' });
  expect([documents[0].saved, await editor.text(), box.text('a.txt')]).toEqual([false, 'two\n', 'one\n']);
  await undo();
  await until(async () => (await editor.text()) === 'one\n');
}

test.skipIf(!neovim.isInstalled())('Neovim', async () => {
  const { box, editor } = await start(neovim);
  expect(await editor.run(`require('stet.options')`)).toMatchObject({
    cmd: ['stet', 'lsp'],
    name: 'Neovim',
    // The one default that differs from 0.1.0, where it was `always`. That value keeps its meaning.
    save: 'edit',
    highlight_ms: 3000,
  });
  expect(await editor.run(`vim.fn.getcompletion('Stet ', 'cmdline')`)).toEqual(
    expect.arrayContaining(['outline', 'locate', 'replace', 'cell', 'history', 'undo', 'restart']),
  );
  expect(
    await editor.run(
      `{ vim.api.nvim_get_commands({}).Stet.bang, vim.fn.hlexists('StetEdit'), vim.fn.hlexists('StetAuthor'), type(require('stet.health').check) }`,
    ),
  ).toEqual([true, 1, 1, 'function']);
  await editor.setSave('if-clean');
  // With no PATH, only `cmd` can find the program.
  await editor.run(`vim.env.PATH = ''
    require('stet').setup({ name = 'ada', save = 'never',
      cmd = { ${quote(process.execPath)}, ${quote(bin)}, 'lsp' },
      root = function(path) vim.g.asked = path; return ${quote(box.root)} end })`);
  await expectOptionsToHold(box, editor, () => editor.command('Stet undo'));
  expect(await editor.run('vim.g.asked')).toBe(box.path('a.txt'));
});

test.skipIf(!emacs.isInstalled())('Emacs', async () => {
  const { box, editor } = await start(emacs);
  expect(
    await editor.run(
      `(format "%S" (list stet-command stet-name stet-save stet-highlight-seconds stet-root-function))`,
    ),
  ).toBe('(("stet" "lsp") "Emacs" edit 3 stet-default-root)');
  const commands = `stet-mode global-stet-mode stet-outline stet-locate stet-replace stet-set-cell stet-history stet-undo
    stet-restart stet-help stet-health stet-insert-ellipsis`;
  expect(
    await editor.run(
      `(format "%S" (append (seq-remove #'commandp '(${commands})) (seq-remove #'facep '(stet-edit stet-author))))`,
    ),
  ).toBe('nil');
  await editor.act(`(setq exec-path nil stet-name "ada" stet-save 'never
    stet-command '(${quote(process.execPath)} ${quote(bin)} "lsp")
    stet-root-function (lambda (file) (setenv "ASKED" file) ${quote(box.root)}))`);
  await expectOptionsToHold(box, editor, () => editor.act('(stet-undo)'));
  expect(await editor.run('(getenv "ASKED")')).toBe(box.path('a.txt'));
});
