import { expect, test } from 'vitest';
import { createTools } from '../../../server/client/index.ts';
import { sandbox } from '../../support/sandbox.ts';

const calls = (count) => 'save(1);\nother();\nother();\nother();\n'.repeat(count);

test('a repeated change is shown once, with its counts, beside the other edits', async () => {
  const box = sandbox({ 'a.js': calls(2), 'b.js': `${calls(3)}function save(a) {}\n`, 'c.js': calls(1) });
  const { text } = await createTools(box.stet).call('edit', {
    edits: [
      { uses: 'save', pattern: 'save(…)', newText: 'save(…, true)', all: true },
      { path: 'b.js', oldText: 'save(a)', newText: 'save(a, now)' },
    ],
  });
  expect(text.match(/save\(1, true\)/g)).toHaveLength(1);
  expect(text).toContain('13\tfunction save(a, now) {}');
  expect(text).toContain('6 changes like that: a.js 2, b.js 3, c.js 1.');
  expect(box.text('c.js')).toContain('save(1, true)');
});

test('a match that needed a repair is shown too, and the protocol folds only when asked', async () => {
  const box = sandbox({ 'a.js': `${calls(4)}save(a + b);\n` });
  const edits = [{ path: 'a.js', pattern: 'save(…)', newText: '… * 2', all: true }];
  const whole = await box.stet.edit({ edits, dryRun: true });
  expect(whole.repeats).toBeUndefined();
  expect(whole.documents[0].view.match(/1 \* 2/g)).toHaveLength(4);
  const { documents, repeats } = await box.stet.edit({ edits, fold: true });
  expect(documents[0].view.match(/1 \* 2|\(a \+ b\) \* 2/g)).toEqual(['1 * 2', '(a + b) * 2']);
  expect(repeats).toEqual([{ edit: 0, total: 5, files: [{ path: 'a.js', count: 5 }] }]);
});

test('removed lines are not said to be in the symbol that follows them', async () => {
  const box = sandbox({
    'a.py': 'def a():\n    pass\n\n\ndef b():\n    pass\n\n\ndef c():\n    x()\n    y()\n',
  });
  const view = async (edit) => (await box.stet.edit({ path: 'a.py', ...edit })).documents[0].view;
  expect(await view({ symbol: 'b', delete: true })).not.toContain(', in ');
  expect(await view({ oldText: '    x()\n', delete: true })).toContain(', in c');
});
