import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sideBySide } from '../../server/disk/in-turns.ts';

test('after a failure no more actions start, and the running ones end before it is thrown', async () => {
  const items = Array.from({ length: 1000 }, (_, i) => i);
  const [started, ended] = [new Set(), new Set()];
  const all = sideBySide(items, async (item) => {
    started.add(item);
    if (item === 100) throw new Error('full');
    await nextTurn();
    ended.add(item);
  });
  await expect(all).rejects.toThrow('full');
  expect(started.size).toBeLessThan(200);
  expect(ended.size).toBe(started.size - 1);
});
