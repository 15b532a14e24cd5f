// The manual's recipes for plugin managers, run on a repository that holds this one's files.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { documented, emacs, isInstalled, neovim } from './real.ts';

const [hasPack, hasEmacs] = [isInstalled('nvim', [0, 12]), isInstalled('emacs', [30, 1])];

function repositoryIn(box): string {
  const folder = join(box.base, 'stet');
  for (const name of ['lua', 'client-examples', '.elpaignore', 'test/editors/remote.el'])
    cpSync(name, join(folder, name), { recursive: true });
  for (const command of ['init', 'add .', '-c user.name=t -c user.email=t@example.com commit -m files'])
    execFileSync('git', command.split(' '), { cwd: folder, stdio: 'ignore' });
  return `file://${folder}`;
}

for (const [recipe, kind, isThere] of [
  ['vim.pack', neovim, hasPack],
  ['use-package', emacs, hasEmacs],
] as const) {
  test.skipIf(!isThere)(`${recipe} installs a plugin that works`, { timeout: 120_000 }, async () => {
    const box = sandbox({ 'a.txt': 'one\n' });
    // With no archives, Emacs asks the network for nothing.
    const offline = kind === emacs ? '(setq package-archives nil)\n' : '';
    const editor = await kind.start(
      box,
      recipe,
      offline + documented(recipe).replace('REPOSITORY', repositoryIn(box)),
    );
    onTestFinished(editor.quit);
    await editor.open('a.txt');
    await editor.roundTrip();
    await box.stet.edit({ path: 'a.txt', oldText: 'one', newText: '1' });
    await expect.poll(editor.oldLines, { timeout: 20_000 }).toBe('one');
    expect(editor.output()).not.toMatch(/\.el:\d+:\d+: Warning|remote\.elc/);
  });
}

const startUps = {
  'the lines for Neovim': ['nvim', () => documented('Neovim')],
  "a plugin manager's Neovim": [
    'nvim',
    () => `vim.opt.runtimepath:append('${resolve('.')}') require('stet').setup()`,
  ],
  'the lines for Emacs': ['emacs', () => documented('Emacs')],
  "a package manager's Emacs": [
    'emacs',
    () => `(add-to-list 'load-path "${resolve('client-examples/emacs')}") (require 'stet) (global-stet-mode)`,
  ],
} as const;

test.skipIf(!hasPack || !hasEmacs).each(Object.entries(startUps))(
  'with no stet on the PATH, there is one message: %s',
  (_, [program, lines]) => {
    const box = sandbox({ 'a.txt': '', 'b.txt': '' });
    const init = join(box.base, program === 'nvim' ? 'init.lua' : 'init.el');
    writeFileSync(init, (program === 'nvim' ? "vim.env.PATH = ''\n" : '(setq exec-path nil)\n') + lines());
    const args =
      program === 'nvim'
        ? [
            '--headless',
            '-n',
            '-i',
            'NONE',
            '-u',
            init,
            '-o',
            'a.txt',
            'b.txt',
            '+lua vim.schedule(vim.cmd.qall)',
          ]
        : ['-Q', '--batch', '-l', init, 'a.txt', 'b.txt', '--eval', '(accept-process-output nil 0.01)'];
    const { stderr } = spawnSync(program, args, {
      cwd: box.root,
      env: { ...box.env, HOME: box.base },
      encoding: 'utf8',
    });
    expect(stderr.trim()).toMatch(/^.*stet is not on the PATH.*$/);
  },
);
