import { describe, expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { neovim } from './real.ts';
import { reviewsChanges } from './reviewing.ts';
import { sharesBuffers } from './sharing.ts';

const table = (cell) =>
  `# Runs\n\n| A |\n|---|\n| 0 |\n\n| ID | Result |\n|---|---|\n| 1 | ok |\n| 2 | ${cell} |\n`;

describe.skipIf(!neovim.isInstalled())('Neovim with the plugin', () => {
  const the = sharesBuffers(neovim);
  reviewsChanges(the);

  /** Answers the next prompt that holds these words. */
  async function answer(words: string, keys: string) {
    await until(async () => (await the.editor.run('vim.fn.getcmdprompt()')).includes(words));
    await the.editor.keys(keys);
  }
  /** Stands in for the picker, as picker plugins do. */
  const willPick = (words: string) =>
    the.editor.run(`vim.ui.select = function(items, options, choose)
      choose(vim.iter(items):find(function(item) return options.format_item(item):find('${words}', 1, true) end))
    end`);
  async function preview(): Promise<string> {
    await until(() => the.editor.run(`vim.bo.filetype == 'diff'`));
    return the.editor.text();
  }

  test('the cursor, marks and folds stay with their lines', async () => {
    const { editor, agent, open } = the;
    const path = await open('one\ntwo\nthree\nfour\nfive six\n');
    await editor.command('3,4fold | 2mark a | 5mark b | call cursor(5, 6)');
    await agent.edit([
      { path, oldText: 'two', at: 'before', newText: 'new\n' },
      { path, oldText: 'five', newText: '5' },
    ]);
    const state = `{ vim.fn.line("'a"), vim.fn.line("'b"), vim.fn.foldclosed(5), vim.fn.line('.'), vim.fn.col('.') }`;
    expect(await editor.run(state)).toEqual([3, 6, 4, 6, 3]);
  });

  test("a buffer that 'autoread' left with the old endings does not write them back", async () => {
    const path = await the.open('one\r\n');
    the.box.write(path, 'one\ntwo\n');
    await the.editor.run(`vim.cmd('silent checktime ' .. vim.fn.bufnr())`);
    await the.agent.edit({ path, oldText: 'two', newText: '2' });
    expect(the.box.text(path)).toBe('one\n2\n');
    await the.shows('one\n2\n');
  });

  test.each([
    ['completing', 'Goal<C-n>', 'ic', '<C-n>!', 'alpha\nalpine\nbeta\nalpha!\n'],
    ['selecting lines', 'jVj', 'V', 'd', 'alpha\n'],
    ['in select mode', 'jgh<Right>', 's', 'X', 'alpha\nXpine\nbeta\n'],
    ['previewing a substitution', ':%s/beta/B', 'c', '<CR>', 'alpha\nalpine\nB\n'],
  ])('an edit above leaves the person %s on the same text', async (_, keys, mode, more, text) => {
    const path = await the.open('alpha\nalpine\nbeta\n');
    await the.editor.keys(keys);
    await until(() => the.editor.run(`vim.fn.mode(1) == '${mode}'`));
    await the.agent.edit({ path, at: 'start', newText: 'new\n' });
    expect(the.box.text(path)).toMatch(/^new\nalpha\nalpine\nbeta\n/);
    await the.editor.keys(more);
    await the.shows(`new\n${text}`);
  });

  test.each([
    ['jd', 'd', 'new\none\nthree\n'],
    ['jd/thr', '<CR>', 'new\none\nthree\n'],
    [':%s/two/2/c<CR>', 'y', 'new\none\n2\nthree\n'],
  ])('an edit waits for the rest of %s', async (keys, more, text) => {
    const path = await the.open('one\ntwo\nthree\n');
    await the.editor.run(`local modes = require('stet.modes')
      local is_busy = modes.is_busy
      modes.is_busy = function(buf)
        if is_busy(buf) then
          modes.is_busy = is_busy
          vim.defer_fn(function() vim.api.nvim_input('${more}') end, 100)
        end
        return is_busy(buf)
      end
      vim.api.nvim_input('${keys}')`);
    await the.agent.edit({ path, at: 'start', newText: 'new\n' });
    expect(await the.editor.text()).toBe(text);
    expect(the.box.text(path)).toBe('new\none\ntwo\nthree\n');
  });

  test(':Stet revert in the list takes the change on that line', async () => {
    const path = await the.open('one\n-\ntwo\n');
    await the.agent.edit(['one', 'two'].map((word) => ({ path, oldText: word, newText: `${word}!` })));
    await the.editor.review('review');
    await until(() => the.editor.run(`vim.bo.buftype == 'quickfix'`));
    await the.editor.keys('/two!<CR>:Stet revert<CR>');
    await until(() => the.box.text(path) === 'one!\n-\ntwo\n');
    await the.editor.command('cclose');
  });

  test(':Stet outline jumps to the item that is picked', async () => {
    await the.open('class A {\n  first() {}\n  second() {}\n}\n', 'outline.js');
    await willPick('second');
    await the.editor.command('Stet outline');
    await expect.poll(the.editor.line, { timeout: 20_000 }).toBe(3);
  });

  test(':Stet locate fills the quickfix list, and Tab types the wildcard', async () => {
    the.box.write('far.js', '\nfind(2);\n');
    await the.open('"😀"; find(1);\n', 'near.js');
    await the.editor.keys(':Stet locate find(<Tab>)<CR>');
    await until(() => the.editor.run(`vim.bo.buftype == 'quickfix'`));
    expect(await the.editor.text()).toMatch(/^far.js\|2 col 1.*\nnear.js\|1 col 9/);
    await the.editor.command('cclose');
  });

  test(':Stet replace changes nothing until its preview is accepted', async () => {
    const path = await the.open('log(1);\nlog(2, 3);\n', 'replace.js');
    await the.editor.keys(':Stet replace<CR>');
    await answer('Pattern', 'log(<Tab>)<CR>');
    await answer('Replace with', 'trace(c, <Tab>)<CR>');
    expect(await preview()).toContain('+trace(c, 2, 3);');
    expect(the.box.text(path)).toBe('log(1);\nlog(2, 3);\n');
    await the.editor.keys('<CR>');
    await the.shows('trace(c, 1);\ntrace(c, 2, 3);\n');
  });

  const liveMarks = () =>
    the.editor
      .run(`vim.iter(vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('stet.live'), 0, -1, { details = true }))
      :map(function(m) return m[4].virt_lines and m[4].virt_lines[1][1][1] or m[2] + 1 end):join(' ')`);

  test(':Stet replace shows its work as it is typed, keeps to a range, and confirms each match', async () => {
    await the.open('log(1);\nlog(2);\nlog(3);\nlog(4);\n', 'each.js');
    await the.editor.keys(':2,4Stet replace<CR>');
    await answer('Pattern', 'log(<Tab>)');
    await expect.poll(liveMarks, { timeout: 20_000 }).toBe('2 3 4');
    await the.editor.keys('<CR>');
    await answer('Replace with', 'f(<Tab>)');
    await expect.poll(liveMarks, { timeout: 20_000 }).toContain('f(2);');
    await the.editor.keys('<CR>');
    await preview();
    await the.editor.keys('c');
    for (const [i, key] of ['y', 'n', 'y'].entries()) {
      await until(async () => (await the.editor.run('vim.wo.winbar')).includes(`match ${i + 1} of 3`));
      await the.editor.keys(key);
    }
    await the.shows('log(1);\nf(2);\nlog(3);\nf(4);\n');
    expect(await liveMarks()).toBe('');
  });

  test('a preview is whole, however large', async () => {
    await the.open(`big(1); // ${'x'.repeat(200)}\n`.repeat(400) + 'big(2);\n', 'large.js');
    await the.editor.keys(':Stet replace big(…)<CR>');
    await answer('Replace with', 'small(…)<CR>');
    expect(await preview()).toContain('+small(2);');
    await the.editor.keys('q');
  });

  test(':Stet uses lists the uses of a name, and :Stet rename changes them', async () => {
    the.box.write('caller.js', "import { tally } from './tally.js';\ntally();\n");
    await the.open('export function tally() {}\n', 'tally.js');
    await the.editor.keys('ww:Stet uses<CR>');
    await until(() => the.editor.run(`vim.bo.buftype == 'quickfix'`));
    expect(await the.editor.text()).toMatch(/caller.js\|2/);
    await the.editor.keys(':cclose<CR>:Stet rename total<CR>');
    await preview();
    await the.editor.keys('<CR>');
    await the.shows('export function total() {}\n');
    await until(() => the.box.text('caller.js') === "import { total } from './tally.js';\ntotal();\n");
  });

  test('an auto-save that beats the daemon to the file is no conflict', async () => {
    const path = await the.open('one\n');
    await the.editor.run(`local handlers = require('stet.handlers')
      local apply = handlers['stet/apply']
      handlers['stet/apply'] = function(params)
        handlers['stet/apply'] = apply
        local result = apply(params)
        vim.cmd('silent write')
        return result
      end`);
    expect((await the.agent.edit({ path, at: 'end', newText: 'two\n' })).documents[0].saved).toBe(true);
    expect([the.box.text(path), await the.editor.text()]).toEqual(['one\ntwo\n', 'one\ntwo\n']);
  });

  test('typing stays unsaved where autocommands are ignored', async () => {
    const path = await the.open('one\ntwo\n');
    await the.type(1, '!');
    await the.editor.command('set eventignore=all');
    await the.agent.edit({ path, oldText: 'two', newText: '2' });
    await the.editor.command('set eventignore=');
    expect([the.box.text(path), await the.editor.isModified()]).toEqual(['one\n2\n', true]);
    await the.editor.discard();
  });

  test(':Stet cell sets a cell of the row under the cursor', async () => {
    await the.open(table('no'), 'table.md');
    await willPick('Result');
    await the.editor.keys('G:Stet cell<CR>');
    await answer('Result', 't yet<CR>');
    await the.shows(table('not yet'));
  });

  test(":Stet history and :Stet undo take back an agent's edits", async () => {
    const path = await the.open('one\n-\ntwo\n');
    await the.agent.edit({ edits: [{ path, oldText: 'one', newText: '1' }], label: 'first' });
    await the.agent.edit({ path, oldText: 'two', newText: '2' });
    await willPick('agent  first');
    await the.editor.command('Stet history');
    expect(await preview()).toContain('+one');
    await the.editor.keys('<CR>');
    await the.shows('one\n-\n2\n');
    await the.editor.command('Stet undo');
    await the.shows('one\n-\ntwo\n');
  });

  test('a syntax error is a diagnostic', async () => {
    await the.open('let a = (1;\n', 'broken.js');
    expect(await until(() => the.editor.run('vim.diagnostic.get(0)[1]'))).toMatchObject({
      source: 'stet',
      lnum: 0,
    });
  });

  test('there is a help page, and the health check tells a missing command', async () => {
    const { editor, open } = the;
    const health = async () => {
      await editor.command('silent checkhealth stet');
      await until(() => editor.run(`vim.bo.filetype == 'checkhealth'`));
      const text = await editor.text();
      await editor.command('bwipeout');
      return text;
    };
    await open('');
    await editor.command('help :Stet');
    expect(await editor.text()).toContain(':Stet outline');
    await editor.command('helpclose');
    expect(await health()).toMatch(/OK .*daemon \d+/);
    await editor.run(`require('stet').setup({ cmd = { 'no-such-stet' } })`);
    await editor.command('Stet restart');
    expect(await health()).toContain('no-such-stet is not on the PATH');
  });
});
