// One-line edits of a 5 MB file: closed, open in a real editor, and open with unsaved typing.
import assert from 'node:assert/strict';
import { emacs, neovim } from '../editors/real.ts';
import { until } from '../support/sandbox.ts';
import { inSandbox, ms, race, times, type Row } from './measure.ts';

const text = Array.from(
  { length: 100_000 },
  (_, i) => `def function_${i}(a, b):\n    return a + b + ${i}\n`,
).join('');

function measure(kind: typeof neovim | typeof emacs, path: string): Promise<number[]> {
  return inSandbox({ [path]: text }, async (box) => {
    let line = 50_000;
    const edits = async (saved: true | undefined) => {
      const edit = async () => {
        const oldText = `b + ${(line += 500)}\n`;
        const { documents } = await box.stet.edit({ path, oldText, newText: `2 * ${oldText}` });
        assert.equal(documents[0].saved, saved);
      };
      // The first edits of a process are slower, which would flatter the ratio to the closed file.
      return (await race(11, 10, [edit]))[0];
    };
    const closed = await edits(undefined);
    const editor = await kind.start(box);
    try {
      await editor.open(path);
      await editor.roundTrip();
      const open = await edits(true);
      await editor.startTyping(1);
      await editor.type(' # typed');
      await until(async () => (await box.stet.read({ path, lines: [1, 1] })).text.includes('typed'));
      return [closed, open, await edits(true)];
    } finally {
      await editor.quit();
    }
  });
}

export async function* openBuffer(): AsyncGenerator<Row> {
  for (const [path, language] of [
    ['a.txt', 'text'],
    ['a.py', 'Python'],
  ]) {
    for (const kind of [neovim, emacs].filter((kind) => kind.isInstalled())) {
      const [closed, open, typedIn] = await measure(kind, path);
      yield {
        work: `An edit of 5 MB of ${language}: closed / open in ${kind.name} / with unsaved typing`,
        measured: `${ms(closed)} / ${ms(open)} (${times(open / closed)}) / ${ms(typedIn)} (${times(typedIn / closed)})`,
        target: '≤ 2×',
        holds: Math.max(open, typedIn) <= 2 * closed,
      };
    }
  }
}
