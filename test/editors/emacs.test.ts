import { execSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sandbox, until } from '../support/sandbox.ts';
import { emacs } from './real.ts';
import { reviewsChanges } from './reviewing.ts';
import { sharesBuffers } from './sharing.ts';

const table = (cell) =>
  `# Runs\n\n| A |\n|---|\n| 0 |\n\n| ID | Result |\n|---|---|\n| 1 | ok |\n| 2 | ${cell} |\n`;

describe.skipIf(!emacs.isInstalled())('Emacs with the package', () => {
  const the = sharesBuffers(emacs);
  reviewsChanges(the);

  const prompted = (words: string) =>
    until(async () => (await the.editor.run('(minibuffer-prompt)'))?.includes(words));
  async function answer(words: string, keys: string) {
    await prompted(words);
    await the.editor.keys(keys);
  }
  const textOf = (name: string) =>
    until(() =>
      the.editor.run(`(when (get-buffer "${name}") (with-current-buffer "${name}" (buffer-string)))`),
    );

  test('a revert takes the change at point, before the daemon has counted the lines again', async () => {
    const path = await the.open('one\n-\ntwo\n');
    await the.agent.edit(['one', 'two'].map((word) => ({ path, oldText: word, newText: `${word}!` })));
    await expect.poll(the.editor.oldLines, { timeout: 20_000 }).toBe('one two');
    await the.editor.act(`(goto-char 6) (insert "a\\nb\\n") (stet--sync) (forward-line) (stet-revert)`);
    expect(the.box.text(path)).toBe('one!\n-\ntwo\n');
  });

  test('point, the mark, hidden text and narrowing stay with their text', async () => {
    const { editor, agent, open } = the;
    const path = await open('one\ntwo\nthree\nfive six\n');
    await editor.act(`(set-mark 5) (goto-char 20) (overlay-put (setq fold (make-overlay 9 14)) 'invisible t)
      (narrow-to-region 3 (point-max))`);
    await agent.edit([
      { path, oldText: 'two', at: 'before', newText: 'new\n' },
      { path, oldText: 'five', newText: '5' },
    ]);
    const state =
      '(vector (mark) (char-after) (buffer-substring (overlay-start fold) (overlay-end fold)) (point-min))';
    expect(await editor.run(state)).toEqual([9, 's'.charCodeAt(0), 'three', 3]);
    expect(the.box.text(path)).toBe('one\nnew\ntwo\nthree\n5 six\n');
  });

  test('read-only text in one buffer leaves the others as they were', async () => {
    const paths = [await the.open('one\n'), await the.open('one\n')];
    await the.editor.act(`(put-text-property 1 5 'read-only t)`);
    const edit = the.agent.edit(paths.map((path) => ({ path, oldText: 'one', newText: '1' })));
    await expect(edit).rejects.toMatchObject({ reason: 'read-only' });
    await the.editor.open(paths[0]);
    expect([await the.editor.text(), await the.editor.isModified()]).toEqual(['one\n', false]);
  });

  test('an edit is refused during query-replace, and stays in view afterwards', async () => {
    const path = await the.open('one\ntwo\n');
    const edit = { path, at: 'start', newText: 'new\n' };
    await the.editor.keys('M-% two RET 2 RET');
    await until(() => the.editor.run(`(and (backtrace-frame 0 'perform-replace) t)`));
    await expect(the.agent.edit(edit)).rejects.toMatchObject({ reason: 'timeout' });
    await the.editor.keys('y');
    await the.agent.edit(edit);
    expect([the.box.text(path), await the.editor.run('(window-start)')]).toEqual(['new\none\ntwo\n', 1]);
    expect(await the.editor.messages()).toContain('A prompt or a command held it up');
  });

  test('stet-outline jumps to the item that is picked', async () => {
    await the.open('class A {\n  first() {}\n  second() {}\n}\n', 'outline.js');
    await the.editor.keys('M-x stet-outline RET');
    await answer('Outline', 'A SPC > SPC s TAB RET');
    await expect.poll(the.editor.line, { timeout: 20_000 }).toBe(3);
  });

  test('stet-locate fills an xref buffer, and TAB types the wildcard', async () => {
    the.box.write('far.js', '\nfind(2);\n');
    await the.open('find(1);\n', 'near.js');
    await the.editor.keys('M-x stet-locate RET find( TAB ) RET');
    expect(await textOf('*xref*')).toMatch(/far.js\n2: *find\(2\)\n.*near.js\n1: *find\(1\)/);
  });

  test('stet-replace changes nothing until its preview is accepted', async () => {
    const path = await the.open('log(1);\nlog(2, 3);\n', 'replace.js');
    await the.editor.keys('M-x stet-replace RET log( TAB ) RET trace(c, SPC TAB ) RET');
    expect(await textOf('*stet preview*')).toContain('+trace(c, 2, 3);');
    expect(the.box.text(path)).toBe('log(1);\nlog(2, 3);\n');
    await answer('Apply', 'y');
    await the.shows('trace(c, 1);\ntrace(c, 2, 3);\n');
  });

  const liveMarks = (name: string) =>
    the.editor.run(`(with-current-buffer "${name}"
      (mapconcat (lambda (o) (or (overlay-get o 'before-string) (number-to-string (line-number-at-pos (overlay-start o)))))
        (seq-filter (lambda (o) (overlay-get o 'stet-live)) (car (overlay-lists))) " "))`);

  test('stet-replace shows its work as it is typed, keeps to the region, and confirms each match', async () => {
    await the.open('log(1);\nlog(2);\nlog(3);\nlog(4);\n// end\n', 'each.js');
    await the.editor.keys('C-n C-SPC M-> M-x stet-replace RET log( TAB )');
    await expect.poll(() => liveMarks('each.js'), { timeout: 20_000 }).toBe('2 3 4');
    await the.editor.keys('RET f( TAB )');
    await expect.poll(() => liveMarks('each.js'), { timeout: 20_000 }).toContain('f(2);');
    await the.editor.keys('RET');
    await answer('Apply', 'c');
    for (const [i, key] of ['y', 'n', 'y'].entries()) await answer(`Match ${i + 1} of 3`, key);
    await the.shows('log(1);\nf(2);\nlog(3);\nf(4);\n// end\n');
    expect(await liveMarks('each.js')).toBe('');
  });

  test('a preview is whole, however large', async () => {
    await the.open(`big(1); // ${'x'.repeat(200)}\n`.repeat(400) + 'big(2);\n', 'large.js');
    await the.editor.keys('M-x stet-replace RET big( TAB ) RET small( TAB ) RET');
    expect(await textOf('*stet preview*')).toContain('+small(2);');
    await answer('Apply', 'n');
    await until(async () => !(await the.editor.run('(minibuffer-prompt)')));
  });

  test('stet-uses lists the uses of a name, and stet-rename changes them', async () => {
    the.box.write('caller.js', "import { tally } from './tally.js';\ntally();\n");
    await the.open('export function tally() {}\n', 'tally.js');
    await the.editor.act("(goto-char 18) (save-window-excursion (call-interactively #'stet-uses))");
    expect(await textOf('*xref*')).toMatch(/caller.js\n1:.*\n2:/);
    await the.editor.keys('M-x stet-rename RET total RET');
    await answer('Apply', 'y');
    await the.shows('export function total() {}\n');
    await until(() => the.box.text('caller.js') === "import { total } from './tally.js';\ntotal();\n");
  });

  test('stet-set-cell sets a cell of the row at point', async () => {
    await the.open(table('no'), 'table.md');
    await the.editor.startTyping(10);
    await the.editor.keys('M-x stet-set-cell RET');
    await answer('Column', 'Result RET t SPC yet RET');
    await the.shows(table('not yet'));
  });

  test("stet-history and stet-undo take back an agent's edits", async () => {
    const path = await the.open('one\n-\ntwo\n');
    await the.agent.edit({ path, oldText: 'one', newText: '1' });
    await the.agent.edit({ path, oldText: 'two', newText: '2' });
    await the.editor.keys('M-x stet-history RET');
    await answer('Undo which', 'RET');
    expect(await textOf('*stet preview*')).toContain('+two');
    await answer('Apply', 'y');
    await the.shows('1\n-\ntwo\n');
    await the.editor.keys('M-x stet-undo RET');
    await the.shows('one\n-\ntwo\n');
  });

  test('there is a help page, and the health check tells a missing command', async () => {
    await the.open('');
    await the.editor.act('(save-current-buffer (stet-help) (stet-health))');
    expect(await textOf('*Help*')).toContain('stet-set-cell');
    expect(await textOf('*stet health*')).toMatch(/OK .*daemon \d+/);
    await the.editor.act(`(setq stet-command '("no-such-stet")) (stet-restart) (stet-health)`);
    expect(await textOf('*stet health*')).toContain('no-such-stet is not on the PATH');
  });
});

test.skipIf(!emacs.isInstalled())('Emacs goes to a deleted file that git tracks', async () => {
  const box = sandbox({ 'a.txt': '', 'gone.txt': 'held\n' });
  const author = '-c user.name=test -c user.email=test@example.com';
  execSync(`git init -q && git add . && git ${author} commit -qm first`, { cwd: box.root });
  const editor = await emacs.start(box);
  onTestFinished(editor.quit);
  await editor.open('a.txt');
  await editor.roundTrip();
  await box.stet.edit({ path: 'gone.txt', delete: true });
  await until(async () => (await editor.status()).includes('1'));
  await editor.act('(stet-next)');
  await expect.poll(editor.oldLines, { timeout: 20_000 }).toBe('held');
});
