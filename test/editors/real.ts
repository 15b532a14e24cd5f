// Real Neovim and Emacs, set up with the lines in docs/editors.md, and driven through their own input queues.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { bin, until } from '../support/sandbox.ts';

const quote = JSON.stringify;

export function isInstalled(program: string, least: number[], flag = '--version'): boolean {
  const { stdout } = spawnSync(program, [flag], { encoding: 'utf8', timeout: 20_000 });
  const [major, minor] = (/(\d+)\.(\d+)/.exec(stdout ?? '') ?? []).slice(1).map(Number);
  const recent = major > least[0] || (major === least[0] && minor >= least[1]);
  if (recent && process.platform !== 'win32') return true;
  const message = `These tests need ${program} ${least.join('.')} or later on the PATH, on Linux or macOS.`;
  if (process.env.STET_REQUIRE_TOOLS === '1') throw new Error(message);
  process.stderr.write(`Skipped: ${message}\n`);
  return false;
}

/** The first code block under a heading of the manual. */
export function documented(heading: string): string {
  const page = readFileSync('docs/editors.md', 'utf8');
  return page.slice(page.indexOf(`### ${heading}\n`)).match(/```\w+\n([^`]*)```/)![1];
}

async function launch(box, program: string, init: [string, string], args: (home: string) => string[]) {
  const home = mkdtempSync(join(box.base, 'e'));
  mkdirSync(join(box.root, '.git'), { recursive: true });
  symlinkSync(bin, join(home, 'stet'));
  writeFileSync(join(home, init[0]), init[1]);
  const server = createServer().listen(join(home, 's'));
  const folders = ['CONFIG_HOME', 'DATA_HOME', 'STATE_HOME', 'CACHE_HOME', 'RUNTIME_DIR'];
  const env = {
    ...box.env,
    ...Object.fromEntries(folders.map((name) => [`XDG_${name}`, home])),
    HOME: home,
    LC_ALL: 'C.UTF-8',
    PATH: home + delimiter + box.env.PATH,
    STET_TEST_SOCKET: join(home, 's'),
  };
  const child = spawn(program, args(home), { cwd: box.root, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error(`${program} ended: ${output}`)));
  const [socket] = await Promise.race([once(server, 'connection'), died]);
  server.close();
  const answers = createInterface(socket.on('error', () => {}))[Symbol.asyncIterator]();
  return {
    output: () => output,
    async run(code: string) {
      socket.write(`${quote(code)}\n`);
      const answer = JSON.parse((await Promise.race([answers.next(), died])).value);
      if (answer.error) throw new Error(answer.error);
      return answer.value;
    },
    async quit() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

export const neovim = {
  name: 'Neovim',
  isInstalled: () => isInstalled('nvim', [0, 11]),
  async start(box, heading = 'Neovim', init = documented(heading)) {
    const editor = await launch(box, 'nvim', ['init.lua', init], (home) => [
      ...['--headless', '-n', '-i', 'NONE', '-u', join(home, 'init.lua')],
      ...['-S', resolve('test/editors/remote.lua')],
    ]);
    const { run } = editor;
    const keys = (keys: string) => run(`vim.api.nvim_input(${quote(keys)})`);
    const command = (line: string) => run(`vim.cmd(${quote(line)})`);
    const connected = () =>
      until(() =>
        run(
          heading !== 'Plain Neovim'
            ? `require('stet.buffers').get(vim.fn.bufnr()).connection.ready`
            : `#vim.lsp.get_clients({ bufnr = 0 }) > 0`,
        ),
      );
    return {
      ...editor,
      keys,
      command,
      connected,
      async open(path: string) {
        await keys('<C-\\><C-n>');
        await until(() => run(`vim.fn.mode() == 'n'`));
        await run(`vim.cmd.edit(vim.fn.fnameescape(${quote(box.path(path))}))`);
        await connected();
      },
      /** Returns once the daemon has read all that the editor has sent. */
      roundTrip: () =>
        run(`local done
          require('stet.buffers').get(vim.fn.bufnr()).connection:request('stet/status', vim.empty_dict(), function() done = true end)
          vim.wait(20000, function() return done end, 1)`),
      /** Starts typing at the end of a line. */
      startTyping: (line: number) => keys(`<C-\\><C-n>${line}GA`),
      type: (text: string) => keys(text.replaceAll('\n', '<CR>')),
      undo: () => keys('<C-\\><C-n>u'),
      save: () => command('silent write'),
      text: () => run(`table.concat(vim.fn.getline(1, '$'), '\\n') .. (vim.bo.eol and '\\n' or '')`),
      line: () => run(`vim.fn.line('.')`),
      isModified: () => run('vim.bo.modified'),
      startServer: (cmd: string[]) => run(`vim.lsp.start({ cmd = vim.json.decode(${quote(quote(cmd))}) })`),
      formatOnSave: () => command('autocmd BufWritePre <buffer> %s/^/formatted /'),
      /** Hands the plugin a request, as the daemon would. */
      serve: (method: string, params: object) =>
        run(`require('stet.handlers')['${method}'](vim.json.decode(${quote(quote(params))}))`),
      uri: () => run(`require('stet.buffers').get(vim.fn.bufnr()).uri`),
      setReadOnly: () => command('setlocal readonly'),
      setSave: (save: string) => run(`require('stet').setup({ save = '${save}' })`),
      prompts: () => run('prompts()'),
      messages: () => run(`vim.fn.execute('messages')`),
      discard: () => command('stopinsert | bwipeout!'),
      /** Replaces characters, counted from 0, as a plugin would. */
      splice: (at: number, length: number, insert: string) =>
        run(`local whole = table.concat(vim.fn.getline(1, '$'), '\\n')
          local function place(at)
            local lines = vim.split(vim.fn.strcharpart(whole, 0, at), '\\n')
            return #lines - 1, #lines[#lines]
          end
          local row, column = place(${at})
          local end_row, end_column = place(${at + length})
          vim.api.nvim_buf_set_text(0, row, column, end_row, end_column, vim.split(${quote(insert)}, '\\n'))`),
      file: () => run('vim.api.nvim_buf_get_name(0)'),
      /** The files that some window shows. */
      shown: () => run(`vim.iter(vim.fn.tabpagebuflist()):map(vim.api.nvim_buf_get_name):join(' ')`),
      /** Runs a command of the review, such as `keep file`. */
      review: (words: string) => keys(`<C-\\><C-n>:Stet ${words}<CR>`),
      async list() {
        await keys('<C-\\><C-n>:Stet review<CR>');
        await until(() => run(`vim.bo.buftype == 'quickfix'`));
        const text = await run(`table.concat(vim.fn.getline(1, '$'), '\\n')`);
        await command('cclose');
        return text;
      },
      status: () => run(`require('stet').status()`),
      oldLines: () =>
        run(`vim.iter(vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('stet'), 0, -1, { details = true }))
          :map(function(m) return m[4].virt_lines and vim.trim(m[4].virt_lines[1][1][1]) end):join(' ')`),
      listen: () =>
        run(
          `vim.api.nvim_create_autocmd('User', { pattern = 'StetEdit', callback = function(event) _G.heard = event.data end })`,
        ),
      heard: () => run('_G.heard'),
      /** Selects the second and third character of a line. */
      select: (line: number) => keys(`<C-\\><C-n>${line}G0lvl`),
      addDiagnostic: (message: string) =>
        run(
          `vim.diagnostic.set(vim.api.nvim_create_namespace('test'), 0, { { lnum = 0, col = 0, message = '${message}' } })`,
        ),
      /** Each caption of an edit, after its line number. */
      captions: () =>
        run(`vim.iter(vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('stet'), 0, -1, { details = true }))
          :map(function(m) return m[4].virt_text and m[2] + 1 .. m[4].virt_text[1][1] end):join('\\n')`),
    };
  },
};

export const emacs = {
  name: 'Emacs',
  isInstalled: () => isInstalled('emacs', [29, 1]),
  async start(box, heading = 'Emacs', lines = documented(heading)) {
    const init = `(setq native-comp-jit-compilation nil)\n${lines}`;
    // Unlike --batch, a daemon has a command loop.
    const editor = await launch(box, 'emacs', ['init.el', init], (home) => [
      ...['-Q', `--fg-daemon=${join(home, 'd')}`, '-l', join(home, 'init.el')],
      ...['--eval', `(run-at-time 0 nil #'load ${quote(resolve('test/editors/remote.el'))})`],
    ]);
    const { run } = editor;
    const act = (code: string) => run(`(progn ${code} nil)`);
    const keys = (keys: string) => run(`(remote-keys (kbd ${quote(keys)}))`);
    const connected = () => until(() => run(`(stet--link-ready stet--link)`));
    return {
      ...editor,
      act,
      keys,
      connected,
      async open(path: string) {
        await until(() => run(`(not (backtrace-frame 0 'stet--request))`));
        await act(`(find-file ${quote(box.path(path))})`);
        if (heading !== 'Plain Eglot') await connected();
        else await act(`(call-interactively #'eglot)`);
      },
      roundTrip: () => act('(stet--request stet--link :stet/status (make-hash-table))'),
      startTyping: (line: number) => act(`(goto-char (point-min)) (end-of-line ${line})`),
      type: (text: string) => run(`(remote-keys ${quote(text.replaceAll('\n', '\r'))})`),
      undo: () => keys('C-/'),
      save: () => act('(save-buffer)'),
      text: () => run('(buffer-substring-no-properties (point-min) (point-max))'),
      line: () => run('(line-number-at-pos)'),
      isModified: async () => (await run('(buffer-modified-p)')) === true,
      startServer: (cmd: string[]) =>
        act(`(require 'eglot) (setq eglot-server-programs '((conf-mode ${cmd.map((word) => quote(word)).join(' ')})))
          (conf-unix-mode) (call-interactively #'eglot)`),
      formatOnSave: () => act(`(add-hook 'before-save-hook (lambda () (insert "formatted ")) nil t)`),
      serve: async (method: string, params: object) =>
        JSON.parse(
          await run(`(decode-coding-string (jsonrpc--json-encode
          (stet--dispatch '${method} (json-parse-string ${quote(quote(params))} :object-type 'plist))) 'utf-8)`),
        ),
      uri: () => run('stet--buffer-uri'),
      messages: () => run(`(with-current-buffer "*Messages*" (buffer-string))`),
      discard: () => act('(set-buffer-modified-p nil) (kill-buffer)'),
      splice: (at: number, length: number, insert: string) =>
        act(`(goto-char ${at + 1}) (delete-region (point) (min (point-max) (+ (point) ${length})))
          (let ((inhibit-modification-hooks ${at % 7 === 0 ? 't' : 'nil'})) (insert ${quote(insert)}))`),
      file: () => run('buffer-file-name'),
      shown: () =>
        run(
          `(mapconcat (lambda (window) (or (buffer-file-name (window-buffer window)) "")) (window-list) " ")`,
        ),
      review: (words: string) =>
        keys(`M-x stet-${words.replace(' ', '-').replace('follow', 'follow-mode')} RET`),
      list: () => run('(save-window-excursion (stet-review) (buffer-substring-no-properties 1 (point-max)))'),
      status: () => run('(stet-status)'),
      oldLines: () =>
        run(`(mapconcat #'string-trim (remove "" (delq nil (mapcar (lambda (o) (overlay-get o 'before-string))
          (car (overlay-lists))))) " ")`),
      listen: () => act(`(add-hook 'stet-edit-functions (lambda (edit) (setq heard edit))) (setq heard nil)`),
      heard: () => run('heard'),
      select: (line: number) => keys(`M-g g ${line} RET C-f C-SPC C-f C-f`),
      addDiagnostic: (message: string) =>
        act(`(require 'flymake)
          (setq-local flymake-diagnostic-functions
            (list (lambda (report &rest _) (funcall report (list (flymake-make-diagnostic (current-buffer) 1 2 :error "${message}"))))))
          (flymake-mode) (flymake-start)`),
      setReadOnly: () => act('(read-only-mode)'),
      setSave: (save: string) => act(`(setq stet-save '${save})`),
      prompts: () =>
        run(`(concat (apply #'concat remote-prompts) (unless (verify-visited-file-modtime) "stale"))`),
      captions: () =>
        run(`(mapconcat (lambda (o) (format "%d%s" (line-number-at-pos (overlay-start o)) (overlay-get o 'after-string)))
          (seq-filter (lambda (o) (overlay-get o 'after-string)) (car (overlay-lists))) "\\n")`),
    };
  },
};
