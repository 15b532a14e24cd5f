// One-line edits of a 5 MB file: closed, open in a real editor, and open with unsaved typing.
import assert from 'node:assert/strict';
import { emacs, neovim } from '../editors/real.ts';
import { until } from '../support/sandbox.ts';
import { inSandbox, ms, race, times, type Row } from './measure.ts';

const python = (name: string) =>
  Array.from({ length: 100_000 }, (_, i) => `def ${name}_${i}(a, b):\n    return a + b + ${i}\n`).join('');

export async function* openBuffer(): AsyncGenerator<Row> {
  for (const kind of [neovim, emacs].filter((kind) => kind.isInstalled())) {
    const names = ['shut', 'open', 'type'];
    const files = Object.fromEntries(names.map((name) => [`${name}.py`, python(name)]));
    const [closed, open, typedIn] = await inSandbox(files, async (box) => {
      const editor = await kind.start(box);
      try {
        for (const path of ['open.py', 'type.py']) await editor.open(path);
        await editor.startTyping(1);
        await editor.type(' # typed');
        await until(async () =>
          (await box.stet.read({ path: 'type.py', lines: [1, 1] })).text.includes('typed'),
        );
        const edit = (name: string) => async (round: number) => {
          const oldText = `b + ${50_000 + round * 1000}\n`;
          const { documents } = await box.stet.edit({
            path: `${name}.py`,
            oldText,
            newText: `2 * ${oldText}`,
          });
          assert.equal(documents[0].saved, name === 'shut' ? undefined : true);
        };
        return await race(15, 3, names.map(edit));
      } finally {
        await editor.quit();
      }
    });
    yield {
      work: `An edit of 5 MB of Python: closed / open in ${kind.name} / with unsaved typing`,
      measured: `${ms(closed)} / ${ms(open)} (${times(open / closed)}) / ${ms(typedIn)} (${times(typedIn / closed)})`,
      target: '≤ 2×',
      holds: Math.max(open, typedIn) <= 2 * closed,
    };
  }
}
