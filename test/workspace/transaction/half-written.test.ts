// An edit during a shell's redirect loses nothing that the shell writes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { refusal, sandbox, until } from '../../support/sandbox.ts';

/** Runs a command that prints `early`, waits to be told, and prints `late`. */
async function redirect(box, operator, early) {
  const shell = spawn('sh', ['-c', `(printf '${early}'; echo >&2; read go; echo late) ${operator} f.sh`], {
    cwd: box.root,
  });
  onTestFinished(() => void shell.stdin.end());
  await once(shell.stderr, 'data');
  return () => (shell.stdin.end('\n'), once(shell, 'exit'));
}
const ours = { path: 'f.sh', at: 'end' as const, newText: 'ours' };

describe.skipIf(process.platform !== 'linux')('during a redirect', () => {
  test.each(['', 'early\n'])('an edit waits for the writer, which has printed %j', async (early) => {
    const box = sandbox({ 'f.sh': 'old\n' });
    await box.stet.read({ path: 'f.sh' });
    const finish = await redirect(box, '>', early);
    const editing = box.stet.edit(ours);
    await box.stet.status();
    await box.stet.read({ path: 'f.sh' });
    await finish();
    await editing;
    expect(box.text('f.sh')).toBe(`${early}late\nours\n`);
  });

  test('an edit is refused if the writer goes on', async () => {
    const box = sandbox({ 'f.sh': 'old\n' });
    const finish = await redirect(box, '>', '');
    expect((await refusal(box.stet.edit(ours))).message).toMatch(/Process \d+ is still writing/);
    await finish();
    expect(box.text('f.sh')).toBe('late\n');
  });

  test('what is appended long after an edit is carried over', async () => {
    const box = sandbox({ 'f.sh': 'old\n' });
    const finish = await redirect(box, '>>', '');
    await box.stet.edit(ours);
    // Longer than a replaced file is followed when nobody has it open.
    await new Promise((wake) => setTimeout(wake, 1500));
    await finish();
    await until(() => box.text('f.sh').includes('late'));
    expect(box.text('f.sh')).toBe('old\nours\nlate\n');
  });
});
