// An insertion leaves its anchor as it was, so a rebase must notice when the same request comes twice.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openSandbox, refusal } from '../../support/sandbox.ts';

let box: ReturnType<typeof openSandbox>;
beforeAll(() => void (box = openSandbox()));
afterAll(() => box.dispose());

let files = 0;
async function open(text: string) {
  const path = `${files++}.txt`;
  box.write(path, text);
  const { version } = await box.stet.read({ path });
  const send = (edit, force = false) => box.stet.edit({ path, version, rebase: true, force, edits: [edit] });
  return { path, send };
}

describe('a rebased insertion', () => {
  test.each([
    [{ lines: [2, 2], at: 'after', newText: 'new' }, 'one\ntwo\nnew\nthree\n'],
    [{ lines: [2, 2], at: 'before', newText: 'new\nnewer\n' }, 'one\nnew\nnewer\ntwo\nthree\n'],
    [{ lines: [2, 2], at: 'after', newText: 'three' }, 'one\ntwo\nthree\nthree\n'],
    [{ at: 'start', newText: 'new' }, 'new\none\ntwo\nthree\n'],
    [{ at: 'end', newText: 'new' }, 'one\ntwo\nthree\nnew\n'],
    [{ oldText: 'two', newText: 'two\nnew' }, 'one\ntwo\nnew\nthree\n'],
  ])('%j is refused the second time', async (edit, once) => {
    const { path, send } = await open('one\ntwo\nthree\n');
    await send(edit);
    expect(box.text(path)).toBe(once);
    expect((await refusal(send(edit))).data).toMatchObject({ reason: 'already-applied', forcible: true });
    expect(box.text(path)).toBe(once);
  });

  const after = { lines: [1, 1], at: 'after', newText: 'x' };

  test('goes in twice when forced', async () => {
    const { path, send } = await open('one\ntwo\n');
    await send(after);
    await send(after, true);
    expect(box.text(path)).toBe('one\nx\nx\ntwo\n');
  });

  test('goes in again after an undo', async () => {
    const { path, send } = await open('one\ntwo\n');
    await send({ at: 'end', newText: 'three' });
    await send(after);
    await box.stet.undo({});
    await send(after);
    expect(box.text(path)).toBe('one\nx\ntwo\nthree\n');
  });

  test('may repeat a line that its version already had', async () => {
    const { path, send } = await open('one\nx\ntwo\n');
    await send({ at: 'end', newText: 'three' });
    await send(after);
    expect(box.text(path)).toBe('one\nx\nx\ntwo\nthree\n');
  });

  test('is not mistaken for the end of a longer line', async () => {
    const { path, send } = await open('one\ntwo\n');
    await send({ lines: [2, 2], at: 'before', newText: 'max' });
    await send({ lines: [2, 2], at: 'before', newText: 'x' });
    expect(box.text(path)).toBe('one\nmax\nx\ntwo\n');
  });
});
