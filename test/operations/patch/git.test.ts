import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

const unix = test.skipIf(process.platform === 'win32');
const isExecutable = (box, path) => (statSync(box.path(path)).mode & 0o100) !== 0;

unix('a diff sets modes, and an undo takes them back', async () => {
  const box = sandbox();
  box.write('a.sh', 'a\n');
  box.write('b.sh', 'b\n');
  const patch = [
    'diff --git a/a.sh b/a.sh\nold mode 100644\nnew mode 100755\n',
    'diff --git a/b.sh b/c.sh\nold mode 100644\nnew mode 100755\nrename from b.sh\nrename to c.sh\n',
    'diff --git i/n.sh w/n.sh\nnew file mode 100755\n--- /dev/null\n+++ w/n.sh\n@@ -0,0 +1 @@\n+n\n',
  ].join('');
  await box.stet.edit({ edits: [{ patch }] });
  expect(['a.sh', 'c.sh', 'n.sh'].map((path) => isExecutable(box, path))).toEqual([true, true, true]);
  await box.stet.undo({});
  expect(['a.sh', 'b.sh'].map((path) => isExecutable(box, path))).toEqual([false, false]);
  expect(box.text('a.sh')).toBe('a\n');
});

unix.each(['a"b.txt', 'a\tb.txt', 'a\nb.txt', 'a\\b.txt', 'é b.txt'])(
  'git and stet apply a dry run of %j',
  async (path) => {
    const box = sandbox();
    box.write(path, 'a\n');
    const { diff } = await box.stet.edit({ path, edits: [{ oldText: 'a', newText: 'b' }], dryRun: true });
    execFileSync('git', ['apply'], { cwd: box.root, input: diff });
    expect(box.text(path)).toBe('b\n');
    box.write(path, 'a\n');
    await box.stet.edit({ edits: [{ patch: diff }] });
    expect(box.text(path)).toBe('b\n');
  },
);
